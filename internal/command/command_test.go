package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/schema"
)

// inMemory returns a folder that exists only in an FS. A file that starts with "#!" is executable.
func inMemory(t *testing.T, contents map[string]string) (files vfs.FS, root string) {
	t.Helper()
	mounted := map[string]vfs.File{}
	for name, content := range contents {
		file := vfs.File{Mode: 0o644, Data: []byte(content)}
		if strings.HasPrefix(content, "#!") {
			file.Mode = 0o755
		}
		mounted[name] = file
	}
	root = filepath.Join(testenv.TempDir(t), "my project")
	return vfs.FS{}.Mount(root, mounted), root
}

// handler parses a command handler from the JSON of its fields.
func handler(t *testing.T, fields string) *schema.Handler {
	t.Helper()
	text := `{"hooks": {"Stop": [{"hooks": [{"type": "command", ` + fields + `}]}]}}`
	handlers := schema.HooksFormat.Parse(textfile.Decode("hooks.json", []byte(text))).Handlers
	if len(handlers) != 1 {
		t.Fatalf("%s holds %d handlers", text, len(handlers))
	}
	return handlers[0]
}

// line returns the field for a command line in which @ stands for the project.
func line(command string) string {
	return `"command": ` + jsondoc.Compact(strings.ReplaceAll(command, "@", `"$CLAUDE_PROJECT_DIR"`))
}

func TestScriptsThatAHandlerStarts(t *testing.T) {
	files, root := inMemory(t, map[string]string{
		"a.sh":     "#!/bin/sh\n. \"${0%/*}/lib.sh\"\nflock lock python3 \"$(dirname \"$0\")/gone.py\"\n",
		"lib.sh":   "true\n",
		"loop.sh":  "#!/bin/sh\n\"$0\"\n",
		"b.js":     "",
		"launcher": "#!/bin/sh\n",
	})
	for _, tt := range []struct {
		fields   string
		launched bool
		want     string // a missing file ends in ?
	}{
		{fields: line("@/a.sh"), want: "a.sh lib.sh gone.py?"},
		{fields: line("timeout 5 node b"), want: "b.js"},
		{fields: line("@/loop.sh"), want: "loop.sh loop.sh"},
		{fields: line(`"$UNKNOWN"/a.sh`)},
		{fields: line("if @/a.sh")},
		{fields: line("@/a.sh") + `, "shell": "powershell"`},
		{fields: line("@/launcher 'node @/b.js'"), want: "launcher"},
		{fields: line("@/launcher 'node @/b.js'"), launched: true, want: "launcher b.js"},
		{fields: `"command": "node", "args": ["${CLAUDE_PROJECT_DIR}/b.js"]`, want: "b.js"},
		{fields: `"command": "node", "args": ["$CLAUDE_PROJECT_DIR/b.js"]`, want: "b.js?"},
		{fields: `"command": "node", "args": ["${user_config.dir}/b.js"]`},
	} {
		var got []string
		for _, step := range NewResolver(files).Resolve(handler(t, tt.fields), Site{Project: root, Launched: tt.launched}).Steps {
			if step.File.Exists() {
				got = append(got, filepath.Base(step.File.Path))
			} else if step.File != nil {
				got = append(got, filepath.Base(step.File.Path)+"?")
			}
		}
		if strings.Join(got, " ") != tt.want {
			t.Errorf("%s: got %q, want %q", tt.fields, got, tt.want)
		}
	}
}

