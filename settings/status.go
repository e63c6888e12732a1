package settings

import (
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/schema"
)

// decide gives every hook its status, by the first reason that applies.
func (c *Config) decide() {
	switches := c.switches()
	for _, h := range c.Hooks {
		if h.Status == Parked || h.drop() {
			continue
		}
		h.Status = Active
		if h.Part != nil {
			h.Status, h.Reason = Conditional, fmt.Sprintf("it runs only while the %s %s is in use", h.Source, h.Part.Name)
		}
		if i := slices.IndexFunc(switches, func(s hookSwitch) bool { return s.stops(h) }); i >= 0 {
			h.Status, h.Reason, h.Cause = Disabled, switches[i].reason, switches[i].at
		}
	}
}

// drop marks the hook as dropped if Claude Code does not load it, and reports whether it did.
func (h *Hook) drop() bool {
	switch {
	case h.Dropped != nil:
		h.Reason, h.Cause = h.Dropped.Message, h.Dropped.Pos
		if reach := h.Dropped.Reach; reach >= schema.LosesHooks {
			h.Reason += ", so Claude Code ignores " + reach.String()
		}
	case h.Plugin != nil && h.Plugin.Problem != "":
		h.Reason = "the plugin does not load: " + h.Plugin.Problem
	case h.Part != nil && h.Part.Problem != "":
		h.Reason = h.Part.Problem
	default:
		return false
	}
	h.Status = Dropped
	return true
}

// A hookSwitch is something that keeps loaded hooks from running.
type hookSwitch struct {
	reason string
	at     schema.Pos
	stops  func(*Hook) bool
}

// switches returns those that are in force, strongest first.
func (c *Config) switches() []hookSwitch {
	var switches []hookSwitch
	add := func(on bool, key *schema.Node, reason string, stops func(*Hook) bool) {
		if on {
			switches = append(switches, hookSwitch{reason, key.KeyPos(), stops})
		}
	}
	all := func(*Hook) bool { return true }
	unmanaged := func(h *Hook) bool { return h.Source != Managed && (h.Plugin == nil || !h.Plugin.Managed) }

	if fault := c.Refusal(); fault != nil {
		return []hookSwitch{{"Claude Code refuses to start: " + fault.Message, fault.Pos, all}}
	}
	key := c.policy("disableAllHooks")
	add(key.True(), key, "managed settings set disableAllHooks", all)
	key = c.policy("allowManagedHooksOnly")
	add(key.True(), key, "managed settings set allowManagedHooksOnly", unmanaged)
	key = c.pluginOnly()
	add(key != nil, key, "managed settings set strictPluginOnlyCustomization", func(h *Hook) bool { return h.Source != Managed && h.Plugin == nil })
	if origins := c.Origins("disableAllHooks"); len(origins) > 0 {
		last := origins[len(origins)-1]
		add(last.Node.True(), last.Node, fmt.Sprintf("%s settings set disableAllHooks", last.Layer.Source), unmanaged)
	}

	// The lists of all layers add up, but apply to managed hooks only if managed settings have one (http-allowlist-*).
	const allowList = "allowedHttpHookUrls"
	key, patterns := c.highest([]string{allowList}), c.merged.Strings(allowList)
	add(key != nil, key, "its URL is not in "+allowList, func(h *Hook) bool {
		return h.Type == schema.HTTP && (h.Source != Managed || c.policy(allowList) != nil) && !urlAllowed(h.URL, patterns)
	})
	return switches
}

// pluginOnly returns the policy that takes hooks from plugins and managed settings alone, or nil.
func (c *Config) pluginOnly() *schema.Node {
	if key := c.policy("strictPluginOnlyCustomization"); key.True() || slices.Contains(key.Strings(), "hooks") {
		return key
	}
	return nil
}

// Refusal returns the fault in managed settings for which Claude Code refuses to start, or nil.
func (c *Config) Refusal() *schema.Fault {
	for _, layer := range c.Layers {
		for _, fault := range layer.Faults {
			if fault.Reach == schema.StopsClient {
				return fault
			}
		}
	}
	return nil
}
