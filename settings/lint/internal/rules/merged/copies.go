package merged

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/match"
)

// maxCompared is how many earlier copies a handler is compared with. It keeps
// thousands of groups with one command from costing millions of comparisons.
const maxCompared = 8

// checkCopies looks at handlers that do the same thing for the same event. Claude Code
// either runs them once, with the options of the last, or does not see that they are equal.
func checkCopies(p *check.Pass) {
	hooks := slices.DeleteFunc(slices.Clone(p.Hooks), func(h *check.Handler) bool {
		return h.EventInfo == nil || h.Dropped != nil || h.Part != nil || h.Status == settings.Dropped || h.Status == settings.Disabled
	})
	runs, final := map[*check.Handler]dedupeKey{}, map[matcherKey]*check.Handler{}
	for _, h := range hooks {
		runs[h] = dedupeKey{h.Event, hook.Identity(h.Handler), h.Plugin, h.Source == settings.Managed}
		final[matcherKey{runs[h], h.Matcher}] = h
	}
	earlier, effects := map[[2]string][]*check.Handler{}, commandEffects(p)
	for _, h := range hooks {
		key := [2]string{h.Event, cmp.Or(effects[h], runs[h].identity+h.PluginRoot)}
		copies := earlier[key]
		earlier[key] = append(copies, h)
		var replaced, duplicate *check.Handler // the nearest of each
		for _, other := range copies[max(len(copies)-maxCompared, 0):] {
			switch {
			case !match.Coincide(p, other, h):
			case runs[other] != runs[h]:
				duplicate = other
			case replaced == nil || !other.Async:
				replaced = other
			}
		}
		switch {
		case replaced != nil && final[matcherKey{runs[h], h.Matcher}] == h:
			checkDisarmed(p, replaced, h)
		case replaced == nil && duplicate != nil && !isPolicyCopy(duplicate, h):
			reportTwice(p, duplicate, h)
		}
	}
}

// A dedupeKey is what the handlers have in common that Claude Code runs only once.
type dedupeKey struct {
	event, identity string
	plugin          *settings.Enabled
	managed         bool
}

// A matcherKey is a dedupeKey under one matcher. Of its handlers, only the last ever runs.
type matcherKey struct {
	dedupeKey
	matcher string
}

func reportTwice(p *check.Pass, first, last *check.Handler) {
	// Point at the copy that is the user's to remove.
	if first.Plugin == nil && (last.Plugin != nil || last.Source == settings.Managed) || last.Bundle != nil {
		first, last = last, first
	}
	p.ReportValue(runsTwice, cmp.Or(last.Node.Get("command"), last.Node), "%s already runs this on %s, so it runs twice", describe(first, last), last.Event).
		WithHint("remove one of the two")
}

func checkDisarmed(p *check.Pass, first, last *check.Handler) {
	if !check.CanBlock(last.EventInfo) || first.Async {
		return
	}
	const wins = "Claude Code runs this copy instead of the one %s, and "
	where := strings.TrimPrefix(describe(first, last), "the hook ")
	switch {
	case last.Async:
		n := cmp.Or(last.Node.Get("async"), last.Node.Get("asyncRewake"))
		p.ReportKey(guardDisarmed, n, wins+"in the background it cannot block", where).WithHint("remove this copy")
	case first.FailsShut && !last.FailsShut:
		p.ReportValue(guardDisarmed, last.Node, wins+`without its "onFailure" a failure no longer blocks`, where).WithHint("remove this copy")
	case 0 < last.Timeout && last.Timeout <= 1 && (first.Timeout == 0 || first.Timeout > last.Timeout) && !last.FailsShut:
		p.ReportKey(guardDisarmed, last.Node.Get("timeout"), wins+"a hook that times out blocks nothing", where).WithHint("remove this copy")
	}
}

// isPolicyCopy reports whether Claude Code leaves out a group for being equal to a managed one (dedupe-managed-equal).
func isPolicyCopy(first, last *check.Handler) bool {
	return first.Plugin == nil && last.Plugin == nil && first.Source != last.Source && last.Source == settings.Managed &&
		reflect.DeepEqual(first.Group.Value(), last.Group.Value())
}

// describe says where a handler is, to someone who is looking at another.
func describe(h, from *check.Handler) string {
	switch {
	case h.Bundle != nil:
		return "the bundle " + h.Bundle.Name
	case h.Node.File == from.Node.File:
		return fmt.Sprintf("the hook on line %d", h.Pos().Line())
	case h.Plugin != nil && h.Plugin != from.Plugin:
		return "the enabled plugin " + h.Plugin.Name
	case h.Plugin != nil:
		return fmt.Sprintf("the hook on line %d of %s", h.Pos().Line(), filepath.Base(h.Node.File.Path))
	}
	return fmt.Sprintf("the hook on line %d of the %s settings", h.Pos().Line(), h.Source)
}

// commandEffects returns what each command does, in a form that does not depend on how
// it is written. A script counts by its content, since a plugin runs from a copy.
// Commands that are not understood well enough for that are left out.
func commandEffects(p *check.Pass) map[*check.Handler]string {
	effects, digests := map[*check.Handler]string{}, map[*command.File]string{}
	for _, c := range p.CommandHooks() {
		var words []string
		known := len(c.Steps) > 0
		for _, step := range c.Steps {
			if step.In != nil {
				continue
			}
			known = known && (step.Stmt == nil || len(step.Stmt.Redirs) == 0)
			for i, word := range slices.Concat([]shell.Word{step.Program}, step.Args) {
				switch known = known && word.Known(); {
				case step.File != nil && word.Start == step.Script.Start:
					words = append(words, digest(step.File, digests))
				case i > 0 || step.File == nil: // which interpreter starts a script makes no difference
					words = append(words, word.Value)
				}
			}
		}
		if known {
			effects[c.Handler] = strings.Join(words, "\x00")
		}
	}
	return effects
}

func digest(f *command.File, digests map[*command.File]string) string {
	if f.Text == nil {
		return f.Path
	}
	if digests[f] == "" {
		digests[f] = fmt.Sprintf("%s %x", filepath.Base(f.Path), sha256.Sum256(f.Text.Text))
	}
	return digests[f]
}
