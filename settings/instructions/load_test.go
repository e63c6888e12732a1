package instructions

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
)

// loadProject loads a project that consists of these files, with all its subfolders.
func loadProject(t testing.TB, files map[string]string) (root string, loaded []*File) {
	t.Helper()
	root = filepath.Join(testenv.TempDir(t), "project")
	testenv.WriteFiles(t, root, files)
	config, err := settings.Load(settings.Paths{Start: root}, settings.Options{})
	if err != nil {
		t.Fatal(err)
	}
	folders, _ := Folders(root, 100)
	return root, Load(config, Options{Folders: folders})
}

func numbered(format string, n int) string {
	var text []byte
	for i := range n {
		text = fmt.Appendf(text, format, i)
	}
	return string(text)
}

func TestWhy(t *testing.T) {
	tests := []struct {
		name  string
		files map[string]string
		want  []string
	}{
		{
			"words that are no imports",
			map[string]string{"CLAUDE.md": "Ask @alice or a@b.md about @types/node, @/lib/x.ts, @Override and (@none.md).\n- `npm i @a/b.js`"},
			[]string{"CLAUDE.md start: "},
		},
		{
			"imports that lead nowhere",
			map[string]string{"CLAUDE.md": "@docs/a.md", "docs/a.md": "@gone.md, @docs/b.md @bb.md @./sub", "docs/b.md": "b", "docs/sub/x": ""},
			[]string{
				"CLAUDE.md start: ",
				"docs/a.md start: imported by CLAUDE.md",
				"docs/gone.md never: there is no such file",
				"docs/docs/b.md never: there is no such file; an import is relative to the file that contains it, so write @b.md",
				"docs/bb.md never: there is no such file; did you mean b.md?",
				"docs/sub never: it is a folder, and only files are imported",
			},
		},
		{
			"imports that are miswritten",
			map[string]string{"CLAUDE.md": `"See @a.md" or (@b.md), @"c.md", @한.md and @d.mdx`, "a.md": "a", "b.md": "b", "c.md": "c", "한.md": "e", "d.mdx": "d"},
			[]string{
				"CLAUDE.md start: ",
				`a.md never: Claude Code reads the "\"" after it as part of the name: put a space before it`,
				"b.md never: an import needs a space before its @, and this one follows '('",
				`c.md never: an import takes no quotes: write a space in a name as "\ "`,
				"한.md never: an import must start with an ASCII letter or digit: write ./ before the name",
				"d.mdx never: Claude Code does not import .mdx files",
			},
		},
		{
			"a fifth hop that a shorter way loads",
			map[string]string{"CLAUDE.md": "@1.md @5.md", "1.md": "@2.md", "2.md": "@3.md", "3.md": "@4.md", "4.md": "@5.md @6.md", "5.md": "5", "6.md": "6"},
			[]string{
				"CLAUDE.md start: ", "1.md start: imported by CLAUDE.md", "2.md start: imported by 1.md",
				"3.md start: imported by 2.md", "4.md start: imported by 3.md",
				"6.md never: it is 5 imports deep, and Claude Code follows only 4",
				"5.md start: imported by CLAUDE.md",
			},
		},
		{
			"files that wait",
			map[string]string{"a/CLAUDE.md": "a", "a/.claude/rules/r.md": "---\npaths: x, y/*.{c,h}\n---\nr", "node_modules/m/CLAUDE.md": "m"},
			[]string{"a/CLAUDE.md lazy: when Claude reads a file under a/", "a/.claude/rules/r.md lazy: when Claude reads x, y/*.{c,h} in a/"},
		},
		{
			"files that only look like instructions",
			map[string]string{".claude/CLAUDE.local.md": "a", ".claude/rules/r.mdc": "r", ".claude/rules/.gitkeep": "", "CLAUDE.md": "<!-- -->"},
			[]string{
				"CLAUDE.md never: it is empty, apart from frontmatter and comments",
				".claude/rules/r.mdc never: a rule's name must end in .md, in lower case",
				".claude/CLAUDE.local.md never: Claude Code does not read CLAUDE.local.md in this folder",
			},
		},
		{
			"files as people save them",
			map[string]string{
				"CLAUDE.md": "\ufeff@a.md\r\n", "a.md": "a",
				"CLAUDE.local.md": string(textfile.UTF16LE.Encode([]byte("@gone.md"))),
			},
			[]string{
				"CLAUDE.md start: ", "a.md start: imported by CLAUDE.md",
				"CLAUDE.local.md start: it is saved as UTF-16, which reaches Claude garbled",
			},
		},
		{
			"a long paragraph of unclosed links",
			map[string]string{"CLAUDE.md": strings.Repeat("[a](", 40_000) + " @a.md", "a.md": "a"},
			[]string{"CLAUDE.md start: ", "a.md start: imported by CLAUDE.md"},
		},
		{
			"a long paragraph keeps its code spans, and survives unclosed ones",
			map[string]string{"CLAUDE.md": strings.Repeat("`x @b.md` ", 1000) + strings.Repeat("\\`` ", 30_000) + "@a.md", "a.md": "a", "b.md": "b"},
			[]string{"CLAUDE.md start: ", "a.md start: imported by CLAUDE.md"},
		},
		{
			"a word too long for a path",
			map[string]string{"CLAUDE.md": "@" + strings.Repeat("a/", maxPath) + "a.md"},
			[]string{"CLAUDE.md start: "},
		},
		{
			"past the limit on markup",
			map[string]string{"CLAUDE.md": strings.Repeat("- @a.md\n", 400_000)},
			[]string{"CLAUDE.md start: it has more lines and markup characters than hookpkg's limit of 100000, so hookpkg does not follow its imports"},
		},
		{
			"past the limit on imports",
			map[string]string{"CLAUDE.md": numbered("@%d.md ", maxMentions+1)},
			[]string{"CLAUDE.md start: it has more words with an @ than hookpkg's limit of 2000, so hookpkg does not follow its imports"},
		},
		{
			"past the limit on frontmatter",
			map[string]string{".claude/rules/a.md": "---\npaths:\n" + numbered("- %d.ts\n", 10_000) + "---\na"},
			[]string{".claude/rules/a.md start: its frontmatter is larger than hookpkg's limit of 64 KiB, so hookpkg does not read its paths"},
		},
		{
			"past the limit on nesting, with tabs",
			map[string]string{"CLAUDE.md": strings.Repeat("-\t", 200) + "@a.md"},
			[]string{"CLAUDE.md start: it is nested more deeply than hookpkg's limit of 100 levels, so hookpkg does not follow its imports"},
		},
		{
			"past the limit on nesting",
			map[string]string{"CLAUDE.md": strings.Repeat("> - ", 200_000) + "@a.md"},
			[]string{"CLAUDE.md start: it is nested more deeply than hookpkg's limit of 100 levels, so hookpkg does not follow its imports"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			root, files := loadProject(t, tt.files)
			var got []string
			for _, f := range files {
				got = append(got, fmt.Sprintf("%s %s: %s", filepath.ToSlash(strings.TrimPrefix(f.Path, root)[1:]), f.Loads, f.Why))
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestNameInTheWrongCase(t *testing.T) {
	root, files := loadProject(t, map[string]string{"Claude.md": "a"})
	want := Never
	if _, err := os.Stat(filepath.Join(root, claudeFile)); err == nil {
		want = AtStart // this disk ignores case
	}
	if len(files) != 1 || files[0].Loads != want {
		t.Errorf("got %+v, want one file that loads %q", files, want)
	}
}

func TestUnmatched(t *testing.T) {
	_, files := loadProject(t, map[string]string{
		".claude/rules/r.md": "---\npaths:\n  - SRC/**/*.{go,ts}\n  - api\n  - ./src/**\n  - src/*.ts\n  - '!x'\n  - '[a'\n  - x.ts/\n---\nr",
		"src/api/x.ts":       "",
	})
	var got []string
	for _, p := range Unmatched(files)[files[0]] {
		got = append(got, fmt.Sprintf("%d %s", p.Pos.Line(), p.Text.Text))
	}
	if diff := cmp.Diff([]string{"5 ./src/**", "6 src/*.ts", "8 [a", "9 x.ts/"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestBracesPastTheLimitStayAsWritten(t *testing.T) {
	pattern := strings.Repeat("{a,b}", 64)
	if got := expandBraces(pattern, maxGlobs); len(got) != 1 || got[0] != pattern {
		t.Errorf("got %d patterns, want the one that is written", len(got))
	}
}

func TestFoldersStopsAtItsLimit(t *testing.T) {
	root, _ := loadProject(t, map[string]string{"a/CLAUDE.md": "a", "b/c/CLAUDE.md": "c"})
	if got, complete := Folders(root, 4); complete || len(got) != 1 || got[0] != filepath.Join(root, "a") {
		t.Errorf("got %q, %v; want a alone, and that there is more", got, complete)
	}
}

func TestSlug(t *testing.T) {
	if got, want := slug("/a_b/한.c 🚀9Z"), "-a-b---c---9Z"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParseBody(f *testing.F) {
	f.Add("<!-- a --> @b.md\n\n- `x @c\\ d.md#e`\n> **@f**\n")
	f.Fuzz(func(t *testing.T, text string) {
		b, err := parseBody(&textfile.File{Text: []byte(text)}, 0)
		if err != nil {
			return
		}
		for _, m := range b.mentions {
			if text[m.Pos.Offset:m.End] != m.Text.Text || m.path == "" {
				t.Fatalf("%q is placed at %q", m.Text.Text, text[m.Pos.Offset:m.End])
			}
		}
	})
}
