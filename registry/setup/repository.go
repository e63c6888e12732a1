package setup

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// IgnoreLine is the line of .gitignore that keeps each person's local settings out of git.
const IgnoreLine = schema.ClaudeDir + "/" + schema.LocalSettingsFile

// InRepository reports whether the project is in a git repository.
func (p Project) InRepository() bool { return git.Root(p.dir) != "" }

// IgnoresLocalSettings reports whether git is known to ignore the local settings file.
func (p Project) IgnoresLocalSettings(ctx context.Context) bool {
	local := filepath.Join(p.dir, IgnoreLine)
	ignored, _ := git.Excluded(ctx, git.Root(p.dir), []string{local})
	return ignored[local]
}

// addIgnoreLine adds IgnoreLine to a .gitignore, which may be empty.
func addIgnoreLine(path string, old []byte) ([]byte, error) {
	f := textfile.Decode(path, old)
	for line := range strings.Lines(string(f.Text)) {
		if strings.TrimLeft(strings.TrimSpace(line), "*/") == IgnoreLine {
			return old, nil
		}
	}
	return appendLines(f, IgnoreLine+"\n")
}

// preCommitEntry calls the installed hookpkg. It always runs, since a commit
// that only deletes a script also breaks a hook.
const preCommitEntry = `- repo: local
  hooks:
    - id: hookpkg-lint
      name: hookpkg lint
      entry: hookpkg lint --tracked .
      language: system
      pass_filenames: false
      always_run: true
`

// hasPreCommitEntry reports whether a .pre-commit-config.yaml runs lint already.
func hasPreCommitEntry(path string, raw []byte) bool {
	root, _ := yamldoc.Parse(textfile.Decode(path, raw))
	for _, repo := range root.Get("repos").Items() {
		for _, hook := range repo.Get("hooks").Items() {
			if strings.HasPrefix(hook.Get("id").Str(), "hookpkg-lint") || strings.Contains(hook.Get("entry").Str(), "hookpkg lint") {
				return true
			}
		}
	}
	return false
}

// addPreCommitEntry makes a .pre-commit-config.yaml, which may be empty, run lint.
func addPreCommitEntry(path string, old []byte) ([]byte, error) {
	if hasPreCommitEntry(path, old) {
		return old, nil
	}
	f := textfile.Decode(path, old)
	root, err := yamldoc.Parse(f)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", settings.ErrRefused, err)
	}
	changed, err := insertEntry(f, root)
	if err == nil && !hasPreCommitEntry(path, changed) {
		err = fmt.Errorf("%w: \"repos\" in %s is not a list with one item on each line; add the entry for 'hookpkg lint' by hand", settings.ErrRefused, path)
	}
	return changed, err
}

// insertEntry puts the entry first among the repos, where its place does not depend on how the others end.
func insertEntry(f *textfile.File, root *jsondoc.Node) ([]byte, error) {
	if root.Get("repos") == nil {
		return appendLines(f, "repos:\n"+indent(preCommitEntry, "  "))
	}
	// The groups are an empty list, the rest of the line, and the indentation of the first item.
	at := regexp.MustCompile(`(?m)^repos:([ \t]*\[\])?([ \t]*(?:#.*?)?)\r?$(?:\n(?:[ \t]*(?:#.*)?\r?\n)*( *)-)?`).FindSubmatchIndex(f.Text)
	if at == nil {
		return f.Apply()
	}
	margin := "  "
	if at[6] >= 0 {
		margin = string(f.Text[at[6]:at[7]])
	}
	text := "repos:" + string(f.Text[at[4]:at[5]]) + "\n" + strings.TrimSuffix(indent(preCommitEntry, margin), "\n")
	return f.Apply(textfile.Edit{Start: at[0], End: at[5], Text: withLineEnds(f, text)})
}

func indent(lines, margin string) string {
	var b strings.Builder
	for line := range strings.Lines(lines) {
		b.WriteString(margin + line)
	}
	return b.String()
}

func appendLines(f *textfile.File, lines string) ([]byte, error) {
	end := len(f.Text)
	if end > 0 && f.Text[end-1] != '\n' {
		lines = "\n" + lines
	}
	return f.Apply(textfile.Edit{Start: end, End: end, Text: withLineEnds(f, lines)})
}

// withLineEnds converts text to the line endings of a file.
func withLineEnds(f *textfile.File, text string) string {
	if bytes.Contains(f.Text, []byte("\r\n")) {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
