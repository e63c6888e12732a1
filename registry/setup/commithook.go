package setup

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
)

const lintCommand = "hookpkg lint --tracked ."

// A CommitHook is the way in which a repository runs checks before a commit.
type CommitHook struct {
	Manager  string // such as pre-commit or husky
	File     string // the path of the file that lists the checks
	Activate string // the command that turns it on in a clone

	add func(path string, old []byte) ([]byte, error)
}

// commitHooks lists the managers, each after the file or folder that shows that it is in use.
var commitHooks = []struct {
	marker string
	CommitHook
}{
	{".pre-commit-config.yaml", CommitHook{"pre-commit", "", "pre-commit install", addPreCommitEntry}},
	{"lefthook.yml", CommitHook{"lefthook", "", "lefthook install", addLefthookEntry}},
	{".lefthook.yml", CommitHook{"lefthook", "", "lefthook install", addLefthookEntry}},
	{"lefthook.yaml", CommitHook{"lefthook", "", "lefthook install", addLefthookEntry}},
	{".husky", CommitHook{"husky", "pre-commit", "npx husky", addScriptLine}},
	{".githooks", CommitHook{"git", "pre-commit", "git config core.hooksPath .githooks", addScriptLine}},
}

// CommitHook returns the manager that the repository uses, or else pre-commit.
func (p Project) CommitHook() CommitHook {
	root, chosen := cmp.Or(git.Root(p.dir), p.dir), commitHooks[0]
	for _, candidate := range commitHooks {
		if p.files.Exists(root, candidate.marker) {
			chosen = candidate
			break
		}
	}
	chosen.File = filepath.Join(root, chosen.marker, chosen.File)
	return chosen.CommitHook
}

// PreCommit reports whether the repository has a commit hook manager, and whether that already runs lint.
func (p Project) PreCommit() (used, runsLint bool) {
	hook := p.CommitHook()
	old, err := p.files.ReadFile(hook.File)
	changed, _ := hook.add(hook.File, old) // a file that cannot be edited does not run lint
	return err == nil || hook.Manager != commitHooks[0].Manager, err == nil && len(changed) == len(old) && len(old) > 0
}

func (c CommitHook) edit() registry.Edit {
	edit := fileEdit(c.File, c.add)
	edit.Executable = filepath.Ext(c.File) == ""
	return edit
}

// addScriptLine puts lint before a script's other commands, one of which may exit.
func addScriptLine(path string, old []byte) ([]byte, error) {
	f, at := textfile.Decode(path, old), 0
	text := string(f.Text)
	if strings.Contains(text, "hookpkg lint") {
		return old, nil
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") && !strings.Contains(first, "sh") {
		return nil, fmt.Errorf("%w: %s is not a shell script; make it run '%s'", settings.ErrRefused, path, lintCommand)
	}
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "#") && !strings.Contains(line, "husky.sh") {
			break
		}
		at += len(line)
	}
	line := lintCommand + " || exit\n"
	switch {
	case text == "":
		return []byte("#!/bin/sh\n" + line), nil
	case at == len(text):
		return appendLines(f, line)
	}
	return f.Apply(textfile.Edit{Start: at, End: at, Text: withLineEnds(f, line)})
}

func addLefthookEntry(path string, old []byte) ([]byte, error) {
	f := textfile.Decode(path, old)
	root, err := yamldoc.Parse(f)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", settings.ErrRefused, err)
	}
	if strings.Contains(jsondoc.Compact(root.Get("pre-commit").Value()), "hookpkg lint") {
		return old, nil
	}
	entry := "hookpkg-lint:\n  run: " + lintCommand + "\n"
	parent := root.Find("pre-commit", "commands")
	if parent == nil {
		parent, entry = root.Get("pre-commit"), "commands:\n"+indent(entry, "  ")
	}
	if parent == nil {
		return appendLines(f, "pre-commit:\n"+indent(entry, "  "))
	}
	if members := parent.Members(); len(members) > 0 && members[0].KeyPos().Line() > parent.KeyPos().Line() {
		at := f.LineStart(parent.KeyPos().Line() + 1)
		margin := strings.Repeat(" ", members[0].KeyPos().Column()-1)
		return f.Apply(textfile.Edit{Start: at, End: at, Text: withLineEnds(f, indent(entry, margin))})
	}
	return nil, fmt.Errorf("%w: pre-commit in %s is not written with one key on each line; add '%s' by hand", settings.ErrRefused, path, lintCommand)
}
