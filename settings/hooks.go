package settings

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// A Status says whether Claude Code can run a hook.
type Status string

// The statuses.
const (
	Active      Status = "active"
	Disabled    Status = "disabled"    // loaded, but a switch stops it
	Dropped     Status = "dropped"     // written, but Claude Code does not load it
	Parked      Status = "parked"      // taken out by hookpkg disable
	Conditional Status = "conditional" // only while its skill or agent is in use
)

// A Hook is a handler in its place among the layers.
type Hook struct {
	*schema.Handler
	ID     string // short, and the same wherever in its file the handler is
	Source Source

	Status Status
	Reason string     // explains any status but Active
	Cause  schema.Pos // the fault or the switch behind the reason; the zero Pos if there is none

	Layer  *Layer   // the settings file that holds it, or nil
	Plugin *Enabled // the plugin that holds it, or nil
	Part   *Part    // the skill, command or agent that holds it, or nil
	Bundle *Bundle  // the installed bundle that it belongs to, or nil
}

// assignIDs names each hook after what it is. Equal ones are told apart by their order.
func (c *Config) assignIDs() {
	const digits = 7
	taken, copies := map[string]bool{}, map[string]int{}
	for _, h := range c.Hooks {
		taken[h.ID] = true // a parked hook keeps the id that it had
	}
	for _, h := range c.Hooks {
		if h.ID != "" {
			continue
		}
		identity := h.identity()
		for taken[h.ID] {
			sum := sha256.Sum256(fmt.Append(nil, identity, copies[identity]))
			h.ID = hex.EncodeToString(sum[:])[:digits]
			copies[identity]++
		}
		taken[h.ID] = true
	}
}

func (h *Hook) identity() string {
	var plugin, part string
	if h.Plugin != nil {
		plugin = h.Plugin.ID
	}
	if h.Part != nil {
		part = h.Part.Name
	}
	return strings.Join([]string{string(h.Source), plugin, part, h.Event, h.Matcher, string(h.Type), h.Text(), h.If, ""}, "\x00")
}
