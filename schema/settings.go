package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

func (p *parser) settings() {
	usable := p.decodeJSON()
	if p.Text.Size > maxSettingsSize {
		p.reportFile(FaultUnreadable, 0, fmt.Sprintf("the file is larger than Claude Code's limit of %d MiB", maxSettingsSize>>20), "")
	}
	if !usable {
		return
	}
	for _, member := range p.Root.Members() {
		if key := LookupKey(member.Key); key != nil && key.Name != "hooks" && !p.shadowed(key) {
			p.setting(key, member)
		}
	}
	p.permissionRules()

	hooks := p.Root.Get("hooks")
	if p.Format == ManagedFormat {
		eventMap{parser: p, whole: hooks}.parse(hooks)
		p.checkOutside(LosesValue, nil) // managed-misplaced-guard
	} else {
		eventMap{parser: p, whole: p.Root}.parse(hooks)
		p.checkOutside(LosesFile, p.Root)
	}
	if p.Dropped() == nil {
		p.buildEffective()
	}
}

// shadowed reports whether key is another name of one that the file has too, and so is ignored.
func (p *parser) shadowed(key *Key) bool {
	name, isAlias := keyAliases[key.Name]
	return isAlias && p.Root.Get(name) != nil
}

func (p *parser) setting(key *Key, value *Node) {
	for _, fault := range key.shape.check(value) {
		switch {
		case p.Format == SettingsFormat && isUnknownSourceKind(fault.Node):
			p.report(fault, FaultSetting, LosesFile, p.Root)
		case fault.Lost != nil && fault.Lost.Parent.Parent == p.Root.Get("permissions"):
			p.report(fault, FaultPermissionRule, LosesValue, fault.Lost)
		case fault.Lost != nil || key.Reach == LosesValue:
			p.report(fault, FaultSetting, LosesValue, cmp.Or(fault.Lost, value))
		case p.Format == ManagedFormat:
			p.report(fault, FaultSetting, LosesValue, managedLoss(key, value, fault.Node))
		default:
			p.report(fault, FaultSetting, LosesFile, p.Root)
		}
	}
}

// isUnknownSourceKind reports whether n, which is at fault, is the kind of a
// marketplace's source. That fault drops the file; others there drop the entry.
func isUnknownSourceKind(n *Node) bool {
	return n.Kind == jsondoc.String && n.Key == "source" && n.Parent.Key == "source"
}

// managedLoss returns what a managed file loses of a key's value for a fault at
// n: the field that holds it, if that field is optional, and otherwise the whole value.
func managedLoss(key *Key, value, n *Node) *Node {
	for _, field := range value.Members() {
		if n.Within(field) && !slices.Contains(key.shape.Required, field.Key) {
			return field
		}
	}
	return value
}
