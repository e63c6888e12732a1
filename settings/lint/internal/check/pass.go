// Package check is what rules and the driver share: the [Pass] that a rule looks
// through, the [Rule] itself, and the [Finding] that it reports.
package check

import (
	"context"
	"fmt"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/gitstate"
)

// A Pass is one run of the rules over one project, plugin or loose file.
type Pass struct {
	Ctx context.Context
	FS  vfs.FS // the files, as the fixes made so far have left them
	Git *gitstate.Cache

	Dir        string            // the folder of what is checked
	Project    string            // CLAUDE_PROJECT_DIR; "" for a plugin or a loose file
	Home       string            // "" where nothing may be read from the home folder
	SearchPath string            // the PATH that hooks get; "" if it is unknown
	Env        map[string]string // the merged `env` setting

	Config      *settings.Config    // nil unless this is a project
	Paths       settings.Paths      // what Config was loaded from
	AtStart     bool                // the project is the start folder, and the user's own files are included
	Narrowed    bool                // only some of the files were asked about, by name
	Marketplace *plugin.Marketplace // nil unless this is a marketplace at its usual path
	Plugins     []*plugin.Plugin

	Files []*File
	// Hooks holds every handler that is written, dropped ones too: the rest of a
	// file is checked even if one mistake makes Claude Code ignore all of it.
	Hooks []*Handler

	Loaded map[string]bool // the files that any pass has
	// IsInstalled reports whether a path is managed, or inside an installed plugin or bundle.
	IsInstalled func(path string) bool
	// OutOfScope returns those of the files that were not asked about. It may be nil.
	OutOfScope func(files []string) []string

	matchers map[[2]string]*hook.Matcher // by event and text
	commands []CommandHook

	Findings []*Finding
	subjects []any // of the calls of About that are under way, innermost first
}

// A File is a parsed file with the facts about its place that rules need.
type File struct {
	*schema.File
	Scope  settings.Source // the layer that it is, or belongs to; "" if that is unknown
	Shared bool            // it is meant for other people too

	PluginAgent    *jsondoc.Node // the hooks of a plugin's agent, which are not checked further
	PluginHandlers int           // in the whole of its plugin
	HandlerCounts  map[*jsondoc.Node]int
}

// A Handler is a hook with the facts about its place that rules need.
type Handler struct {
	*settings.Hook
	EventInfo *schema.Event // nil if Claude Code does not know it

	Shared     bool   // its file is meant for other people too: a project's, or a plugin's
	PluginRoot string // CLAUDE_PLUGIN_ROOT, for a plugin's or a skill's handler; "" if unset or unknown
}

// About runs check, and marks what it reports as being about a subject: any
// comparable value, such as a handler or one step of its command. Calls may nest.
// One finding can make another redundant only if they share a subject.
func (p *Pass) About(subject any, check func()) {
	outer := p.subjects
	p.subjects = append([]any{subject}, outer...)
	check()
	p.subjects = outer
}

// Report records a finding at a place, and returns it for a hint or a fix to be added.
// The driver drops duplicates, and removes fixes to files that hookpkg must not edit.
func (p *Pass) Report(rule *Rule, pos textfile.Pos, format string, args ...any) *Finding {
	d := &Finding{Rule: rule, Severity: rule.Severity, Pos: pos, Message: fmt.Sprintf(format, args...), subjects: p.subjects}
	p.Findings = append(p.Findings, d)
	return d
}

// ReportValue records a finding about a value.
func (p *Pass) ReportValue(rule *Rule, n *jsondoc.Node, format string, args ...any) *Finding {
	d := p.Report(rule, n.Pos(), format, args...)
	d.End = n.End
	return d
}

// ReportKey records a finding about a member's key.
func (p *Pass) ReportKey(rule *Rule, n *jsondoc.Node, format string, args ...any) *Finding {
	d := p.Report(rule, n.KeyPos(), format, args...)
	d.End = n.KeyEnd
	return d
}

// IsOutOfScope reports whether a file that no pass holds was not asked about.
func (p *Pass) IsOutOfScope(path string) bool {
	return p.OutOfScope != nil && len(p.OutOfScope([]string{path})) > 0
}

// GitIgnores reports whether git ignores the file at path.
func (p *Pass) GitIgnores(path string) bool { return p.Git.States([]string{path})[path] == git.Ignored }