func TestPrograms(t *testing.T) {
	files, root := inMemory(t, map[string]string{
		"a.sh": "#!/usr/bin/env bash\nfrom_library\njq .\ncommand -v rg && rg a\n",
		"a.py": "#!/usr/bin/env -S uv run python\n",
		"b.py": "#!python3\n",
	})
	for command, want := range map[string]string{
		"cd @ && ruff check | tee log":         "ruff tee",
		"command -v ruff && ruff":              "",
		"flock lock npx prettier":              "flock npx",
		"@/a.sh":                               "/usr/bin/env bash jq",
		"sh @/a.sh":                            "jq sh",
		"@/a.py":                               "/usr/bin/env uv",
		"@/b.py; @/gone.sh; $TOOL; f() { :; }": "",
	} {
		got := NewResolver(files).Resolve(handler(t, line(command)), Site{Project: root}).Programs()
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestLookPathOnDiskAndInMemory(t *testing.T) {
	contents := map[string]string{"a/tool": "plain", "a/plain": "plain", "a/folder/x": "", "b/tool": "#!/bin/sh\n"}
	memory, memoryRoot := inMemory(t, contents)
	diskRoot := testenv.TempDir(t)
	testenv.WriteFiles(t, diskRoot, contents)

	for root, files := range map[string]vfs.FS{memoryRoot: memory, diskRoot: {}} {
		searchPath := filepath.Join(root, "a") + string(filepath.ListSeparator) + "b"
		for _, tt := range []struct {
			program, dir, path string
			err                error
		}{
			{"tool", root, "b/tool", nil},
			{"tool", "", "a/tool", ErrNotExecutable},
			{"plain", root, "a/plain", ErrNotExecutable},
			{"folder", root, "", exec.ErrNotFound},
			{"sh", root, "", exec.ErrNotFound},
			{"b/tool", root, "b/tool", nil},
			{"./tool", root, "", exec.ErrNotFound},
			{filepath.Join(root, "b", "tool"), "", "b/tool", nil},
		} {
			path, err := LookPath(files, searchPath, tt.dir, tt.program)
			if refused, ok := errors.AsType[*fs.PathError](err); ok {
				path = refused.Path
			}
			if got := strings.TrimPrefix(path, root+"/"); got != tt.path || !errors.Is(err, tt.err) {
				t.Errorf("%s in %q: got %q, %v; want %q, %v", tt.program, tt.dir, got, err, tt.path, tt.err)
			}
		}
	}
}

func TestASourceKnowsHowItIsConnected(t *testing.T) {
	files, root := inMemory(t, map[string]string{"a.sh": "#!/bin/sh\npython3 -c 'print(1)'\n"})
	for command, want := range map[string]string{
		"@/a.sh":             fmt.Sprint(shell.Returned, shell.Stdout, true),
		"@/a.sh >&2 || true": fmt.Sprint(shell.Dropped, shell.Stderr, true),
		"@/a.sh </dev/null":  fmt.Sprint(shell.Returned, shell.Stdout, false),
	} {
		sources := NewResolver(files).Resolve(handler(t, line(command)), Site{Project: root}).Sources
		last := sources[len(sources)-1]
		if got := fmt.Sprint(last.Status, last.Stdout, last.GetsInput); last.Language != shell.Python || got != want {
			t.Errorf("%s: the %s source has %s, want python with %s", command, last.Language, got, want)
		}
	}
}

func TestAnEditPassesThroughJSONEscapes(t *testing.T) {
	h := handler(t, `"command": "A=\"\u00e9\ud83d\ude00\" node .\/a.js x"`)
	step := NewResolver(vfs.FS{}).Resolve(h, Site{}).Steps[0]
	got, err := step.Text.File.Apply(step.Text.Replace(step.Script.Start, step.Script.End, `"b.js"`)...)
	if want := `"A=\"\u00e9\ud83d\ude00\" node \"b.js\" x"`; err != nil || !strings.Contains(string(got), want) {
		t.Errorf("got %s, %v; want it to hold %s", got, err, want)
	}
}

func TestAScriptPastTheLimitKeepsItsFirstLine(t *testing.T) {
	files, root := inMemory(t, map[string]string{"a": "#!/bin/sh\n" + strings.Repeat("#", textfile.MaxSize)})
	c := NewResolver(files).Resolve(handler(t, line("@/a")), Site{Project: root})
	if file := c.Steps[0].File; file.Text != nil || !slices.Equal(file.Interpreters(), []string{"/bin/sh"}) {
		t.Errorf("got the interpreters %q, want /bin/sh without the text", file.Interpreters())
	}
	if err := c.Sources[1].Err; !errors.Is(err, script.ErrTooLarge) {
		t.Errorf("got %v, want %v", err, script.ErrTooLarge)
	}
}

func TestLanguageOf(t *testing.T) {
	for _, tt := range []struct {
		name, content string
		want          shell.Language
	}{
		{"a.sh", "#!/usr/bin/env python3\r\n", shell.Python},
		{"a.py", "#!/usr/bin/env -S uv run --script\n", shell.Python},
		{"a.sh", "#!/usr/bin/env fish\n", ""},
		{"a.ts", "", shell.JavaScript},
		{"a.txt", "", ""},
	} {
		if got := LanguageOf(tt.name, []byte(tt.content)); got != tt.want {
			t.Errorf("%s with %q: got %q, want %q", tt.name, tt.content, got, tt.want)
		}
	}
}
