package instructions

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookpkg/hookpkg/internal/fspath"
)

const (
	// maxGlobs is how many globs the client lets the braces of one rule expand to.
	maxGlobs = 1000
	// maxBraces bounds the pairs in one pattern: those with one choice add work and no glob.
	maxBraces = 100
)

// A Pattern is one entry of a rule's `paths`, as written.
type Pattern struct {
	Text
	globs []glob
}

// A glob is one line of a .gitignore file, in lower case and ready for doublestar.
type glob struct {
	pattern    string
	negated    bool
	folderOnly bool
}

// newPatterns splits entries at commas and expands their braces. It returns nil
// if they restrict nothing.
func newPatterns(entries []Text) []Pattern {
	var patterns []Pattern
	restricts, room := false, maxGlobs
	for _, entry := range entries {
		for _, part := range splitOutsideBraces(entry.Text) {
			p := Pattern{Text: entry}
			p.Text.Text = strings.TrimSpace(part)
			for _, line := range expandBraces(p.Text.Text, room) {
				if line = strings.TrimSuffix(line, "/**"); line != "" {
					restricts = restricts || line != "**"
					p.globs = append(p.globs, newGlob(line))
				}
			}
			if room -= len(p.globs); p.globs != nil {
				patterns = append(patterns, p)
			}
		}
	}
	if !restricts {
		return nil
	}
	return patterns
}

func newGlob(line string) glob {
	var g glob
	line, g.negated = strings.CutPrefix(strings.ToLower(line), "!")
	line, g.folderOnly = strings.CutSuffix(line, "/")
	if !strings.Contains(line, "/") {
		line = "**/" + line
	}
	g.pattern = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
	return g
}

func splitOutsideBraces(s string) []string {
	var parts []string
	depth, start := 0, 0
	for i, c := range s {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth = max(depth-1, 0)
		case c == ',' && depth == 0:
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}

// expandBraces returns the alternatives of a pattern, or the pattern itself if there are more than limit.
func expandBraces(pattern string, limit int) []string {
	if strings.Count(pattern, "{") > maxBraces {
		return []string{pattern}
	}
	lines := []string{""}
	for rest := pattern; ; {
		before, after, _ := strings.Cut(rest, "{")
		inside, after, closed := strings.Cut(after, "}")
		if !closed {
			before, inside = rest, ""
		}
		choices := strings.Split(inside, ",")
		if len(lines)*len(choices) > max(limit, 1) {
			return []string{pattern}
		}
		var longer []string
		for _, line := range lines {
			for _, choice := range choices {
				longer = append(longer, line+before+strings.TrimSpace(choice))
			}
		}
		if lines, rest = longer, after; !closed {
			return lines
		}
	}
}

func (g glob) matches(name string, folder bool) bool {
	matched, _ := doublestar.Match(g.pattern, name) // a malformed pattern matches nothing
	return matched && (folder || !g.folderOnly)
}

// waitsFor reports whether the rule's patterns match the file at path. As in
// .gitignore, the last pattern that matches decides, and a folder decides for all in it.
func (f *File) waitsFor(path string) bool {
	name, ok := fspath.Below(f.base, path)
	if !ok {
		return false
	}
	name = strings.ToLower(filepath.ToSlash(name))
	for end := range len(name) + 1 {
		if end < len(name) && name[end] != '/' {
			continue
		}
		matched := false
		for _, p := range f.Patterns {
			for _, g := range p.globs {
				if g.matches(name[:end], end < len(name)) {
					matched = !g.negated
				}
			}
		}
		if matched {
			return true
		}
	}
	return false
}
