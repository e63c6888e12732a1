// Package command answers one question for the rest of hookpkg: which programs
// and scripts does a handler start, and can they start? It runs nothing.
//
// [Site.Calls] reads a handler's own line. [Resolver.Resolve] also follows it into
// inline code and script files, and remembers where each part is written.
// [LookPath] finds a program on a PATH. The interpreters and wrappers that both
// see through are listed in package shell.
package command

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/schema"
)

// A Command is everything that one handler runs.
type Command struct {
	Line    Text      // the command as it is written, with any arguments
	Steps   []*Step   // those on the handler's line come first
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
	Err            error // the error of script.Analyze
	Text           Text
	Language       shell.Language
	File           *File   // nil for the handler's line and for inline code
	Step           *Step   // the step that runs it; nil for the handler's line
	Parent         *Source // nil for the handler's line, and in exec form

	// How it is connected to Claude Code, through every script in between.
	Status                 shell.Status
	Stdout, Stderr         shell.Stream
	GetsInput, Conditional bool
}

// A Resolver follows handlers to their scripts. It reads and analyses each file once.
type Resolver struct {
	fs       vfs.FS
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

// NewResolver returns a Resolver that reads scripts from files.
func NewResolver(files vfs.FS) *Resolver {
	return &Resolver{fs: files, files: map[string]*File{}, analyses: map[analysisKey]analysis{}}
}

// A resolution is the work on one handler.
type resolution struct {
	*Resolver
	Command
	site Site
	vars shell.Vars
}

// Resolve follows a handler that has a command. It does not read PowerShell.
func (r *Resolver) Resolve(h *schema.Handler, site Site) *Command {
	res := &resolution{Resolver: r, site: site, vars: site.Vars()}
	res.Line = handlerText(h)
	if h.Args != nil {
		res.follow(site.Calls(h), res.Line, nil, nil)
	} else if h.Shell != "powershell" {
		res.line(res.Line, site.Launched)
	}
	return &res.Command
}

// line follows a command line that /bin/sh runs.
func (r *resolution) line(text Text, launched bool) {
	calls := lineCalls(text.Value, r.vars)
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

// follow adds the calls that parent makes, and what they run. In is parent if that is a file, and otherwise nil.
func (r *resolution) follow(calls []*shell.Call, text Text, parent, in *Source) {
	const maxCalls = 2000 // some rules compare each step with those before it
	calls = calls[:min(len(calls), maxCalls)]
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
	const maxSources = 64
	for s := parent; s != nil; s = s.Parent {
		if s.File == file {
			return false
		}
	}
	return len(r.Sources) < maxSources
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
			a.err = script.ErrTooLarge // any other error may come from reading only the start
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

// source adds what a step runs, connected to Claude Code through parent.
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
