package file

import (
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

// ReportFaults turns the loader's faults into findings, for those of the rules
// that are named after a kind of fault.
func ReportFaults(p *check.Pass, rules ...*check.Rule) {
	for _, f := range p.Files {
		for _, fault := range f.Faults {
			i := slices.IndexFunc(rules, func(r *check.Rule) bool { return r.Name == string(fault.Kind) })
			if i < 0 {
				continue
			}
			d := p.Report(rules[i], fault.Pos, "%s%s", fault.Message, consequence(f, fault)).WithHint(fault.Hint).As(severity(f, fault))
			d.End, d.LosesAll = extent(fault), fault.Reach >= schema.LosesHooks
			if d.Severity == check.Note {
				d.Hint = "" // a comment key was not meant as an event
			}
			switch {
			case fault.Kind == schema.FaultPolicy:
				d.Secret = fault.Node != nil && len(secret.FindIn(fault.Node.Key, fault.Node.Str())) > 0
			case fault.Kind == schema.FaultEncoding:
				d.Fix = &check.Fix{File: f.Text, AsUTF8: true}
			case f.Format != schema.FrontmatterFormat:
				d.WithEdits(f.Text, fixFault(f, fault)...)
			}
		}
	}
}

// extent returns where the key or the plain value that a fault points at ends.
func extent(fault *schema.Fault) int {
	switch n := fault.Node; {
	case n == nil:
	case pointedKey(fault) != nil:
		return pointedKey(fault).KeyEnd
	case fault.Pos.Offset == n.Start:
		return n.End
	case fault.Pos.Offset == n.KeyStart:
		return n.KeyEnd
	}
	return 0
}

// pointedKey returns the member of the object at fault that the fault points at, or nil.
func pointedKey(fault *schema.Fault) *jsondoc.Node {
	if fault.Node.Is(jsondoc.Object) {
		for _, member := range fault.Node.Children {
			if member.KeyStart == fault.Pos.Offset {
				return member
			}
		}
	}
	return nil
}

// severity is Error, except for a fault that loses no hook and no file, or whose
// hooks may be meant for another tool.
func severity(f *check.File, fault *schema.Fault) check.Severity {
	if fault.Reach >= schema.LosesFile {
		return check.Error
	}
	switch n := fault.Node; fault.Kind {
	case schema.FaultUnknownEvent:
		switch {
		case check.IsCommentKey(n.Key):
			return check.Note
		case fault.Meant != "" && len(n.Children) > 0:
			return check.Error
		case fault.Meant == "" && len(n.Children) == 0 && schema.LookupKey(n.Key) == nil:
			return check.Note
		}
		return check.Warning
	case schema.FaultMisplaced:
		if n.Parent != f.Root || check.IsCommentKey(n.Key) {
			return check.Warning // hooks may be kept there to turn them off
		}
	case schema.FaultShape:
		if n.Is(jsondoc.Null) || n.Is(jsondoc.Array) && len(n.Children) == 0 {
			return check.Warning
		}
	case schema.FaultHandlerField:
		if fault.Reach == schema.LosesValue {
			return check.Warning
		}
	case schema.FaultHooksPath:
		if f.Format == schema.MarketplaceFormat {
			return check.Warning // the plugin may well load that file by itself
		}
	case schema.FaultSetting, schema.FaultPermissionRule, schema.FaultManifest, schema.FaultReplaced:
		return check.Warning
	}
	return check.Error
}

// consequence says what Claude Code leaves out for a fault, to follow its message.
func consequence(f *check.File, fault *schema.Fault) string {
	const ignores = "; Claude Code ignores "
	wholeFile := fault.Lost == nil || fault.Lost == f.Root
	var lost []string
	add := func(n int, noun string) {
		if n > 0 {
			lost = append(lost, phrase.Count(n, noun))
		}
	}
	switch used := substitute(f, fault); {
	case fault.Kind == schema.FaultReplaced, fault.Kind == schema.FaultHandlerField && fault.Reach == schema.LosesValue:
		return "" // the message already says it
	case fault.Kind == schema.FaultPolicy:
		return "; the bundle cannot be installed"
	case used != nil:
		return fmt.Sprintf("; Claude Code treats it as %s", jsondoc.Compact(used.Value()))
	case fault.Kind == schema.FaultHooksPath:
		return "; Claude Code loads no hooks from it"
	case fault.Reach == schema.StopsClient:
		return "; Claude Code refuses to start"
	case fault.Reach == schema.LosesHandler, fault.Kind == schema.FaultFlatHandler && !wholeFile:
		return ignores + "this handler"
	case fault.Kind == schema.FaultPermissionRule:
		return ignores + "this rule"
	case fault.Reach == schema.LosesPlugin && wholeFile:
		add(max(f.PluginHandlers, len(f.Handlers)), "hook")
	default:
		add(handlersIn(f, fault.Lost), "hook")
	}
	if fault.Reach == schema.LosesFile {
		for _, list := range check.PermissionLists {
			add(len(f.Root.Find("permissions", list).Items()), list+" rule")
		}
		add(len(f.Root.Get("plugins").Items()), "plugin")
	}
	ownValue := fault.Reach == schema.LosesValue || fault.Reach == schema.LosesEvent
	switch {
	case len(lost) > 0 && ownValue:
		return ignores + phrase.Its(handlersIn(f, fault.Lost), "hook")
	case len(lost) > 0:
		return fmt.Sprintf("%s%s: %s", ignores, fault.Reach, phrase.And(lost))
	case ownValue:
		return ignores + "it"
	}
	return ignores + fault.Reach.String()
}

// substitute returns the value that Claude Code uses instead of a setting of the wrong type, or nil.
func substitute(f *check.File, fault *schema.Fault) *jsondoc.Node {
	if n := fault.Node; fault.Kind == schema.FaultSetting && n != nil && n.Parent == f.Root {
		if kept := f.Kept.Get(n.Key); kept != nil && kept.Kind != n.Kind {
			return kept
		}
	}
	return nil
}

// handlersIn counts the handlers at or below a node.
func handlersIn(f *check.File, n *jsondoc.Node) int {
	if f.HandlerCounts == nil {
		f.HandlerCounts = map[*jsondoc.Node]int{}
		for _, h := range f.Handlers {
			for at := h.Node; at != nil; at = at.Parent {
				f.HandlerCounts[at]++
			}
		}
	}
	return f.HandlerCounts[n]
}
