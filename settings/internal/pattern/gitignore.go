package pattern

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Line is one line of a .gitignore file, as Claude Code reads it: case does not count.
type Line struct {
	Negated bool

	glob       string // in lower case and ready for doublestar; "" matches nothing
	folderOnly bool
}

// literals escapes what doublestar takes for syntax and Claude Code does not. Unlike
// git, it reads [!a] and [^a] as plain classes (if-file-glob-syntax, rules-paths-classes).
var literals = strings.NewReplacer("{", `\{`, "}", `\}`, "[!", `[\!`, "[^", `[\^`)

// ParseLine reads a line. One that is blank, malformed or a comment matches nothing.
func ParseLine(text string) Line {
	var l Line
	if strings.HasPrefix(text, "#") {
		return l
	}
	text, l.Negated = strings.CutPrefix(strings.ToLower(strings.TrimRight(text, " ")), "!")
	text, l.folderOnly = strings.CutSuffix(text, "/")
	if text != "" && !strings.Contains(text, "/") {
		text = "**/" + text
	}
	l.glob = literals.Replace(strings.TrimPrefix(text, "/"))
	return l
}

// Match reports whether the line's pattern matches a relative, slash-separated
// path itself, regardless of negation and of the folders above it.
func (l Line) Match(name string, isDir bool) bool {
	matched, _ := doublestar.Match(l.glob, strings.ToLower(name)) // a malformed pattern matches nothing
	return matched && (isDir || !l.folderOnly)
}

// FixedPrefix returns the start of the pattern up to its first wildcard, in lower case.
func (l Line) FixedPrefix() string {
	if i := strings.IndexAny(l.glob, `*?[\`); i >= 0 {
		return l.glob[:i]
	}
	return l.glob
}

// Covers reports whether the lines select a file, given by its relative,
// slash-separated path. The last line that matches decides, and a selected
// folder takes everything in it.
func Covers(lines []Line, file string) bool {
	for end := range len(file) + 1 {
		isDir := end < len(file)
		if isDir && file[end] != '/' {
			continue
		}
		selected := false
		for _, l := range lines {
			if l.Match(file[:end], isDir) {
				selected = !l.Negated
			}
		}
		if selected {
			return true
		}
	}
	return false
}
