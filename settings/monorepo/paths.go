package monorepo

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

const anyDepth = "**"

// A pathRule is the content of a rule for files, as seen from the root.
type pathRule struct {
	parts []string // ends in "" if the rule is for folders only
}

// parsePathRule returns false for a rule that means the same in every folder. In
// deny and ask rules, name/** matches at any depth (path-relative-deny).
func parsePathRule(content string, restricts bool) (pathRule, bool) {
	if strings.HasPrefix(content, "//") || strings.HasPrefix(content, "~/") {
		return pathRule{}, false
	}
	line, anchored := strings.CutPrefix(strings.TrimPrefix(content, "./"), "/")
	name := strings.TrimSuffix(line, "/")
	if folder, ok := strings.CutSuffix(line, "/"+anyDepth); ok && restricts {
		name = folder
	}
	parts := strings.Split(line, "/")
	if !anchored && !strings.Contains(name, "/") {
		parts = slices.Insert(parts, 0, anyDepth)
	}
	return pathRule{parts}, true
}

// everywhere reports whether the rule matches a name at any depth, and so
// needs no change to cover the same files within a folder.
func (r pathRule) everywhere(inside []string) bool {
	return r.parts[0] == anyDepth && slices.Equal(inside, []string{"/" + strings.Join(r.parts, "/")})
}

// inside returns the rules, anchored at a folder, that match the same files in it as r does.
func (r pathRule) inside(folder []string) []string {
	// Each state is how many parts of the rule the way to the folder has used up.
	states := []int{0}
	for _, name := range folder {
		var next []int
		for _, at := range states {
			for ; at < len(r.parts) && r.parts[at] == anyDepth; at++ {
				next = append(next, at)
			}
			if at < len(r.parts) && pattern.ParseLine("/"+r.parts[at]).Match(name, true) {
				next = append(next, at+1)
			}
		}
		states = slices.Compact(slices.Sorted(slices.Values(next)))
		if slices.ContainsFunc(states, func(at int) bool { return strings.Trim(strings.ReplaceAll(r.rest(at), anyDepth, ""), "/") == "" }) {
			return []string{"/" + anyDepth} // a matched folder takes everything in it
		}
	}
	var rules []string
	for _, at := range states {
		rules = append(rules, "/"+r.rest(at))
	}
	return rules
}

func (r pathRule) rest(at int) string { return strings.Join(r.parts[at:], "/") }

// reachesOutside reports whether the rule can match a file that is not in the folder.
func (r pathRule) reachesOutside(folder []string) bool {
	return len(r.parts) < len(folder) || !slices.EqualFunc(r.parts[:len(folder)], folder, strings.EqualFold)
}

// fromAnywhere returns a rule for the same files that does not depend on the
// start folder. A rule cannot lead upwards with "..", and an absolute path would
// hold on one machine only, so it finds the root by the name of its folder.
func (r pathRule) fromAnywhere(rootName string) string {
	return "//" + anyDepth + "/" + globEscaper.Replace(rootName) + "/" + r.rest(0)
}

var globEscaper = strings.NewReplacer("[", "?", "]", "?", `\`, "?")
