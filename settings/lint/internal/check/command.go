package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A CommandHook is a command handler with everything that it runs.
type CommandHook struct {
	*Handler
	*command.Command
}

// CommandHooks returns the pass's command handlers, which are resolved once for all families.
func (p *Pass) CommandHooks() []CommandHook {
	if p.commands != nil {
		return p.commands
	}
	resolver := command.NewResolver(p.FS)
	for _, h := range p.Hooks {
		runs := h.Type == schema.Command || h.Type == ""
		_, levels := command.CutSynced(h.Command) // a synced copy is checked at the root
		if runs && levels == 0 && strings.TrimSpace(h.Command) != "" && p.Ctx.Err() == nil {
			p.commands = append(p.commands, CommandHook{h, resolver.Resolve(h.Handler, p.site(h))})
		}
	}
	return p.commands
}

func (p *Pass) site(h *Handler) command.Site {
	site := command.Site{Project: p.Project, Home: p.Home, Config: p.Paths.Config, PluginRoot: h.PluginRoot, Env: p.Env, Launched: h.Bundle != nil}
	if p.Project != "" {
		site.GitRoot = p.Git.Root(p.Project)
	}
	return site
}

// ReportText notes a finding about a range of a command or a script.
func (p *Pass) ReportText(rule *Rule, text command.Text, at script.Span, format string, args ...any) *Finding {
	d := p.Report(rule, text.Pos(at.Start), format, args...)
	if end := text.Pos(at.End); end.Offset > d.Pos.Offset {
		d.End = end.Offset
	}
	return d
}

// WordSpan returns the range of a word in its command.
func WordSpan(w shell.Word) script.Span { return script.Span{Start: w.Start, End: w.End} }

// Blocks reports whether Claude Code acts on a refusal from the handler.
func (h *Handler) Blocks() bool { return h.EventInfo != nil && h.EventInfo.Block != "" && !h.Async }

// A Failure describes how a command that cannot do its work ends.
type Failure struct {
	Exits2  bool
	missing bool         // its message mentions a missing file
	Status  shell.Status // what becomes of its exit status
}

// CanBlock reports whether a handler's answer can stop anything on an event.
func CanBlock(event *schema.Event) bool { return event.Guard || event.Block != "" }

// FailsClosed reports whether Claude Code treats a failure of the handler as a refusal.
func (h *Handler) FailsClosed(f Failure) bool {
	if !h.Blocks() || f.Status != shell.Returned {
		return false
	}
	excused := f.missing && h.EventInfo.Excuses
	return f.Exits2 && !excused || h.FailsShut && !h.EventInfo.FailsOpen
}

// FailsClosedPhrase is in every message about a hook whose failure blocks its event.
const FailsClosedPhrase = "the hook fails closed"

// DescribeFailure says whether the hook fails open or closed, as the end of a message.
func (h *Handler) DescribeFailure(f Failure) string {
	switch {
	case h.FailsClosed(f):
		cause, effect := `"onFailure"`, h.EventInfo.Block
		if f.Exits2 {
			cause = "exit 2"
		}
		if h.EventInfo.Guard {
			effect = "blocks every matching call"
		}
		return FailsClosedPhrase + ": " + cause + " " + effect
	case f.Status == shell.Tested:
		return "this part of the hook always fails"
	case h.EventInfo != nil && h.EventInfo.Guard:
		return "the hook fails open: calls go ahead unchecked"
	}
	return "the hook fails open, and does nothing"
}

// StatusOf returns what becomes of a step's exit status on its way to Claude Code.
func StatusOf(step *command.Step) shell.Status {
	if step.In != nil && step.Status == shell.Returned {
		return step.In.Status
	}
	return step.Status
}

// ShortPath names a file as a reader of the handler would: from the plugin, the project or the home folder.
func (p *Pass) ShortPath(h *Handler, path string) string {
	for _, base := range [][2]string{{h.PluginRoot, ""}, {p.Project, ""}, {p.Home, "~/"}} {
		if rel, ok := fspath.Below(base[0], path); ok {
			return base[1] + filepath.ToSlash(rel)
		}
	}
	return path
}

// Probed reports whether a step comes after a test for its program or script, and so may be optional.
func Probed(step *command.Step) bool {
	target := step.Program.Value
	if step.Script != nil {
		target = step.Script.Value
	}
	return slices.ContainsFunc(step.Probed, func(path string) bool {
		return strings.Contains(path, shell.Hole) || strings.HasPrefix(target, path) || filepath.Base(path) == filepath.Base(target)
	})
}

// Words returns a step's program and its arguments.
func Words(step *command.Step) []shell.Word {
	return slices.Concat([]shell.Word{step.Program}, step.Args)
}

// AcceptsVariable reports whether Claude Code sets one of a plugin's two variables for the handler.
func (h *Handler) AcceptsVariable(variable string) bool {
	return h.Source == settings.Plugin || h.Source == settings.Skill && variable == command.PluginRoot
}

// HasVariable reports whether Claude Code or a bundle's launcher sets one of a plugin's two variables.
func (h *Handler) HasVariable(variable string) bool {
	return h.AcceptsVariable(variable) || h.Bundle != nil
}

// NotFound returns how a step fails without its script.
func NotFound(step *command.Step) Failure {
	inDash := step.In == nil || step.In.Language == shell.Sh
	exits2 := step.Language == shell.Python || step.Language == shell.Sh || step.Name() == "." && inDash || step.Name() == "perl"
	return Failure{Exits2: exits2, missing: true, Status: StatusOf(step)}
}
