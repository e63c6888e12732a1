package cli

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// showPlan prints all that a plan would do, and then its warnings.
func (a *app) showPlan(plan *registry.Plan) {
	for _, c := range plan.Changes {
		p := preview{a, c}
		p.printHead()
		p.printLog()
		p.printHandlers()
		p.printSettings()
		p.printExtras()
		p.printFiles()
		p.printFindings()
		a.out.Println()
	}
	for _, edit := range plan.Edits {
		report.Diff(a.out, a.short(edit.Path), string(textfile.Decode("", edit.Old).Text), string(textfile.Decode("", edit.New).Text))
		a.out.Println()
	}
	for _, warning := range plan.Warnings {
		a.warn("%s", strings.ReplaceAll(warning, " "+a.paths.Start+string(filepath.Separator), " "))
	}
}

// A preview prints the change to one bundle. Whatever would run is shown whole.
type preview struct {
	*app
	*registry.Change
}

func (p preview) printHead() {
	lock := cmp.Or(p.To, p.From, &plugin.Lock{})
	from := cmp.Or(p.From, lock)
	verb := strings.ToUpper(string(p.Action[:1])) + string(p.Action[1:])
	p.out.Println(ui.Bold(strings.TrimSpace(fmt.Sprint(verb, " ", p.Name, " ", transition(from.Version, lock.Version)))))
	if p.Action == registry.Installs && lock.Description != "" {
		p.field("about", ui.Truncate(lock.Description, 3*(p.out.Width-fieldWidth)/2))
	}
	p.field("source", transition(addressOf(from.Pin), addressOf(lock.Pin)))
	p.field("commit", commits(from.Commit, lock.Commit))
	p.field("files from", transition(addressOf(from.Remote), addressOf(lock.Remote)))
	p.field("at commit", commits(from.Remote.Commit, lock.Remote.Commit))
	p.field("settings", fmt.Sprintf("%s (%s scope)", p.short(p.Target.File), p.Target.Scope))
	if folder := p.short(filepath.Join(p.Target.Store.Dir, p.Name)); p.Action == registry.Installs || p.Action == registry.Removes {
		p.field("folder", fmt.Sprintf("%s (%s)", folder, ui.Count(len(p.Files), "file")))
	}
	if p.Link != "" {
		what := "removed"
		if p.To != nil && p.To.Linked {
			what = "added"
		}
		p.field("link", fmt.Sprintf("%s (%s)", p.short(p.Link), what))
	}
	for _, r := range lock.Requires {
		p.field("requires", r.Name+" ("+addressOf(r.Pin)+")")
	}
	p.field("needed by", transition(strings.Join(from.RequiredBy, ", "), strings.Join(lock.RequiredBy, ", ")))
	if p.KeptData != "" {
		p.field("data", p.short(p.KeptData)+" (kept)")
	}
	if p.To != nil && p.Action != registry.Repairs {
		p.printOptions()
	}
}

const fieldWidth = 14

func (p preview) field(label, value string) {
	if value != "" {
		p.out.Wrap(ui.Dim(ui.Pad("  "+label, fieldWidth)), value)
	}
}

func transition(from, to string) string {
	if from == to {
		return to
	}
	return cmp.Or(from, "none") + " → " + cmp.Or(to, "none")
}

func commits(from, to string) string {
	if from == to {
		return to
	}
	return transition(shortCommit(from), shortCommit(to))
}

func shortCommit(commit string) string { return fmt.Sprintf("%.12s", commit) }

func addressOf(pin plugin.Pin) string {
	switch {
	case pin.Ref != "":
		return pin.Source + "@" + pin.Ref
	case plugin.CheckName(pin.Source) == nil:
		return "built in"
	}
	return pin.Source
}

func (p preview) printOptions() {
	values, before := p.To.Values(), map[string]string{}
	if p.From != nil {
		before = p.From.Values()
	}
	quoted := func(key, value string) string { return jsondoc.Compact(secret.Mask(key, value)) }
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch old, existed := before[key]; {
		case !existed:
			p.field("option", key+" = "+quoted(key, values[key]))
		case old != values[key]:
			p.field("option", key+" = "+quoted(key, old)+" → "+quoted(key, values[key]))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if _, stays := values[key]; !stays {
			p.field("option", key+" is no longer set")
		}
	}
	for _, key := range p.Secrets {
		p.field("option", key+" is sensitive, and is kept on this machine only")
	}
}

func (p preview) heading(text string) {
	p.out.Println()
	p.out.Wrap("  ", ui.Bold(text))
}

func (p preview) printLog() {
	const most = 20
	if len(p.Log) > 0 {
		p.heading("Commits")
	}
	for _, subject := range p.Log[:min(len(p.Log), most)] {
		p.out.Quote(ui.Dim("  • "), ui.Truncate(subject, p.out.Width-4))
	}
	if len(p.Log) > most {
		p.out.Printf("    and %d more\n", len(p.Log)-most)
	}
}

