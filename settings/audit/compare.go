package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/permission"
)

// A Change is one difference in behaviour.
type Change struct {
	Old, New *Item  // nil where it is absent, or without effect
	Why      string // what differs, or why it came or went
	Weakens  bool   // it may weaken protection
}

// Item returns the item as it is now, or else as it was.
func (c Change) Item() *Item { return cmp.Or(c.New, c.Old) }

// Compare returns the differences in behaviour between two results of [Folder] for
// one root. The order of items, their form and the file that holds them do not count.
func Compare(before, after []Item) []Change {
	old, now := newSide(before), newSide(after)
	var changes []Change
	// Each round pairs items that are less alike than those of the round before.
	for _, key := range []func(*behaviour) string{(*behaviour).whole, (*behaviour).identity, (*behaviour).place} {
		candidates := map[string][]*behaviour{}
		for _, b := range old.active {
			if k := key(b); !b.paired && k != "" {
				candidates[k] = append(candidates[k], b)
			}
		}
		for _, b := range now.active {
			if k := key(b); !b.paired && len(candidates[k]) > 0 {
				was := candidates[k][0]
				candidates[k], was.paired, b.paired = candidates[k][1:], true, true
				if change := changed(was, b); change.Why != "" {
					changes = append(changes, change)
				}
			}
		}
	}
	for _, b := range old.active {
		if !b.paired {
			changes = append(changes, removed(b, now))
		}
	}
	for _, b := range now.active {
		if !b.paired {
			changes = append(changes, added(b, old, now))
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return slices.Index(Kinds(), a.Item().Kind) - slices.Index(Kinds(), b.Item().Kind)
	})
	return changes
}

// A behaviour is an item in force. Hooks that differ only in their matchers make one.
type behaviour struct {
	*Item
	matchers []string
	paired   bool
}

// identity is equal for what is clearly the same thing, perhaps edited.
func (b *behaviour) identity() string {
	parts := []string{b.Scope, string(b.Kind), b.Name, b.Text}
	switch b.Kind {
	case Hook:
		_, part, _ := strings.Cut(b.Name, ", in ")
		parts[2] = b.Hook.Event + " " + part
	case AllowRule, AskRule, DenyRule:
		rule := permission.ParseRule(permission.Deny, b.Text)
		if stem, ok := strings.CutSuffix(rule.Content, ":*"); ok && rule.Tool == "Bash" && !strings.Contains(stem, "*") {
			rule.Content = stem + " *"
		}
		parts[3] = rule.Tool + " " + rule.Content
	}
	return strings.Join(parts, "\x00")
}

func (b *behaviour) whole() string { return b.identity() + "\x00" + strings.Join(b.fields(), "\x00") }

// place is equal for things that stand in for each other, and empty for an item of a list.
func (b *behaviour) place() string {
	switch {
	case b.Kind == Hook:
		return fmt.Sprintln(b.Scope, b.Kind, b.Hook.Event, b.matchers, bundleOf(b.Hook))
	case b.Kind == Mode || b.Name != "" && b.Kind != Program && b.Kind != ShellLine && !b.inList:
		return fmt.Sprintln(b.Scope, b.Kind, b.Name)
	}
	return ""
}

// fields returns the details that bear on behaviour.
func (b *behaviour) fields() []string {
	if b.Kind == Hook {
		return hookFields(b.Item)
	}
	return b.Details
}

// A side is one of the two lists.
type side struct {
	active []*behaviour
	off    map[string]*Item // by identity
	broken map[string]*Item // files that cannot be read, by path
	rules  map[string]*permission.Policy
}

func newSide(items []Item) *side {
	s := &side{off: map[string]*Item{}, broken: map[string]*Item{}}
	merged := map[string]*behaviour{}
	for i := range items {
		b := &behaviour{Item: &items[i]}
		if b.Kind == Unreadable {
			s.broken[b.Pos.Path()] = b.Item
		}
		if b.Off != "" {
			s.off[b.identity()] = b.Item
			continue
		}
		first := merged[b.whole()]
		if first == nil {
			first, merged[b.whole()], s.active = b, b, append(s.active, b)
		}
		if b.Kind == Hook {
			first.matchers = joinMatchers(first.matchers, b.Hook)
		}
	}
	s.rules = policiesOf(s.active)
	return s
}

