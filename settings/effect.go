package settings

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// IgnoredIn says why Claude Code does not act on the key in a layer, or returns "".
func (k Key) IgnoredIn(source Source) string {
	switch layers := schema.LookupSetting(k).ReadFrom; {
	case len(k) > 0 && slices.Contains(schema.StateKeys, k[0]):
		return "Claude Code reads it only from ~/" + schema.StateFile
	case len(layers) == 0:
		return "Claude Code sets it itself"
	case !k.ReadFrom(source):
		return "it is read only from these layers: " + strings.Join(layers, ", ")
	}
	return ""
}

// An Override is a value that has no effect because of another layer.
type Override struct {
	Key Key    // the value that has no effect
	By  Origin // the value that replaces it or, with Policy, the setting that turns it off
	// Policy says that Key is a list of permission rules, and only managed rules apply.
	Policy bool
}

// Overrides returns the values at and below key in one settings file that have
// no effect because of another layer.
func (c *Config) Overrides(file string, key Key) []Override {
	origins := c.Origins(key...)
	i := slices.IndexFunc(origins, func(o Origin) bool { return o.Layer.Path == file })
	if i < 0 {
		return nil
	}
	own, winner := origins[i], c.Winner(key)
	if own.Overridden && slices.Contains(origins[i+1:], winner) {
		return []Override{{Key: key, By: winner}}
	}
	if parent := key[:len(key)-1]; own.Overridden && i == len(origins)-1 {
		// No higher layer has the key, so one has replaced an object around it.
		for len(parent) > 1 && c.Winner(parent).Overridden {
			parent = parent[:len(parent)-1]
		}
		if by := c.Winner(parent); by.Layer != nil && by.Layer != own.Layer {
			return []Override{{Key: key, By: by}}
		}
	}
	isRules := len(key) == 2 && key[0] == "permissions" && slices.Contains([]string{"allow", "ask", "deny"}, key[1])
	if policy := c.Winner(Key{"allowManagedPermissionRulesOnly"}); isRules && policy.Node.True() && own.Layer.Source != Managed {
		return []Override{{Key: key, By: policy, Policy: true}}
	}
	var overrides []Override
	for _, member := range own.Node.Members() {
		overrides = append(overrides, c.Overrides(file, append(slices.Clip(key), member.Key))...)
	}
	return overrides
}

// Dropped returns the value of key in the highest layer where a fault makes
// Claude Code ignore it, and that fault. Both are nil if there is none.
func (c *Config) Dropped(key Key) (*schema.Node, *schema.Fault) {
	for _, layer := range slices.Backward(c.Layers) {
		n := layer.Root.Find(key...)
		for _, fault := range layer.Faults {
			if fault.Lost != nil && n.Within(fault.Lost) {
				return n, fault
			}
		}
	}
	return nil, nil
}
