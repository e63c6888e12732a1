package hook_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// invalidCalls fail the tool's own check of its input, which hookpkg does not make.
var invalidCalls = map[string][]int{
	"cases/match/matcher-tool-events": {3, 4},
	"cases/match/matcher-aliases":     {5},
}

// An exception leaves some of a case's observations out of the comparison: the
// names of events that fired, or "failed", "turns", "saw" or "all".
type exception struct{ skip, reason string }

const (
	wholeSession = "which of these events occur, and how often, depends on more of Claude Code than the test plays"
	toolResult   = "the model saw a tool's result, and no tool is performed"
	permissions  = "permission rules and modes decide after the hooks"
	needsServer  = "it needs an MCP server; TestReplies covers how the tool's text is read"
)

var exceptions = map[string]exception{
	"cases/outcome/every-event":         {"ConfigChange FileChanged InstructionsLoaded WorktreeRemove Notification PermissionRequest saw", wholeSession},
	"cases/outcome/types-http":          {"ConfigChange FileChanged InstructionsLoaded WorktreeRemove Notification PermissionRequest PostToolUse PostToolUseFailure failed saw", wholeSession},
	"cases/outcome/types-prompt":        {"saw", toolResult},
	"cases/outcome/types-agent":         {"saw", toolResult},
	"cases/outcome/elicitation-answer":  {"saw", toolResult},
	"cases/outcome/elicitation-exit-2":  {"saw", toolResult},
	"cases/outcome/env-file":            {"saw", toolResult},
	"cases/outcome/post-updated-output": {"saw", toolResult},

	"cases/outcome/pre-allow-vs-ask-rule":       {"PermissionRequest", permissions},
	"cases/outcome/pre-allow-vs-deny-rule":      {"PostToolUse failed", permissions},
	"cases/outcome/permission-denied-auto-mode": {"all", permissions},

	"cases/outcome/types-mcp-tool": {"all", needsServer},
	"cases/outcome/mcp-tool-hook":  {"all", needsServer},

	"cases/outcome/notification-permission-prompt":     {"all", "it shows when the event fires, after a wait of seconds"},
	"cases/outcome/verdict-no-pre-agent":               {"PostToolUse", "it fired for the agent hook's own tool call"},
	"cases/load/managed-block-permission-skips-others": {"failed", "the recorded user allowed the call before the hook had answered"},
}

// absent takes out of env-variables what only a live client has, and what the recorder added.
var absent = strings.NewReplacer(
	" CLAUDE_CODE_MESSAGING_SOCKET CLAUDE_CODE_MESSAGING_TOKEN", "", " CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "",
)

// TestReplay runs the hooks of each recording, and holds what follows against what Claude Code did.
func TestReplay(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(answerHTTP))
	t.Cleanup(server.Close)
	var cases []*recording.Case
	for _, glob := range []string{
		"match/*", "outcome/*", "load/dedupe-*", "load/managed-block-*", "load/merge-env*", "load/http-allowlist*",
		"plugin/duplicate-*", "plugin/variables-*", "plugin/splice-*", "plugin/frontmatter-agent-*",
	} {
		cases = append(cases, recording.Load(t, "cases/"+glob)...)
	}
	for name := range exceptions {
		if !slices.ContainsFunc(cases, func(c *recording.Case) bool { return c.Name == name }) {
			t.Errorf("the exception %s names no case", name)
		}
	}
	for _, c := range cases {
		skip := strings.Fields(exceptions[c.Name].skip)
		if len(skip) > 0 {
			t.Logf("%s: without %s, since %s", c.Name, skip, exceptions[c.Name].reason)
		}
		if slices.Contains(skip, "all") {
			continue
		}
		if !strings.HasPrefix(c.Name, "cases/outcome/") {
			skip = append(skip, "saw", "turns")
		}
		if strings.HasPrefix(c.Name, "cases/match/") {
			skip = append(skip, "failed") // their calls are arbitrary, and many fail by themselves
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			prepare(t, c, server.Listener.Addr().String())
			w := c.Lay(t)
			if diff := cmp.Diff(digest(w.Observed, skip), digest(play(t, w), skip), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%s\n(-client +hookpkg):\n%s", c.About, diff)
			}
		})
	}
}

// prepare points a case's http hooks at the test's server, and skips it without the programs that it names.
func prepare(t *testing.T, c *recording.Case, server string) {
	for name, content := range c.Files {
		for _, program := range []string{"python3", "node", "bash"} {
			if bytes.Contains(content, []byte(program+" ")) || bytes.Contains(content, []byte("env "+program)) {
				testenv.Need(t, program)
			}
		}
		c.Files[name] = []byte(strings.NewReplacer("127.0.0.1:8787", server, "127.0.0.1:8788", server, "./server.py >", "true >").Replace(string(content)))
	}
}

// answerHTTP serves /hook/NAME, and the /STATUS/BODY of http-answers.
func answerHTTP(w http.ResponseWriter, r *http.Request) {
	status, body, _ := strings.Cut(r.URL.Path[1:], "/")
	if code, err := strconv.Atoi(status); err == nil {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, map[string]string{
			"block": `{"decision":"block","reason":"SAY_` + status + `"}`, "text": "hello", "say": "SAY_text",
		}[body])
	}
}

// digest lists observations in a fixed order, less those to skip.
func digest(seen recording.Observed, skip []string) (lines []string) {
	add := func(kind string, value any) {
		if !slices.Contains(skip, kind) {
			lines = append(lines, fmt.Sprint(kind, " ", value))
		}
	}
	for _, fired := range seen.Fired {
		if fired.Call != nil {
			fired.Name += fmt.Sprint(" for call ", *fired.Call)
		}
		add(fired.Event, absent.Replace(fired.Name))
	}
	add("failed", seen.FailedCalls)
	add("turns", seen.Turns)
	add("saw", slices.Compact(slices.Sorted(slices.Values(seen.ModelSaw))))
	add("judged", slices.Compact(slices.Sorted(slices.Values(seen.Judged))))
	slices.Sort(lines)
	return lines
}
