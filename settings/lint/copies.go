package lint

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/command"
)

// rivals is how many earlier copies a handler is compared with. It keeps
// thousands of groups with one command from costing millions of comparisons.
const rivals = 8

// checkCopies looks at handlers that do the same on one occurrence. The client
// either runs them once, as the last has it, or does not see that they are equal.
func checkCopies(p *pass) {
	hooks := slices.DeleteFunc(slices.Clone(p.hooks), func(h *handler) bool {
		return h.event == nil || h.Dropped != nil || h.Part != nil || h.Status == settings.Dropped || h.Status == settings.Disabled
	})
	runs, final := map[*handler]oneRun{}, map[matchedRun]*handler{}
	for _, h := range hooks {
		runs[h] = oneRun{h.Event, hook.Identity(h.Handler), h.Plugin, h.Source == settings.Managed}
		final[matchedRun{runs[h], h.Matcher}] = h
	}
	earlier, effects := map[[2]string][]*handler{}, p.effects()
	for _, h := range hooks {
		key := [2]string{h.Event, cmp.Or(effects[h], runs[h].identity+h.pluginRoot)}
		copies := earlier[key]
		earlier[key] = append(copies, h)
		var replaced, beside *handler // the nearest of each
		for _, other := range copies[max(len(copies)-rivals, 0):] {
			switch {
			case !p.coincide(other, h):
			case runs[other] != runs[h]:
				beside = other
			case replaced == nil || !other.Async:
				replaced = other
			}
		}
		switch {
		case replaced != nil && final[matchedRun{runs[h], h.Matcher}] == h:
			checkDisarmed(p, replaced, h)
		case replaced == nil && beside != nil && !isPolicyCopy(beside, h):
			reportTwice(p, beside, h)
		}
	}
}

// A oneRun is what the handlers have in common that the client runs only once.
type oneRun struct {
	event, identity string
	plugin          *settings.Enabled
	managed         bool
}

// A matchedRun is a oneRun under one matcher. Of its handlers, only the last ever runs.
type matchedRun struct {
	oneRun
	matcher string
}

func reportTwice(p *pass, first, last *handler) {
	// Point at the copy that is the user's to remove.
	if first.Plugin == nil && (last.Plugin != nil || last.Source == settings.Managed) || last.Bundle != nil {
		first, last = last, first
	}
	p.reportValue(runsTwice, cmp.Or(last.Node.Get("command"), last.Node), "%s already runs this on %s, so it runs twice", describe(first, last), last.Event).
		withHint("remove one of the two")
}

func checkDisarmed(p *pass, first, last *handler) {
	if !decides(last.event) || first.Async {
		return
	}
	const wins = "the client runs this copy in place of the one %s, and "
	where := strings.TrimPrefix(describe(first, last), "the hook ")
	switch {
	case last.Async:
		n := cmp.Or(last.Node.Get("async"), last.Node.Get("asyncRewake"))
		p.reportKey(guardDisarmed, n, wins+"in the background it cannot block", where).withHint("remove this copy")
	case first.FailsShut && !last.FailsShut:
		p.reportValue(guardDisarmed, last.Node, wins+`without its "onFailure" a failure no longer blocks`, where).withHint("remove this copy")
	case 0 < last.Timeout && last.Timeout <= 1 && (first.Timeout == 0 || first.Timeout > last.Timeout) && !last.FailsShut:
		p.reportKey(guardDisarmed, last.Node.Get("timeout"), wins+"a hook that times out blocks nothing", where).withHint("remove this copy")
	}
}

// isPolicyCopy reports whether the client leaves out a group for being equal to a managed one (dedupe-managed-equal).
func isPolicyCopy(first, last *handler) bool {
	return first.Plugin == nil && last.Plugin == nil && first.Source != last.Source && last.Source == settings.Managed &&
		reflect.DeepEqual(first.Group.Value(), last.Group.Value())
}

// describe says where a handler is, to someone who is looking at another.
func describe(h, from *handler) string {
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

// coincide reports whether two handlers of one event are known to match one occurrence.
func (p *pass) coincide(a, b *handler) bool {
	ma, mb := p.matcher(a), p.matcher(b)
	bothMatch := func(value string) bool { return ma.Match(value) && mb.Match(value) }
	switch {
	case a.If != b.If:
		return (a.If == "" || b.If == "") && a.event.Tool && bothMatch(hook.ParseIf(a.If+b.If).Tool)
	case a.Matcher == b.Matcher || ma.Kind <= hook.MatcherAll || mb.Kind <= hook.MatcherAll:
		return true
	case ma.Kind != hook.MatcherRegexp || mb.Kind != hook.MatcherRegexp:
		return slices.ContainsFunc(slices.Concat(ma.Names, mb.Names), bothMatch)
	}
	// No list has the tools of MCP servers, so each alternative supplies a name that it fits.
	return slices.ContainsFunc(knownValues(a.event), bothMatch) || slices.ContainsFunc(alternatives(a.Matcher+"|"+b.Matcher), func(t term) bool {
		name := strings.ReplaceAll(t.text, ".*", "x")
		return isName(name) && bothMatch(name)
	})
}

// effects returns what each command does, in a form that does not depend on how
// it is spelt. A script counts by its content, since a plugin runs from a copy.
// Commands that are not understood well enough for that are left out.
func (p *pass) effects() map[*handler]string {
	effects, digests := map[*handler]string{}, map[*command.File]string{}
	for _, c := range p.commandHooks() {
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
			effects[c.handler] = strings.Join(words, "\x00")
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
