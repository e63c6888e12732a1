package report

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// findingAt returns a finding about the first occurrence of a word in a text.
func findingAt(path, text, word string) *lint.Diagnostic {
	start := strings.Index(text, word)
	return &lint.Diagnostic{
		Rule: lint.LookupRule("matcher-case"), Severity: lint.Error, Message: "wrong",
		Pos: textfile.Decode(path, []byte(text)).At(start), End: start + len(word),
	}
}

func printed(diagnostics ...*lint.Diagnostic) string {
	var out strings.Builder
	printer := ui.New(&out)
	printer.Width = 40
	Text{Out: printer, Name: filepath.Base}.Print(diagnostics)
	return out.String()
}

func TestCaret(t *testing.T) {
	long := strings.Repeat("x", 5000)
	for _, tt := range []struct{ text, line, caret string }{
		{"\t\ta:\tbash,\r\nb", "a: bash,", "   ^^^^"},
		{"日本語 bash", "日本語 bash", "       ^^^^"},
		{"e\u0301 bash", "e\u0301 bash", "  ^^^^"},
		{"\x1b[2J\xff bash", "\ufffd[2J\ufffd bash", "      ^^^^"},
		{long + " bash " + long, "...xxxx bash xxxxxxxxxxxxxxxxx...", "        ^^^^"},
		{long + " bash", "...xxxxxxxxxxxxxxxxxxxxxxxx bash", "                            ^^^^"},
	} {
		lines := strings.Split(printed(findingAt("f", tt.text, "bash")), "\n")
		if diff := cmp.Diff([]string{"   1 | " + tt.line, "     | " + tt.caret}, lines[1:3]); diff != "" {
			t.Errorf("%.40q:\n%s", tt.text, diff)
		}
	}
}

func TestExcerptKeepsToItsWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("a \t\r\n日\u0301\x1b"))).Draw(t, "text")
		file := &textfile.File{Text: []byte(text)}
		offset := len(string([]rune(text)[:rapid.IntRange(0, len([]rune(text))).Draw(t, "offset")]))
		width := rapid.IntRange(20, 30).Draw(t, "width")
		if e := excerptAt(file.At(offset), len(text), width); ui.Width(e.text) > width || e.indent+e.span > width {
			t.Fatalf("%+v", e)
		}
	})
}

func TestALineWithACredentialIsNotShown(t *testing.T) {
	const text = `{"token": "hunter2", "matcher": "bash"}`
	secret := findingAt("f", text, "hunter2")
	secret.Secret = true
	if out := printed(secret, findingAt("f", text, "bash")); strings.Contains(out, "hunter2") || strings.Count(out, "error:") != 2 {
		t.Errorf("printed:\n%s", out)
	}
}

func TestACredentialThatNoRuleReportsIsNotShown(t *testing.T) {
	const value = "k9Lw2xQ7vTp4"
	if out := printed(findingAt("f", `{"env": {"DB_PASSWORD": "`+value+`"} "model": 1}`, `"model"`)); strings.Contains(out, value) {
		t.Errorf("printed:\n%s", out)
	}
}

func TestGitHubEscapes(t *testing.T) {
	root := t.TempDir()
	d := findingAt(filepath.Join(root, "a,b: 100%\n.json"), "\n  bash", "bash")
	d.Severity, d.Message, d.Hint = lint.Note, "50%\n::error::forged ##[error]too", "\x1b[31m"
	want := `::notice file=a%2Cb%3A 100%25\n.json,line=2,col=3,title=matcher-case::50%25\n::error::forged ##\[error]too; \x1b[31m` + "\n"
	if got := string(GitHub([]*lint.Diagnostic{d}, root, false)); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestSARIF(t *testing.T) {
	root := t.TempDir()
	log, err := json.Marshal(SARIF([]*lint.Diagnostic{findingAt(filepath.Join(root, "my app", "#1.json"), "\n日 bash", "bash")}, root, "1.0.0"))
	if err != nil {
		t.Fatal(err)
	}
	doc, err := jsondoc.ParseStrict(textfile.Decode("log", log))
	if err != nil {
		t.Fatal(err)
	}
	run := doc.Find("runs", "0")
	result := run.Find("results", "0")
	if id := run.Find("tool", "driver", "rules", result.Get("ruleIndex").Text, "id").Str(); id != "matcher-case" {
		t.Errorf("ruleIndex leads to %q", id)
	}
	const want = `{"artifactLocation":{"uri":"my%20app/%231.json","uriBaseId":"SRCROOT"},"region":{"endColumn":7,"endLine":2,"startColumn":3,"startLine":2}}`
	if got := result.Find("locations", "0", "physicalLocation").Raw(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
