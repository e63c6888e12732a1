// Package command follows a command handler to the files that it starts and the
// source that it runs, inline or in those files, and keeps track of where each
// part is written. It reads and analyses every file once.
package command

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/script"
)

// The variables with which the client tells a hook where things are.
const (
	ProjectDir = "CLAUDE_PROJECT_DIR"
	PluginRoot = "CLAUDE_PLUGIN_ROOT"
	PluginData = "CLAUDE_PLUGIN_DATA"
)

// Option starts the name of a placeholder for one of a plugin's options.
const Option = "user_config."

// A Site is what is known of where a handler runs. A folder that is not known is empty.
type Site struct {
	Project, GitRoot, Home, Config, PluginRoot string
	Env                                        map[string]string
	// Launched says that the command is a bundle's launcher, whose argument is the command to check.
	Launched bool
}

// A Command is all that one handler runs.
type Command struct {
	Line    Text      // the command as it is written, with any arguments
	Steps   []*Step   // its own line's first
	Sources []*Source // each after the one that runs it
}

// A Step is one call, on a handler's line or in a script.
type Step struct {
	*shell.Call
	Text Text    // what the call's offsets count in
	In   *Source // the script that makes the call; nil on the handler's line
	File *File   // what Script names; nil where that is not known

	Relative bool // Script is looked up from the current folder
}

// A Source is a handler's line, inline code or a script file, as one call runs it.
type Source struct {
	*script.Script       // nil where it could not be analysed
	Err            error // why not, as script.Analyze says
	Text           Text
	Language       shell.Language
	File           *File   // nil unless it is a file's
	Step           *Step   // that runs it; nil for the handler's line
	Parent         *Source // nil for the handler's line, and in exec form

	// How it is connected to the client, through all that lies between.
	Status                 shell.Status
	Stdout, Stderr         shell.Stream
	GetsInput, Conditional bool
}

// A Resolver resolves the handlers of one run of lint.
type Resolver struct {
	read     func(path string) (*textfile.File, error)
	files    map[string]*File
	analyses map[analysisKey]analysis
}

type analysisKey struct {
	file       *File
	language   shell.Language
	pluginRoot string
}

type analysis struct {
	text   Text
	script *script.Script
	err    error
}

// NewResolver returns a Resolver that gets the text of files from read.
func NewResolver(read func(path string) (*textfile.File, error)) *Resolver {
	return &Resolver{read: read, files: map[string]*File{}, analyses: map[analysisKey]analysis{}}
}

// A resolution is the work on one handler.
type resolution struct {
	*Resolver
	Command
	site Site
	vars shell.Vars
}

// Resolve follows a handler that has a command.
func (r *Resolver) Resolve(h *schema.Handler, site Site) *Command {
	res := &resolution{Resolver: r, site: site, vars: site.vars()}
	text := handlerText(h)
	res.Line = text
	if h.Args != nil {
		placeholders := res.placeholders(text.Value)
		res.follow(shell.ExecCalls(append([]string{h.Command}, h.Args...), placeholders, res.vars), text, nil, nil)
	} else if h.Shell != "powershell" {
		res.line(text, site.Launched)
	}
	return &res.Command
}

func (s Site) vars() shell.Vars {
	vars := shell.Vars{}
	maps.Copy(vars, s.Env)
	vars["PWD"] = "."
	for name, dir := range map[string]string{ProjectDir: s.Project, shell.GitRoot: s.GitRoot, "HOME": s.Home, PluginRoot: s.PluginRoot, "CLAUDE_CONFIG_DIR": s.Config} {
		if dir != "" {
			vars[name] = filepath.ToSlash(dir)
		}
	}
	return vars
}

// placeholders returns what the client replaces in the words of an exec form.
func (r *resolution) placeholders(words string) shell.Vars {
	placeholders := shell.Vars{}
	for _, name := range []string{ProjectDir, PluginRoot, PluginData} {
		placeholders[name] = cmp.Or(r.vars[name], shell.Hole)
	}
	for _, rest := range strings.Split(words, "${"+Option)[1:] {
		key, _, _ := strings.Cut(rest, "}")
		placeholders[Option+key] = shell.Hole
	}
	return placeholders
}

// line follows a command line that /bin/sh gets.
func (r *resolution) line(text Text, launched bool) {
	var calls []*shell.Call
	if len(text.Value) <= script.MaxSize {
		calls, _ = shell.Calls(text.Value, r.vars)
	}
	if launched && len(calls) == 1 && len(calls[0].Args) == 1 {
		r.step(calls[0], text, nil)
		r.line(text.inner(calls[0].Args[0]), false)
		return
	}
	source := &Source{Text: text, Language: shell.Sh, Stdout: shell.Stdout, Stderr: shell.Stderr, GetsInput: true}
	source.Script, source.Err = script.Analyze(text.Value, shell.Sh, r.vars)
	r.Sources = append(r.Sources, source)
	r.follow(calls, text, source, nil)
}

