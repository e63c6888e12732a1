package instructions

import (
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

const (
	// maxGlobs is how many globs Claude Code lets the braces of one rule expand to.
	maxGlobs = 1000
	// maxBraces bounds the pairs in one pattern: those with one choice add work and no glob.
	maxBraces = 100
)

// A Pattern is one entry of a rule's `paths`, as written.
type Pattern struct {
	Text
	globs []pattern.Line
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
					p.globs = append(p.globs, pattern.ParseLine(line))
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
func expandBraces(text string, limit int) []string {
	if strings.Count(text, "{") > maxBraces {
		return []string{text}
	}
	lines := []string{""}
	for rest := text; ; {
		before, after, _ := strings.Cut(rest, "{")
		inside, after, closed := strings.Cut(after, "}")
		if !closed {
			before, inside = rest, ""
		}
		choices := strings.Split(inside, ",")
		if len(lines)*len(choices) > max(limit, 1) {
			return []string{text}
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

// waitsFor reports whether the rule's patterns match the file at path.
func (f *File) waitsFor(path string) bool {
	var lines []pattern.Line
	for _, p := range f.Patterns {
		lines = append(lines, p.globs...)
	}
	name, ok := fspath.Below(f.base, path)
	return ok && pattern.Covers(lines, filepath.ToSlash(name))
}
