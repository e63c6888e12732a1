package lsp

import (
	"context"
	"encoding/json"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
)

// An editor is a client of a server for a scratch project.
type editor struct {
	testing.TB
	*jsonrpc2.Conn
	root      string
	published map[string]string // the last diagnostics of each URI, as JSON
}

func newEditor(t testing.TB, files map[string]string) *editor {
	e := &editor{TB: t, root: filepath.Join(testenv.TempDir(t), "my app"), published: map[string]string{}}
	testenv.WriteFiles(t, e.root, files)
	ours, theirs := net.Pipe()
	ctx := t.Context()
	go func() { _ = (&Server{Paths: settings.Paths{Start: e.root}}).Serve(ctx, theirs, theirs) }()
	e.Conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, r *jsonrpc2.Request) (any, error) {
			var p struct{ URI string }
			err := json.Unmarshal(*r.Params, &p)
			e.published[p.URI] = string(*r.Params)
			return nil, err
		}))
	t.Cleanup(func() { _ = e.Close() })
	return e
}

// ask gives a file this unsaved text, in which § is the cursor, and returns the answer to a request there.
func (e *editor) ask(method, name, text string) string {
	e.Helper()
	before, after, _ := strings.Cut(text, "§")
	uri, at := uriOf(filepath.Join(e.root, name)), positionOf(textfile.Decode("", []byte(before)), len(before))
	var answer json.RawMessage
	// Sent as a request, the edit would report a panic, which a notification hides.
	err := e.Call(e.Context(), "textDocument/didOpen", object{"textDocument": object{"uri": uri, "text": before + after}}, nil)
	if err == nil {
		err = e.Call(e.Context(), "textDocument/"+method, object{"textDocument": object{"uri": uri}, "position": at, "range": span{at, at}}, &answer)
	}
	if err != nil {
		e.Fatalf("%s in %q: %v", method, text, err)
	}
	return string(answer)
}

const (
	settingsFile = ".claude/settings.json"
	guarded      = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/g.sh"}]}]}}`
)

func TestAnswers(t *testing.T) {
	e := newEditor(t, map[string]string{"g.sh": "exit 0\n"})
	for _, c := range []struct{ method, file, text, want, not string }{
		{"completion", settingsFile, `{"hooks": {"Pre§`, `"label":"PreToolUse"`, `"model"`},
		{"completion", settingsFile, `{perm§}`, `"newText":"\"permissions\""`, ""},
		{"completion", settingsFile, `{"hooks": {"PreToolUse": [{"matcher": "Edit|Wr§"`, `"character":44},"end":{"line":0,"character":46}},"newText":"Write"`, ""},
		{"completion", settingsFile, `{"hooks": {"SessionStart": [{"matcher": "§`, `"label":"compact"`, `"Bash"`},
		{"completion", settingsFile, `{"hooks": {"Stop": [{"hooks": [{"type": "http", "§`, `"label":"url"`, `"args"`},
		{"completion", settingsFile, `{"permissions": {"deny": ["Bash(a)", "§`, `"label":"WebFetch"`, ""},
		{"completion", settingsFile, `{"permissions": {"defaultMode": §`, `"newText":"\"plan\""`, ""},
		{"completion", "hooks/hooks.json", `{"hooks": {"§`, `"label":"Stop"`, ""},
		{"completion", ".claude-plugin/plugin.json", `{"user§`, `"label":"userConfig"`, ""},
		{"completion", "a.hooktest.yaml", "- name: a\n  exp§", `"label":"expect"`, ""},
		{"completion", "a.hooktest.yaml", "- {call: Bash(a), expect: §}", `"label":"deny"`, ""},
		{"completion", "g.sh", "# hookpkg:ignore guard§", `"label":"guard-exits-1"`, ""},
		{"hover", settingsFile, `{"hooks": {"St§op": []}}`, "Exit 2 makes Claude continue", ""},
		{"hover", settingsFile, `{"hooks": {"PreToolUse": [{"matcher": "Ed§it.*"}]}}`, "matches Edit, NotebookEdit", ""},
		{"hover", settingsFile, strings.Replace(guarded, "Bash", "ba§sh", 1), "case-sensitive", ""},
		{"definition", settingsFile, strings.Replace(guarded, "g.sh", "g§.sh", 1), "my%20app/g.sh", ""},
		// An emoji is two UTF-16 units and four bytes.
		{"codeAction", settingsFile, `{"env": {"A": "😀"}, "hooks": {"sto§p": [{"hooks": [{"type": "command", "command": "true"}]}]}}`,
			`"start":{"line":0,"character":31},"end":{"line":0,"character":37}},"newText":"\"Stop\""`, ""},
	} {
		if got := e.ask(c.method, c.file, c.text); !strings.Contains(got, c.want) || c.not != "" && strings.Contains(got, c.not) {
			t.Errorf("%s in %s: want %s and not %s in:\n%.600s", c.method, c.text, c.want, c.not, got)
		}
	}
}

func TestFindingsFollowUnsavedBuffers(t *testing.T) {
	e := newEditor(t, map[string]string{"g.sh": "exit 0\n", settingsFile: "{}"})
	want := func(name, part string) {
		t.Helper()
		if got := e.published[uriOf(filepath.Join(e.root, name))]; !strings.Contains(got, part) {
			t.Errorf("%s: want %s in %s", name, part, got)
		}
	}
	e.ask("hover", "g.sh", "echo Refused >&2\nexit 1\n")
	want("g.sh", `"diagnostics":[]`)
	e.ask("hover", settingsFile, guarded)
	want("g.sh", "guard-exits-1")
	e.ask("hover", "a.hooktest.yaml", "- name: a\n  call: Bash(a)\n  expekt: deny\n")
	want("a.hooktest.yaml", "expekt")
	e.ask("hover", "composer.json", `{"name": 1}`)
	want("composer.json", `"diagnostics":[]`)
}

func FuzzHalfTypedFiles(f *testing.F) {
	for i := range len(guarded) {
		f.Add(guarded[:i] + "§")
	}
	f.Add("- name: a\n  steps:\n    - {call: \"§\\")
	e := newEditor(f, nil)
	f.Fuzz(func(t *testing.T, text string) {
		e.TB = t
		for _, name := range []string{settingsFile, "a.hooktest.yaml"} {
			for method := range questions {
				e.ask(strings.TrimPrefix(method, "textDocument/"), name, strings.ToValidUTF8(text, ""))
			}
		}
	})
}