func changed(old, now *behaviour) Change {
	c := Change{Old: old.Item, New: now.Item}
	var reasons []string
	note := func(weakens bool, format string, args ...any) {
		c.Weakens, reasons = c.Weakens || weakens, append(reasons, fmt.Sprintf(format, args...))
	}
	matters := now.effect&grants != 0 || old.effect&restricts != 0
	switch {
	case old.identity() == now.identity():
	case now.Kind == Mode:
		note(looseness(now.Text) > looseness(old.Text), "it was %s", old.Text)
	default:
		note(matters, "it was %s", old.Text)
	}
	if !slices.Equal(old.matchers, now.matchers) {
		narrower := !matchersCover(now, old)
		note(narrower && old.effect&restricts != 0, "its matcher went from %s to %s", showMatchers(old.matchers), showMatchers(now.matchers))
	}
	before, after := fieldMap(old.fields()), fieldMap(now.fields())
	for _, key := range differingKeys(before, after) {
		isCondition := now.Kind == Hook && (key == "if" && after[key] == "" || key == "timeout" && now.Hook.Timeout > old.Hook.Timeout && old.Hook.Timeout > 0)
		note(matters && !isCondition, "%s went from %s to %s", key, cmp.Or(before[key], "unset"), cmp.Or(after[key], "unset"))
	}
	// A launcher is made from the options, so its change says nothing more.
	for _, file := range differingKeys(old.digests, now.digests) {
		isLauncher := now.Kind == Hook && now.Hook.Bundle != nil && strings.HasSuffix(file, "/run") && len(reasons) > 0
		if !isLauncher && (old.identity() == now.identity() || old.digests[file] != "" && now.digests[file] != "") {
			note(true, "%s %s", file, describeEdit(old.digests[file], now.digests[file]))
		}
	}
	const most = 4
	if len(reasons) > most {
		reasons = append(reasons[:most], fmt.Sprintf("and %d more", len(reasons)-most))
	}
	c.Why = strings.Join(reasons, "; ")
	return c
}

func describeEdit(old, now string) string {
	oldSum, _, _ := strings.Cut(old, " ")
	switch {
	case now == missingScript || now == "":
		return "is gone"
	case old == missingScript || old == "":
		return "is new"
	case strings.HasPrefix(now, oldSum):
		return "has another file mode"
	}
	return "was edited"
}

func fieldMap(details []string) map[string]string {
	fields := map[string]string{}
	for _, detail := range details {
		key, value, _ := strings.Cut(detail, ": ")
		fields[key] = value
	}
	return fields
}

func differingKeys(a, b map[string]string) []string {
	all := maps.Clone(a)
	if all == nil {
		all = map[string]string{}
	}
	maps.Copy(all, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool { return a[key] == b[key] })
}

func removed(b *behaviour, now *side) Change {
	c := Change{Old: b.Item, Weakens: b.effect&restricts != 0, Why: "it is gone"}
	if off := now.off[b.identity()]; off != nil {
		c.Why = "it is still written, but " + off.Off
	} else if broken := now.broken[b.Pos.Path()]; broken != nil {
		c.Why = "its file cannot be read: " + broken.Text
	}
	if by := now.covering(b); by != nil && c.Weakens {
		c.Weakens, c.Why = false, by.String()+" still covers it"
	}
	if b.Kind == Mode {
		c.Weakens = looseness(b.Text) < looseness(string(permission.Default))
	}
	return c
}

func added(b *behaviour, old, now *side) Change {
	c := Change{New: b.Item, Weakens: b.effect&grants != 0, Why: "it is new"}
	if off := old.off[b.identity()]; off != nil {
		c.Why = "it was written before, but " + off.Off
	}
	if by := old.covering(b); by != nil && c.Weakens {
		c.Weakens, c.Why = false, by.String()+" covered it already"
	}
	if b.Kind == AskRule {
		if deny := now.rules[b.Scope].Undercut(permission.ParseRule(permission.Ask, b.Text)); deny != nil {
			c.Weakens, c.Why = true, "Claude Code now asks about this command, which "+deny.String()+" would deny"
		}
	}
	if b.Kind == Mode {
		c.Weakens = looseness(b.Text) > looseness(string(permission.Default))
	}
	return c
}

// looseness ranks the modes by how much runs without a prompt. An unknown one ranks highest.
func looseness(mode string) int {
	if rank, known := map[string]int{"dontAsk": 0, "plan": 1, "default": 2, "manual": 2, "acceptEdits": 3, "auto": 4}[mode]; known {
		return rank
	}
	return 5
}
