package settings

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/suggest"
)

// FindHooks returns those of hooks that a name on the command line means: all
// hooks of the bundle with that name, or else the one hook whose id starts with
// it, or else the hooks of the plugin or of the script in a hooks folder with that name.
// The result is never empty.
func FindHooks(hooks []*Hook, name string) ([]*Hook, error) {
	var ofBundle, byID, ofPlugin []*Hook
	var known []string
	for _, h := range hooks {
		known = append(known, h.ID)
		if h.Bundle != nil {
			if known = append(known, h.Bundle.Name); h.Bundle.Name == name {
				ofBundle = append(ofBundle, h)
			}
		}
		if name != "" && strings.HasPrefix(h.ID, name) {
			byID = append(byID, h)
		}
		if h.Plugin != nil && h.Plugin.Name == name || h.Plugin == nil && h.Bundle == nil && runsScript(h, name) {
			ofPlugin = append(ofPlugin, h)
		}
	}
	switch other := slices.IndexFunc(ofBundle, func(h *Hook) bool { return h.Source != ofBundle[0].Source }); {
	case other >= 0:
		return nil, fmt.Errorf("%s is installed in both the %s and the %s scope; choose one with --scope", name, ofBundle[0].Source, ofBundle[other].Source)
	case ofBundle != nil:
		return ofBundle, nil
	case len(byID) == 1 && ofPlugin == nil:
		return byID, nil
	case byID == nil && ofPlugin != nil:
		return ofPlugin, nil
	case byID == nil:
		return nil, fmt.Errorf("no hook or bundle here is called %q%s", name, cmp.Or(suggest.DidYouMean(name, known), "; run 'hookpkg list' to see the ids"))
	}
	var lines strings.Builder
	candidates := slices.Concat(byID, ofPlugin)
	for _, h := range candidates {
		fmt.Fprintf(&lines, "\n%s  %s  %.48s", h.ID, h.Event, h.Summary())
	}
	return nil, fmt.Errorf("%q matches %d hooks:%s", name, len(candidates), &lines)
}

// runsScript reports whether a hook's command ends in hooks/NAME, with any extension.
func runsScript(h *Hook, name string) bool {
	dir, file := path.Split(strings.NewReplacer(`"`, "", "'", "").Replace(h.Command))
	return name != "" && strings.HasSuffix(dir, "/hooks/") && (file == name || strings.TrimSuffix(file, path.Ext(file)) == name)
}

// Copies returns the active hooks, other than these, that do the same as one of
// them. They keep running when these are disabled.
func (c *Config) Copies(hooks []*Hook) []*Hook {
	return slices.DeleteFunc(slices.Clone(c.Hooks), func(other *Hook) bool {
		same := func(h *Hook) bool {
			return h.Event == other.Event && h.Matcher == other.Matcher && h.If == other.If && h.Text() == other.Text()
		}
		return other.Status != Active || slices.Contains(hooks, other) || !slices.ContainsFunc(hooks, same)
	})
}
