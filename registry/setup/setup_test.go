package setup

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/settings"
)

func TestFormatters(t *testing.T) {
	dir := t.TempDir()
	files := map[string]vfs.File{"go.mod": {}, "web/.prettierrc.json": {}, ".cache/Cargo.toml": {}, "a/b/pubspec.yaml": {}}
	empty, project := Project{dir: dir}, Project{dir: dir, files: vfs.FS{}.Mount(dir, files)}
	if got, want := project.Formatters(), []string{"prettier", "gofmt"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Contains(project.Recommended(), "auto-format") || slices.Contains(empty.Recommended(), "auto-format") {
		t.Error("auto-format must be recommended only for the project that has a formatter")
	}
}

func TestAddIgnoreLine(t *testing.T) {
	for old, want := range map[string]string{
		"":                        IgnoreLine + "\n",
		"dist":                    "dist\n" + IgnoreLine + "\n",
		"\ufeffdist\r\n":          "\ufeffdist\r\n" + IgnoreLine + "\r\n",
		"**/" + IgnoreLine + "\n": "**/" + IgnoreLine + "\n",
		"# " + IgnoreLine + "\n":  "# " + IgnoreLine + "\n" + IgnoreLine + "\n",
	} {
		if got, err := addIgnoreLine(".gitignore", []byte(old)); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", old, got, err, want)
		}
	}
}

func TestAddPreCommitEntry(t *testing.T) {
	const other = "- repo: meta\n  hooks: [{id: identity}]\n"
	entry := indent(preCommitEntry, "  ")
	crlf := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	for old, want := range map[string]string{
		"":                                     "repos:\n" + entry,
		"fail_fast: true":                      "fail_fast: true\nrepos:\n" + entry,
		"repos: [] # none\n":                   "repos: # none\n" + entry,
		"repos:\n" + other + "ci: {}\n":        "repos:\n" + preCommitEntry + other + "ci: {}\n",
		"repos:\n\n# a\n" + indent(other, " "): "repos:\n" + indent(preCommitEntry, " ") + "\n# a\n" + indent(other, " "),
		crlf("repos: # all\n" + other):         crlf("repos: # all\n" + preCommitEntry + other),
		"repos:\n" + entry:                     "repos:\n" + entry,
	} {
		if got, err := addPreCommitEntry("c.yaml", []byte(old)); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", old, got, err, want)
		}
	}
	for _, old := range []string{"repos: [{repo: meta}]\n", "repos: [\n", "- a\n"} {
		if _, err := addPreCommitEntry("c.yaml", []byte(old)); !errors.Is(err, settings.ErrRefused) || !strings.Contains(err.Error(), "c.yaml") {
			t.Errorf("%q: got %v, want a refusal that names the file", old, err)
		}
	}
}
