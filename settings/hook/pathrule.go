package hook

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// folders are the places that paths and file rules start from.
type folders struct{ home, start, current string }

// abs resolves a path as the client does. Links are not followed (if-file-symlink).
func (f folders) abs(file string) string {
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		return filepath.Join(f.home, rest)
	}
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(f.current, file)
}

// matchPath reports whether a file rule fits a file: as a gitignore line below
// its base or, if it starts with a star, as a wildcard anywhere (if-file-outside-cwd).
func (f folders) matchPath(rule, file string) bool {
	file = f.abs(file)
	if strings.HasPrefix(strings.TrimSpace(rule), "*") && matchWildcard(rule, filepath.ToSlash(file)) {
		return true
	}
	base, line := f.current, strings.TrimPrefix(rule, "./")
	switch {
	case strings.HasPrefix(rule, "//"):
		base, line = filepath.VolumeName(file)+string(filepath.Separator), rule[1:]
	case strings.HasPrefix(rule, "~/"):
		base, line = f.home, rule[1:]
	case strings.HasPrefix(rule, "/"):
		base = f.start
	}
	rel, err := filepath.Rel(base, file)
	return err == nil && filepath.IsLocal(rel) && ignores(line, filepath.ToSlash(rel))
}

// ignores reports whether a gitignore line covers a file or a folder above it, whatever the case.
func ignores(line, file string) bool {
	if strings.HasPrefix(line, "!") || strings.HasPrefix(line, "#") {
		return false
	}
	line, file = strings.ToLower(strings.TrimRight(line, " ")), strings.ToLower(file)
	line, onlyFolders := strings.CutSuffix(line, "/")
	if line == "" {
		return false
	}
	if !strings.Contains(line, "/") {
		line = "**/" + line
	}
	// Unlike git, the client's library reads [!a] and [^a] as plain classes (if-file-glob-syntax).
	line = strings.NewReplacer("{", `\{`, "}", `\}`, "[!", `[\!`, "[^", `[\^`).Replace(line)
	glob := strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == '/' }), "/")
	if onlyFolders {
		file = path.Dir(file)
	}
	for ; file != "."; file = path.Dir(file) {
		if matched, _ := doublestar.Match(glob, file); matched { // a malformed line matches nothing
			return true
		}
	}
	return false
}

// pathRuleFlaw names what a file rule holds that people take for syntax, and the client does not.
func pathRuleFlaw(rule string) string {
	_, inBraces, _ := strings.Cut(rule, "{")
	switch {
	case strings.HasPrefix(rule, "!"):
		return "a file rule cannot be negated"
	case strings.HasPrefix(rule, "$"):
		return "a file rule expands no variable"
	case strings.Contains(inBraces, ",") && strings.Contains(inBraces, "}"):
		return "a file rule expands no braces"
	case slices.Contains(strings.Split(rule, "/"), ".."):
		return "a file rule cannot leave its folder with .."
	case holdsSecondRule(rule):
		return "it is one rule, not a list"
	}
	return ""
}

// holdsSecondRule recognises the content "a)|Write(b" of Write(a)|Write(b).
func holdsSecondRule(content string) bool {
	closing, opening := strings.Index(content, ")"), strings.Index(content, "(")
	return 0 <= closing && closing < opening
}
