package lint

import (
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/command"
	"github.com/hookpkg/hookpkg/settings/lint/internal/script"
)

// A commandHook is a command handler with all that it runs.
type commandHook struct {
	*handler
	*command.Command
}

// commandHooks returns the pass's command handlers, which are resolved once for all families.
func (p *pass) commandHooks() []commandHook {
	if p.commands != nil {
		return p.commands
	}
	resolver := command.NewResolver(p.read)
	for _, h := range p.hooks {
		runs := h.Type == schema.Command || h.Type == ""
		if runs && strings.TrimSpace(h.Command) != "" && p.ctx.Err() == nil {
			p.commands = append(p.commands, commandHook{h, resolver.Resolve(h.Handler, p.site(h))})
		}
	}
	return p.commands
}

func (p *pass) site(h *handler) command.Site {
	site := command.Site{Project: p.project, Home: p.home, Config: p.paths.Config, PluginRoot: h.pluginRoot, Env: p.env, Launched: h.Bundle != nil}
	if p.project != "" {
		site.GitRoot = p.git.root(p.project)
	}
	return site
}

// reportText notes a finding about a range of a command or a script.
func (p *pass) reportText(rule *Rule, text command.Text, at script.Span, format string, args ...any) *Diagnostic {
	d := p.report(rule, text.Pos(at.Start), format, args...)
	if end := text.Pos(at.End); end.Offset > d.Pos.Offset {
		d.End = end.Offset
	}
	return d
}

func wordSpan(w shell.Word) script.Span { return script.Span{Start: w.Start, End: w.End} }

// blocks reports whether the client heeds a refusal from the handler.
func (h *handler) blocks() bool { return h.event != nil && h.event.Block != "" && !h.Async }

// A failure is how a command ends that cannot do its work.
type failure struct {
	exits2  bool
	missing bool         // what it prints speaks of a missing file
	status  shell.Status // what becomes of its exit status
}

// decides reports whether a handler's answer can stop anything on an event.
func decides(event *schema.Event) bool { return event.Guard || event.Block != "" }

// shut reports whether the client takes a failure of the handler for a refusal.
func (h *handler) shut(f failure) bool {
	if !h.blocks() || f.status != shell.Returned {
		return false
	}
	excused := f.missing && h.event.Excuses
	return f.exits2 && !excused || h.FailsShut && !h.event.FailsOpen
}

// fails says which way a failure goes, as the end of a message.
func (h *handler) fails(f failure) string {
	switch {
	case h.shut(f):
		cause, effect := `"onFailure"`, h.event.Block
		if f.exits2 {
			cause = "exit 2"
		}
		if h.event.Guard {
			effect = "blocks every matching call"
		}
		return "the hook fails shut: " + cause + " " + effect
	case f.status == shell.Tested:
		return "this part of the hook always fails"
	case h.event != nil && h.event.Guard:
		return "the hook fails open: calls go ahead unchecked"
	}
	return "the hook fails open, and does nothing"
}

// statusOf returns what becomes of a step's exit status on its way to the client.
func statusOf(step *command.Step) shell.Status {
	if step.In != nil && step.Status == shell.Returned {
		return step.In.Status
	}
	return step.Status
}

// short names a file as a reader of the handler would: from the plugin, the project or the home folder.
func (p *pass) short(h *handler, path string) string {
	for _, base := range [][2]string{{h.pluginRoot, ""}, {p.project, ""}, {p.home, "~/"}} {
		if rel, ok := fspath.Below(base[0], path); ok {
			return base[1] + filepath.ToSlash(rel)
		}
	}
	return path
}
