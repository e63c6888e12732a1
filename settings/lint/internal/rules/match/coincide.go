package match

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// Coincide reports whether two handlers of one event are known to match one occurrence.
func Coincide(p *check.Pass, a, b *check.Handler) bool {
	ma, mb := p.Matcher(a), p.Matcher(b)
	bothMatch := func(value string) bool { return ma.Match(value) && mb.Match(value) }
	switch {
	case a.If != b.If:
		return (a.If == "" || b.If == "") && a.EventInfo.Tool && bothMatch(hook.ParseIf(a.If+b.If).Tool)
	case a.Matcher == b.Matcher || ma.Kind <= hook.MatcherAll || mb.Kind <= hook.MatcherAll:
		return true
	case ma.Kind != hook.MatcherRegexp || mb.Kind != hook.MatcherRegexp:
		return slices.ContainsFunc(slices.Concat(ma.Names, mb.Names), bothMatch)
	}
	// No list has the tools of MCP servers, so each alternative supplies a name that it matches.
	return slices.ContainsFunc(check.KnownValues(a.EventInfo), bothMatch) || slices.ContainsFunc(alternatives(a.Matcher+"|"+b.Matcher), func(t term) bool {
		name := strings.ReplaceAll(t.Text, ".*", "x")
		return check.IsName(name) && bothMatch(name)
	})
}
