package file

import (
	"reflect"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// checkDuplicates reports the repeated keys at or below n.
func checkDuplicates(p *check.Pass, n *jsondoc.Node) {
	members := n.Items()
	if n.Is(jsondoc.Object) {
		if members = n.Members(); len(members) < len(n.Children) {
			reportDuplicates(p, n)
		}
	}
	for _, child := range members {
		checkDuplicates(p, child)
	}
}

func reportDuplicates(p *check.Pass, object *jsondoc.Node) {
	byKey := map[string][]*jsondoc.Node{}
	for _, member := range object.Children {
		byKey[member.Key] = append(byKey[member.Key], member)
	}
	// Two groups that have lost the braces between them repeat both keys, and must not be joined.
	twoGroups := differ(byKey["matcher"])
	for _, last := range object.Members() {
		copies := byKey[last.Key]
		if !differ(copies) || check.IsCommentKey(last.Key) {
			continue
		}
		lost := copies[:len(copies)-1]
		hooks, rules := countLost(lost)
		cost, severity := "", check.Error
		switch {
		case hooks > 0:
			cost = ": " + phrase.Count(hooks, "hook")
		case rules > 0:
			cost = ": " + phrase.Count(rules, "permission rule")
		case twoGroups && last.Key == "matcher" && differ(byKey["hooks"]):
			continue
		default:
			severity = check.Warning
		}
		d := p.ReportKey(DuplicateKey, last, "%s appears %s and only the last counts, so Claude Code ignores the one on line %d%s",
			phrase.Quote(last.Key), phrase.Times(len(copies)), lost[0].KeyPos().Line(), cost).As(severity)
		switch {
		case twoGroups && last.Key == "hooks":
			d.WithHint("give each matcher its own group")
		case joinable(copies):
			d.WithHint("merge the two values").WithSplice(last, func() check.Edits { return join(copies) })
		default:
			d.WithHint("remove the value that you do not want")
		}
	}
}

func differ(copies []*jsondoc.Node) bool {
	return len(copies) > 1 && slices.ContainsFunc(copies[1:], func(n *jsondoc.Node) bool { return !reflect.DeepEqual(n.Value(), copies[0].Value()) })
}

// countLost counts the handlers and the permission rules in values that the loader never sees.
func countLost(values []*jsondoc.Node) (hooks, rules int) {
	for _, n := range values {
		switch {
		case n.Parent.Key == "hooks" && n.Parent.Kind == jsondoc.Array:
			hooks++
		case n.Parent.Key == "permissions" && slices.Contains(check.PermissionLists, n.Key):
			rules += len(n.Items())
		default:
			moreHooks, moreRules := countLost(n.Children)
			hooks, rules = hooks+moreHooks, rules+moreRules
		}
	}
	return hooks, rules
}

// joinable reports whether the copies of a key are lists, or objects, that add up.
func joinable(copies []*jsondoc.Node) bool {
	first := copies[0]
	if first.Kind < jsondoc.Array || first.Key == "args" || slices.ContainsFunc(copies, func(n *jsondoc.Node) bool { return n.Kind != first.Kind }) {
		return false
	}
	byKey := map[string][]*jsondoc.Node{}
	for _, n := range copies {
		for _, member := range n.Members() {
			byKey[member.Key] = append(byKey[member.Key], member)
		}
	}
	for _, members := range byKey {
		if differ(members) && !joinable(members) {
			return false
		}
	}
	return true
}

// join moves what the later copies hold into the first, and removes them.
func join(copies []*jsondoc.Node) check.Edits {
	var (
		moved    []*jsondoc.Node
		removals check.Edits
	)
	for _, n := range copies[1:] {
		moved = append(moved, n.Children...)
		removals = append(removals, textfile.Edit{Start: n.Parent.Children[n.Index-1].End, End: n.End})
	}
	return append(extend(copies[0], moved), removals...)
}
