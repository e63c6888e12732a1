package registry

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// leaveOutDead sets aside the handlers that load and can never run, and returns the
// findings that are about the rest. Where none would be left, all stay, and their
// errors stop the install.
func (b *Bundle) leaveOutDead(p *plugin.Plugin, diagnostics []*lint.Diagnostic) []*lint.Diagnostic {
	var dead []*schema.Handler
	var warnings []string
	for _, h := range p.Handlers {
		// A mere warning means that hookpkg is not sure: the matcher may name something newer than it knows.
		why := neverRuns(h)
		if why != "" && slices.ContainsFunc(diagnostics, func(d *lint.Diagnostic) bool { return d.Severity == lint.Error && isAbout(d, h) }) {
			dead = append(dead, h)
			warnings = message.AppendOnce(warnings, "one of its %s hooks is left out, since it can never run: %s", h.Event, why)
		}
	}
	if len(dead) == len(p.Handlers) {
		return diagnostics
	}
	b.dead, b.warnings = dead, append(b.warnings, warnings...)
	return slices.DeleteFunc(diagnostics, func(d *lint.Diagnostic) bool {
		return slices.ContainsFunc(dead, func(h *schema.Handler) bool { return isAbout(d, h) })
	})
}

// neverRuns says why a handler would not run on its event, or returns "".
func neverRuns(h *schema.Handler) string {
	for _, reason := range hook.NeverReasons(&settings.Hook{Handler: h, Source: settings.Project}, nil) {
		if h.Dropped == nil && reason.Placeholder == "" { // the launcher sets a plugin's variables
			return reason.String()
		}
	}
	return ""
}

// isAbout reports whether a finding is in a handler or in its matcher.
func isAbout(d *lint.Diagnostic, h *schema.Handler) bool {
	return slices.ContainsFunc([]*jsondoc.Node{h.Node, h.Group.Get("matcher")}, func(n *jsondoc.Node) bool {
		return n != nil && n.File.Path == d.Pos.Path() && n.Start <= d.Pos.Offset && d.Pos.Offset < n.End
	})
}

// withoutDead returns a lock without the handlers that the bundle leaves out. An
// earlier hookpkg installed those too, with --force.
func (b *Bundle) withoutDead(lock *plugin.Lock, store plugin.Store) *plugin.Lock {
	alive := *lock
	for _, h := range b.dead {
		identity := store.Identity(lockedHandler(h, store, lock.Name).Parse())
		alive.Handlers = slices.DeleteFunc(slices.Clone(alive.Handlers), func(other plugin.LockedHandler) bool {
			return store.Identity(other.Parse()) == identity
		})
	}
	return &alive
}