// follow adds calls that parent makes, which is the file in or else the handler's line, and what they run.
func (r *resolution) follow(calls []*shell.Call, text Text, parent, in *Source) {
	const mostCalls = 2000 // some rules compare each step with those before it
	calls = calls[:min(len(calls), mostCalls)]
	steps := make([]*Step, len(calls))
	for i, call := range calls {
		steps[i] = r.step(call, text, in)
	}
	for _, step := range steps {
		switch {
		case step.Code != nil:
			source := r.source(step, parent)
			source.Text = text.inner(*step.Code)
			source.Script, source.Err = script.Analyze(source.Text.Value, source.Language, r.vars)
		case step.File != nil && cmp.Or(step.File.Text, step.File.head) != nil && r.mayEnter(step.File, parent):
			r.enter(step, parent)
		}
	}
}

func (r *resolution) step(call *shell.Call, text Text, in *Source) *Step {
	step := &Step{Call: call, Text: text, In: in}
	r.Steps = append(r.Steps, step)
	path, known := call.ScriptPath()
	step.Relative = known && !shell.IsAbs(path)
	switch path = filepath.FromSlash(path); {
	case known && filepath.IsAbs(path):
		step.File = r.open(path, call.Language)
	case step.Relative && in == nil && r.site.Project != "":
		step.File = r.open(filepath.Join(r.site.Project, path), call.Language)
	}
	return step
}

// mayEnter bounds the following of scripts that run scripts.
func (r *resolution) mayEnter(file *File, parent *Source) bool {
	const mostSources = 64
	for s := parent; s != nil; s = s.Parent {
		if s.File == file {
			return false
		}
	}
	return len(r.Sources) < mostSources
}

func (r *resolution) enter(step *Step, parent *Source) {
	source := r.source(step, parent)
	source.File, source.Language = step.File, step.Reader()
	key := analysisKey{step.File, source.Language, r.site.PluginRoot}
	a, done := r.analyses[key]
	if !done {
		vars := maps.Clone(r.vars)
		vars["BASH_SOURCE"] = filepath.ToSlash(step.File.Path)
		if step.Origin != shell.Builtin {
			vars["0"] = vars["BASH_SOURCE"]
		}
		a.text = fileText(cmp.Or(step.File.Text, step.File.head))
		a.script, a.err = script.Analyze(a.text.Value, source.Language, vars)
		if step.File.head != nil && a.err != nil && !errors.Is(a.err, shell.ErrTooDeep) {
			a.err = script.ErrTooLarge // any other fault may come from the cut
		}
		r.analyses[key] = a
	}
	source.Text, source.Script, source.Err = a.text, a.script, a.err
	if source.Script != nil {
		calls := make([]*shell.Call, len(source.Runs))
		for i, run := range source.Runs {
			calls[i] = run.Call
		}
		r.follow(calls, source.Text, source, source)
	}
}

// source adds what a step runs, connected to the client through parent.
func (r *resolution) source(step *Step, parent *Source) *Source {
	s := &Source{
		Step: step, Parent: parent, Language: step.Language, Status: step.Status,
		Stdout: step.Stdout, Stderr: step.Stderr, GetsInput: !step.Redirected, Conditional: step.Conditional,
	}
	r.Sources = append(r.Sources, s)
	if parent == nil {
		return s
	}
	if parent.Script != nil && step.Redirected {
		s.GetsInput = slices.ContainsFunc(parent.Runs, func(run script.Run) bool {
			return run.GetsInput && run.Program.Start == step.Program.Start
		})
	}
	if s.Status == shell.Returned {
		s.Status = parent.Status
	}
	s.Stdout, s.Stderr = s.Stdout.Through(parent.Stdout, parent.Stderr), s.Stderr.Through(parent.Stdout, parent.Stderr)
	s.GetsInput, s.Conditional = s.GetsInput && parent.GetsInput, s.Conditional || parent.Conditional
	return s
}

// Inherits reports whether a variable may have been set by the source or by one that runs it.
func (s *Source) Inherits(name string) bool {
	for ; s != nil; s = s.Parent {
		if s.Script != nil && (s.Sets(name) || s.Mentions(name+"=")) {
			return true
		}
	}
	return false
}