// printSettings sets what widens Claude Code's permissions apart from the rest.
func (p preview) printSettings() {
	for _, widens := range []bool{false, true} {
		for i, c := range slices.DeleteFunc(slices.Clone(p.Settings), func(c registry.SettingChange) bool { return c.Widens != widens }) {
			if i == 0 && widens {
				p.out.Printf("\n  %s\n", ui.Yellow("Settings that widen what Claude may do"))
			} else if i == 0 {
				p.heading("Settings")
			}
			switch {
			case c.Old == "":
				p.out.Quote(ui.Green("  + "), c.Key.String()+"  "+c.New)
			case c.New == "":
				p.out.Quote(ui.Red("  - "), c.Key.String()+"  "+c.Old)
			default:
				p.out.Quote(ui.Yellow("  ~ "), c.Key.String()+"  "+c.Old+" → "+c.New)
			}
		}
	}
}

func (p preview) printHandlers() {
	if len(p.Handlers) > 0 {
		p.heading("Hooks")
	}
	for _, c := range p.Handlers {
		sign, h := ui.Yellow("  ~ "), cmp.Or(c.New, c.Old)
		if c.Old == nil {
			sign = ui.Green("  + ")
		} else if c.New == nil {
			sign = ui.Red("  - ")
		}
		title := h.Event
		if matcher := transition(cmp.Or(c.Old, h).Matcher, h.Matcher); matcher != "" {
			title += "  " + matcher
		}
		if c.Parked && c.New != nil {
			title += "  (stays disabled)"
		}
		p.out.Quote(sign, title)

		before, after := handlerLines(cmp.Or(c.Old, h)), handlerLines(h)
		for _, line := range before {
			if !slices.Contains(after, line) {
				p.out.Quote(ui.Red("    - "), line)
			}
		}
		for _, line := range after {
			if slices.Contains(before, line) {
				p.out.Quote(ui.Dim("    │ "), line)
			} else {
				p.out.Quote(ui.Green("    + "), line)
			}
		}
	}
}

// handlerLines returns what a handler runs, and then its other fields, known or not.
func handlerLines(h *schema.Handler) []string {
	lines := []string{h.Text()}
	if h.Type != schema.Command {
		lines[0] = fmt.Sprintf("%s: %s", h.Type, h.Text())
	}
	var fields []string
	for _, field := range h.Node.Members() {
		if !slices.Contains([]string{"type", "command", "args", "url", "prompt", "server", "tool"}, field.Key) {
			fields = append(fields, field.Key+": "+jsondoc.Inline(field))
		}
	}
	if len(fields) > 0 {
		lines = append(lines, "("+strings.Join(fields, ", ")+")")
	}
	return lines
}

func (p preview) printExtras() {
	var kinds []string
	counts, running := map[string]int{}, false
	for _, extra := range p.Extras {
		if (extra.Runs != "" || extra.Details != "") && p.To.Linked {
			if !running {
				p.heading("Also runs or permits")
			}
			running = true
			p.out.Quote(ui.Dim("  • "), extra.Kind+"  "+extra.Name)
			p.out.Quote(ui.Dim("    │ "), extra.Runs)
			for detail := range strings.Lines(extra.Details) {
				p.out.Quote(ui.Dim("    │ "), strings.TrimSuffix(detail, "\n"))
			}
		} else if counts[extra.Kind]++; counts[extra.Kind] == 1 {
			kinds = append(kinds, extra.Kind)
		}
	}
	for i, kind := range kinds {
		kinds[i] = ui.Count(counts[kind], kind)
	}
	if len(kinds) > 0 {
		switch {
		case !p.To.Linked:
			p.heading("Left out")
		case p.Target.Scope == settings.User:
			p.heading("Also includes")
		default:
			p.heading("Also includes, once the folder is trusted")
		}
		p.out.Wrap("    ", strings.Join(kinds, ", "))
	}
	if len(p.Missing) > 0 {
		p.heading("Needs programs that are not installed")
		p.out.Wrap("    ", ui.Yellow(strings.Join(p.Missing, ", ")))
	}
}

func (p preview) printFindings() {
	const most = 10 // errors are always shown
	if len(p.Findings) > 0 {
		p.heading("Lint")
	}
	findings := slices.Clone(p.Findings)
	slices.SortStableFunc(findings, func(a, b registry.Finding) int { return int(b.Severity - a.Severity) })
	for i, f := range findings {
		if i >= most && f.Severity != lint.Error {
			p.out.Printf("    and %d more\n", len(findings)-i)
			return
		}
		style := map[lint.Severity]func(string) ui.Span{lint.Error: ui.Red, lint.Warning: ui.Yellow, lint.Note: ui.Cyan}[f.Severity]
		p.out.Wrap(style("    "+f.Severity.String()+": "), f.Place+" ["+f.Rule+"]")
		p.out.Wrap("      ", f.Text)
	}
}
