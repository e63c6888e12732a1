package schema

import (
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
)

// Claude Code searches for guards that are in the wrong place, and refuses the
// file if it finds one (misplaced-*). It looks this many levels into a
// top-level key's value, and into an event's.
const (
	outsideDepth = 3
	eventDepth   = 3
)

// unsearched keys hold names of the user's choosing, as does env in settings.
var unsearched = []string{"hooks", "mcpServers", "enabledPlugins", "pluginConfigs", "skillOverrides", "extraKnownMarketplaces"}

// findMisplacedGuard returns the first value at or up to depth levels below n that Claude
// Code takes for a guard, or nil. With groups set, that includes the shape of
// a group, unless it is below the name of an event that is no guard.
func findMisplacedGuard(n *Node, depth int, groups bool) *Node {
	if groups && isGroupShape(n) {
		return n
	}
	children := n.Items()
	if n.Kind == jsondoc.Object {
		children = n.Members()
	}
	for _, child := range children {
		if isGuardKey(child) {
			return child
		}
		if depth > 0 && len(child.Children) > 0 {
			if guard := findMisplacedGuard(child, depth-1, groups && LookupEvent(child.Key) == nil); guard != nil {
				return guard
			}
		}
	}
	return nil
}

func isGuardKey(member *Node) bool {
	event := LookupEvent(member.Key)
	empty := member.Kind == jsondoc.Null || member.Kind == jsondoc.Array && len(member.Children) == 0
	return event != nil && event.Guard && !empty
}

func isGroupShape(n *Node) bool {
	hooks := n.Get("hooks")
	return len(hooks.Items()) > 0 || hooks.Get("type").Is(jsondoc.String)
}

// misplacedGuardIn returns what Claude Code takes for a guard in a top-level member, or nil.
func misplacedGuardIn(member *Node) *Node {
	if isGuardKey(member) {
		return member
	}
	return findMisplacedGuard(member, outsideDepth, LookupEvent(member.Key) == nil)
}

// checkOutside reports the hooks that are in the top-level keys other than
// "hooks". One that looks like a guard has the reach given; the others lose only themselves.
func (p *parser) checkOutside(reach Reach, lost *Node) {
	isSettings := p.Format == SettingsFormat || p.Format == ManagedFormat
	for _, member := range p.Root.Members() {
		if slices.Contains(unsearched, member.Key) || member.Key == "env" && isSettings {
			continue
		}
		guard, event := misplacedGuardIn(member), findEvent(member, outsideDepth)
		if guard == nil && event == nil {
			continue
		}
		fault := misplaced(member, guard, event)
		if guard != nil && lost != nil {
			p.report(fault, FaultMisplaced, reach, lost)
		} else {
			p.report(fault, FaultMisplaced, LosesValue, member)
		}
		p.salvage(member.Key, member)
	}
}

// findEvent returns the first member at or below n that is named after an event and holds objects.
func findEvent(n *Node, depth int) *Node {
	if holdsObject(n) && suggest.Nearest(n.Key, EventNames()) != "" {
		return n
	}
	for _, member := range n.Members() {
		if depth > 0 {
			if event := findEvent(member, depth-1); event != nil {
				return event
			}
		}
	}
	return nil
}

func misplaced(member, guard, event *Node) *Fault {
	const move = `move it into the top-level "hooks"`
	found := guard
	if found == nil || event != nil && !isGuardKey(guard) {
		found = event
	}
	switch {
	case found == member && (found == event || isGuardKey(found)):
		return &Fault{Node: member, Pos: member.KeyPos(), Message: member.Key + ` is outside "hooks"`, Hint: move}
	case suggest.Nearest(member.Key, []string{"hooks"}) != "" || member.Key == "hook":
		return &Fault{
			Node: member, Pos: member.KeyPos(), Meant: "hooks",
			Message: fmt.Sprintf(`events are read from "hooks", not from %s`, quote(member.Key)), Hint: `did you mean "hooks"?`,
		}
	case found == event || isGuardKey(found):
		return &Fault{
			Node: found, Pos: found.KeyPos(), Message: fmt.Sprintf(`%s is under %s, outside "hooks"`, found.Key, quote(member.Key)),
			Hint: move + ", or out of the file; to turn a hook off, use 'hookpkg disable'",
		}
	default:
		return &Fault{
			Node: found, Pos: found.KeyPos(), Message: fmt.Sprintf("%s contains a group of hooks that belongs to no event", quote(member.Key)),
			Hint: `move it into an event's list in "hooks", or out of the file`,
		}
	}
}
