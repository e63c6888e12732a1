package transcript_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/transcript"
)

// conversation has the lines that Claude Code writes for a call whose guard crashes.
func conversation(day int, version string) string {
	common := fmt.Sprintf(`"timestamp":"2026-03-%02dT10:00:00.000Z","cwd":"/app","sessionId":"s","version":%q}`+"\n", day, version)
	return strings.ReplaceAll(`{"message":{"role":"assistant","content":[{"type":"tool_use","id":"toolu_N","name":"Bash","input":{"command":"deploy --token=ghp_`+
		`Zq8Lw2xQ7vTp4Kd9Rm3Nb6Hs1Jf5Gc0YaEu2"}}]},"type":"assistant",`+common+
		`{"attachment":{"type":"hook_non_blocking_error","hookName":"PreToolUse:Bash","toolUseID":"toolu_N","hookEvent":"PreToolUse",`+
		`"stderr":"Failed with non-blocking status code: boom","stdout":"","exitCode":1,"command":"./guard","durationMs":4},"type":"attachment",`+common+
		`{"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_N","type":"tool_result","content":"done","is_error":false}]},`+
		`"permissionDecision":{"decision":"accept","source":"user_temporary"},`+common, "toolu_N", fmt.Sprint("toolu_", day))
}

func queryOf(t testing.TB, text string) transcript.Query {
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{"config/projects/-app/s.jsonl": text})
	config, err := settings.Load(settings.Paths{Start: filepath.Join(root, "app"), Config: filepath.Join(root, "config")}, settings.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return transcript.Query{Config: config, AllProjects: true}
}

func TestDamagedLinesAreSkippedAndCounted(t *testing.T) {
	whole := conversation(2, "2.1.358") + conversation(9, "9.0.0")
	for name, c := range map[string]struct {
		text    string
		skipped int
	}{
		"whole":        {whole, 0},
		"CRLF":         {strings.ReplaceAll(whole, "\n", "\r\n"), 0},
		"cut off":      {whole + `{"attachment":{"type":"hook_non_blo`, 1},
		"unknown":      {whole + strings.Replace(conversation(10, "2.1.358"), "non_blocking_error", "of_the_future", 1), 1},
		"long results": {strings.ReplaceAll(whole, "done", strings.Repeat(`\"permissionDecision\":{\"source\":\"hook\"}`, 99)), 0},
	} {
		records, coverage, err := transcript.Hooks(t.Context(), queryOf(t, c.text))
		if err != nil || len(records) != 1 {
			t.Fatalf("%s: %v, %+v", name, err, records)
		}
		if r := records[0]; r.Failures != 2 || r.Unguarded != 2 || !strings.Contains(r.LastError, "boom") {
			t.Errorf("%s: %+v", name, r)
		}
		if coverage.SkippedLines != c.skipped || coverage.NewerVersion != "9.0.0" {
			t.Errorf("%s: %+v", name, coverage)
		}
	}
}

func TestCallsSinceATimeBecomeTestsWithoutCredentials(t *testing.T) {
	q := queryOf(t, conversation(2, "2.1.358")+conversation(9, "2.1.358"))
	q.Since = time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)
	calls, _, err := transcript.Calls(t.Context(), q, q.Covers)
	if err != nil || len(calls) != 1 || calls[0].ID != "toolu_9" || calls[0].Outcome != transcript.Approved {
		t.Fatalf("%v, %+v", err, calls)
	}
	if text, masked := calls[0].AsTest(q.Config.Paths); !masked || strings.Contains(text, "Zq8Lw2xQ7vTp") {
		t.Errorf("the test is:\n%s", text)
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add(conversation(2, "2.1.358"))
	f.Fuzz(func(t *testing.T, text string) {
		q := queryOf(t, text)
		_, _, hooksErr := transcript.Hooks(t.Context(), q)
		if _, _, err := transcript.Calls(t.Context(), q, q.Covers); err != nil || hooksErr != nil {
			t.Errorf("a line must be skipped, not fail: %v, %v", err, hooksErr)
		}
	})
}
