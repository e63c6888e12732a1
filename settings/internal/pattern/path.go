package pattern

import (
	"path/filepath"
	"strings"
)

// Bases are the folders that paths and path rules start from.
type Bases struct {
	Home    string // for ~/p
	Start   string // for a rule /p
	Current string // for p and ./p
}

// Abs resolves a path as Claude Code does, without following links (if-file-symlink).
func (b Bases) Abs(file string) string {
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		return filepath.Join(b.Home, rest)
	}
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(b.Current, file)
}

// Match reports whether the content of a path rule matches a file: the file
// lies below the rule's base, and the rest of the rule covers it as a [Line].
func (b Bases) Match(rule, file string) bool {
	file = b.Abs(file)
	base, line := b.Current, strings.TrimPrefix(rule, "./")
	switch {
	case strings.HasPrefix(rule, "//"):
		base, line = filepath.VolumeName(file)+string(filepath.Separator), rule[1:]
	case strings.HasPrefix(rule, "~/"):
		base, line = b.Home, rule[1:]
	case strings.HasPrefix(rule, "/"):
		base = b.Start
	}
	rel, err := filepath.Rel(base, file)
	if err != nil || rel == "." || !filepath.IsLocal(rel) {
		return false
	}
	return Covers([]Line{ParseRuleLine(line)}, filepath.ToSlash(rel))
}

// ParseRuleLine is [ParseLine] for a path rule, in which repeated slashes count as one (if-file-odd-slashes).
func ParseRuleLine(text string) Line { return ParseLine(squeeze(text, '/')) }
