package instructions

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
	"github.com/hookpkg/hookpkg/schema"
)

// maxFrontmatter bounds a rule's patterns, each of which is tried on every file.
const maxFrontmatter = 64 << 10

// pathEntries returns the strings under `paths`. The error is for YAML that Claude
// Code cannot repair either; the rule then loads at start.
func pathEntries(file *schema.Text, front yamldoc.Frontmatter) ([]Text, error) {
	if !front.Mentions("paths") {
		return nil, nil
	}
	root, err := front.Parse("paths")
	if err != nil {
		// Claude Code tries again with tabs as spaces, and with a one-line value in quotes (rules-frontmatter).
		spaced := textfile.Decode(file.Path, bytes.ReplaceAll(file.Text[:front.Body], []byte("\t"), []byte(" ")))
		if root, _ = yamldoc.FindFrontmatter(spaced).Parse("paths"); root == nil {
			if line, ok := restOfLine(file, front.Body, "\npaths:"); ok {
				return []Text{line}, nil
			}
			return nil, err
		}
	}
	values := root.Get("paths").Items()
	if values == nil {
		values = append(values, root.Get("paths"))
	}
	var entries []Text
	for _, n := range values {
		if n.Is(jsondoc.String) {
			entries = append(entries, Text{n.Text, file.At(n.Start), n.End})
		}
	}
	return entries, nil
}

// restOfLine returns what follows a label on its line, before end, unless the value goes on below.
func restOfLine(file *schema.Text, end int, label string) (Text, bool) {
	before, rest, _ := strings.Cut(string(file.Text[:end]), label)
	line, below, _ := strings.Cut(rest, "\n")
	value := strings.TrimSpace(line)
	start := len(before) + len(label) + strings.Index(line, value)
	return Text{value, file.At(start), start + len(value)}, value != "" && strings.TrimLeft(below, " \t") == below
}

// readPatterns sets what a rule waits for.
func (f *File) readPatterns(file *schema.Text, front yamldoc.Frontmatter, base string) {
	if front.Body > maxFrontmatter && front.Mentions("paths") {
		f.Flaw = &Flaw{file.At(0), fmt.Sprintf("its frontmatter is larger than hookpkg's limit of %d KiB, so hookpkg does not read its paths", maxFrontmatter>>10), ""}
		return
	}
	entries, err := pathEntries(file, front)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		f.Flaw = &Flaw{syntax.Pos, "its frontmatter is not valid YAML, so its paths are ignored and it always loads", syntax.Message}
	}
	f.Patterns, f.base = newPatterns(entries), base
	if !front.Mentions("paths") {
		f.Flaw = foreignPatterns(front)
	}
}

// foreignPatterns returns the flaw of a rule that gives its patterns under another tool's key, or nil.
func foreignPatterns(front yamldoc.Frontmatter) *Flaw {
	for _, key := range []string{"globs", "applyTo"} {
		if !front.Mentions(key) {
			continue
		}
		root, _ := front.Parse(key) // the mistakes of YAML that Claude Code does not read do not matter
		n := root.Get(key)
		narrows := strings.Trim(n.Str()+strings.Join(n.Strings(), ""), "*/") != ""
		if always := root.Get("alwaysApply"); narrows && (always == nil || always.Text != "true") {
			return &Flaw{n.KeyPos(), fmt.Sprintf("Claude Code does not read %q, so this rule always loads", key), `call the key "paths"`}
		}
	}
	return nil
}

// patternList names a rule's patterns, and their base unless that is the start folder.
func (f *File) patternList(base string) string {
	texts := make([]string, len(f.Patterns))
	for i, p := range f.Patterns {
		texts[i] = p.Text.Text
	}
	if base != "." {
		return strings.Join(texts, ", ") + " in " + base + "/"
	}
	return strings.Join(texts, ", ")
}
