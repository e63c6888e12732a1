package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

// buildEffective sets Kept for a settings file that loads.
func (p *parser) buildEffective() {
	lost := map[*Node]bool{}
	for _, fault := range p.Faults {
		// Hooks outside "hooks" do not run, but stay as any unknown key does.
		outside := fault.Kind == FaultMisplaced && fault.Reach == LosesValue
		lost[fault.Lost] = lost[fault.Lost] || !outside
	}
	p.Kept = copyNode(p.Root)
	for _, member := range p.Root.Members() {
		key := LookupKey(member.Key)
		switch {
		case key == nil:
			appendChild(p.Kept, prune(member, anything, lost))
		case lost[member]:
			appendChild(p.Kept, p.inPlaceOf(member))
		case !p.shadowed(key):
			kept := prune(member, key.shape, lost)
			kept.Key = cmp.Or(keyAliases[key.Name], key.Name)
			appendChild(p.Kept, coerce(kept, member))
		}
	}
}

// prune copies a value without what is lost, and without the keys that Claude Code strips.
func prune(n *Node, s *shape, lost map[*Node]bool) *Node {
	kept := copyNode(n)
	children := n.Items()
	if n.Kind == jsondoc.Object {
		children = n.Members()
	}
	for _, child := range children {
		if childShape := s.child(n, child.Key); !lost[child] && (childShape != nil || !s.strips) {
			appendChild(kept, prune(child, cmp.Or(childShape, anything), lost))
		}
	}
	if s.Format == urlFormat {
		kept.Text = strings.TrimSpace(kept.Text)
	}
	return kept
}

// coerce makes the changes that Claude Code makes to a valid key's value.
func coerce(kept, written *Node) *Node {
	switch kept.Key {
	case "env":
		for _, value := range kept.Children {
			value.Kind, value.Text, value.Children = jsondoc.String, javaScriptString(value), nil
		}
	case "permissions":
		if mode := kept.Get("defaultMode"); mode.Str() == "manual" {
			mode.Text = "default"
		}
	case "hooks":
		kept.Children = slices.DeleteFunc(kept.Children, func(event *Node) bool { return event.Kind == jsondoc.Null })
		if len(kept.Children) == 0 && len(written.Children) > 0 {
			return nil
		}
	}
	return kept
}

// inPlaceOf returns what Claude Code holds for a key of the wrong type, or nil.
// A managed restriction that it cannot read gets its strictest value.
func (p *parser) inPlaceOf(n *Node) *Node {
	kept := copyNode(n)
	switch managed := p.Format == ManagedFormat && n.Kind != jsondoc.Null; {
	case n.Key == "sshHostCommands":
		return prune(n, anything, nil)
	case n.Key == "gatewayInternalNetworks":
		item := copyNode(n)
		item.Kind, item.Key, item.Text, kept.Kind = jsondoc.String, "", "(unreadable)", jsondoc.Array
		appendChild(kept, item)
	case managed && (n.Key == "allowManagedHooksOnly" || n.Key == "strictPluginOnlyCustomization"):
		kept.Kind, kept.Text = jsondoc.Bool, strconv.FormatBool(n.Str() != "false")
	case managed && n.Key == "allowedHttpHookUrls":
		kept.Kind = jsondoc.Array
	default:
		return nil
	}
	return kept
}

// javaScriptString is JavaScript's String(value).
func javaScriptString(n *Node) string {
	switch n.Kind {
	case jsondoc.Number:
		if f := n.Float(); f > -1e21 && f < 1e21 {
			return strconv.FormatFloat(f, 'f', -1, 64)
		}
		return strconv.FormatFloat(n.Float(), 'g', -1, 64)
	case jsondoc.Object:
		return "[object Object]"
	case jsondoc.Array:
		parts := make([]string, len(n.Children))
		for i, item := range n.Children {
			if item.Kind != jsondoc.Null {
				parts[i] = javaScriptString(item)
			}
		}
		return strings.Join(parts, ",")
	default:
		return n.Text
	}
}

func copyNode(n *Node) *Node {
	copied := *n
	copied.Children = nil
	return &copied
}

func appendChild(parent, child *Node) {
	if child != nil {
		child.Parent = parent
		parent.Children = append(parent.Children, child)
	}
}
