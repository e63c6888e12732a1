// Package lint finds the hooks that the client drops and those that load but do
// not work, and repairs the mistakes that have one right answer. It executes
// nothing of the user's.
//
// A driver loads what is to be checked into a pass, and each [Family] of rules,
// one file each, looks through it.
package lint

import (
	"context"
	"fmt"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A pass is one run of the rules over one project, plugin or loose file.
type pass struct {
	ctx context.Context
	git *repos

	dir        string            // the folder of what is checked
	project    string            // CLAUDE_PROJECT_DIR; "" for a plugin or a loose file
	home       string            // "" where nothing may be read from the home folder
	searchPath string            // the PATH that hooks get; "" if it is unknown
	env        map[string]string // the merged `env` setting

	config   *settings.Config    // nil but for a project
	paths    settings.Paths      // that config was loaded from
	atStart  bool                // the client is to start in the project, with the user's own files
	narrowed bool                // only some of the files were asked about, by name
	market   *plugin.Marketplace // nil but for a marketplace in its place
	plugins  []*plugin.Plugin

	files []*file
	// hooks holds every handler that is written, dropped ones too: the rest of a
	// file is checked although one mistake costs all of it.
	hooks []*handler

	// read reads a file as the fixes made so far have left it, and executable
	// reports whether one of them has given the file its execute bits.
	read       func(path string) (*textfile.File, error)
	executable func(path string) bool

	loaded map[string]bool // the files that any pass has
	// installed reports whether a path is an administrator's, or in a copy that an installer keeps.
	installed func(path string) bool
	// foreign returns those of the files that were not asked about. It may be nil.
	foreign func(files []string) []string

	matchers map[[2]string]*hook.Matcher // by event and text
	faults   map[place]bool
	commands []commandHook

	found []*Diagnostic
}

// A file is a parsed file with the facts about its place that rules need.
type file struct {
	*schema.File
	scope  settings.Source // the layer that it is, or belongs to; "" if that is unknown
	shared bool            // it is meant for other people too

	pluginAgent    *jsondoc.Node // the hooks of a plugin's agent, which are not checked further
	pluginHandlers int           // in the whole of its plugin
	handlerCounts  map[*jsondoc.Node]int
}

// A handler is a hook with the facts about its place that rules need.
type handler struct {
	*settings.Hook
	event *schema.Event // nil if the client does not know it

	shared     bool   // its file is meant for other people too: a project's, or a plugin's
	pluginRoot string // CLAUDE_PLUGIN_ROOT, for a plugin's or a skill's handler; "" if unset or unknown
}

// report notes a finding at a place, and returns it for a hint or a fix to be added.
// The driver drops repeats, and fixes to files that hookpkg must not edit.
func (p *pass) report(rule *Rule, pos textfile.Pos, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Rule: rule, Severity: rule.Severity, Pos: pos, Message: fmt.Sprintf(format, args...)}
	p.found = append(p.found, d)
	return d
}

// reportValue notes a finding about a value.
func (p *pass) reportValue(rule *Rule, n *jsondoc.Node, format string, args ...any) *Diagnostic {
	d := p.report(rule, n.Pos(), format, args...)
	d.End = n.End
	return d
}

// reportKey notes a finding about a member's key.
func (p *pass) reportKey(rule *Rule, n *jsondoc.Node, format string, args ...any) *Diagnostic {
	d := p.report(rule, n.KeyPos(), format, args...)
	d.End = n.KeyEnd
	return d
}
