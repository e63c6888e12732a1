package hook_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/settings/hook"
)

func command(line string, more ...string) string {
	return `{"type": "command", "command": ` + strings.Join(append([]string{jsondoc.Compact(line)}, more...), ", ") + `}`
}

func printing(answer string) string { return command("printf %s '" + answer + "'") }

func TestWhyAnAnswerIsIgnored(t *testing.T) {
	const pre = `"hookSpecificOutput": {"hookEventName": "PreToolUse", `
	tests := []struct{ event, handler, want string }{
		{"PreToolUse", command("exit 1"), "only exit 2 blocks"},
		{"PreToolUse", printing(`{"permissionDecision": "deny"}`), "it belongs inside hookSpecificOutput"},
		{"PreToolUse", printing(`{` + pre + `"permission_decision": "deny"}}`), "spelled permissionDecision"},
		{"PreToolUse", printing(`{"decision": "deny"}`), `decision is "deny", not one of approve, block`},
		{"PreToolUse", printing(`{"decision": "block", "reason": null}`), "reason is null, not a string"},
		{"PreToolUse", printing(`{"hookSpecificOutput": {}}`), "is missing hookEventName"},
		{"PreToolUse", printing(`{"decision": "block",}`), "it is not JSON"},
		{"PreToolUse", printing(`hello {"decision": "block"}`), "one object and nothing else"},
		{"PreToolUse", command(`echo '{"decision": "block"}' >&2`), "not standard error"},
		{"PreToolUse", command("exit 2", `"async": true`), "cannot decide anything"},
		{"PreToolUse", command("exit 2 # ${CLAUDE_PLUGIN_ROOT}"), "does not start it"},
		{"PreToolUse", command("no-such-program", `"args": []`), `"no-such-program" is not on PATH`},
		{"PreToolUse", command("./no-such-script", `"args": []`), "./no-such-script: no such file"},
		{"PostToolUse", printing(`{` + pre + `"additionalContext": "a"}}`), "hookEventName is PreToolUse, not PostToolUse"},
		{"PostToolUse", command("echo a"), "does not see plain output"},
		{"PermissionRequest", command("exit 2"), "cannot be blocked that way"},
		{"SessionStart", printing(`{"continue": false}`), `"continue": false is ignored`},
		{"Stop", command("echo no such file >&2; exit 2"), "a missing file does not block"},
		{"Stop", command("exit 1", `"onFailure": "block"`), "onFailure is ignored"},
	}
	for _, tt := range tests {
		out, r := run(t, tt.event, tt.handler, hook.Replies{})
		if said := r.Failure + strings.Join(r.Notes, "\n"); out.Decision != hook.None || out.Context != nil || !strings.Contains(said, tt.want) {
			t.Errorf("%s %s: %s, %q; want none, and %q", tt.event, tt.handler, out.Decision, said, tt.want)
		}
	}
}

func TestReplies(t *testing.T) {
	const (
		tool   = `{"type": "mcp_tool", "server": "s", "tool": "t", "input": {"a": ["${tool_input.command} ${absent}!"]}`
		prompt = `{"type": "prompt", "prompt": "Safe? $ARGUMENTS"}`
		block  = `{"decision": "block", "reason": "no"}`
	)
	tests := []struct {
		handler  string
		replies  hook.Replies
		decision hook.Decision
		sent     string
	}{
		{tool + "}", hook.Replies{}, hook.None, `{"a":["ls !"]}`},
		{tool + "}", hook.Replies{Verdict: block}, hook.Deny, ""},
		{tool + "}", hook.Replies{Answer: "hello"}, hook.None, ""},
		{tool + `, "onFailure": "block"}`, hook.Replies{Answer: "hello"}, hook.Deny, ""},
		{`{"type": "http", "url": "http://hook.invalid/"}`, hook.Replies{Answer: block}, hook.Deny, ""},
		{prompt, hook.Replies{}, hook.None, `Safe? {"session_id"`},
		{prompt, hook.Replies{Verdict: `{"ok": false}`}, hook.Deny, ""},
	}
	for _, tt := range tests {
		out, r := run(t, "PreToolUse", tt.handler, tt.replies)
		if out.Decision != tt.decision || r.Ran != (tt.replies != hook.Replies{}) || !strings.HasPrefix(r.Sent, tt.sent) {
			t.Errorf("%s with %+v: %s, ran %v, sent %q", tt.handler, tt.replies, out.Decision, r.Ran, r.Sent)
		}
	}
}

func TestHTTP(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1<<16))
			}
		default:
			body, _ := io.ReadAll(r.Body)
			_, _ = w.Write(jsondoc.Format(map[string]string{"systemMessage": r.Header.Get("X-Key") + string(body)}))
		}
	}))
	defer server.Close()
	post := func(path string) *hook.Result {
		_, r := run(t, "Stop", fmt.Sprintf(
			`{"type": "http", "url": %q, "headers": {"X-Key": "$TOKEN/${OTHER}/"}, "allowedEnvVars": ["TOKEN"]}`, server.URL+path), hook.Replies{})
		return r
	}
	if r := post("/"); !strings.HasPrefix(r.SystemMessage, `t0//{"session_id"`) {
		t.Errorf("the server got %q", r.SystemMessage)
	}
	if r := post("/moved"); r.Failure != "the server answered with status 307" {
		t.Errorf("a redirect gives %q", r.Failure)
	}
	if r := post("/endless"); len(r.Stdout) != 1<<20 || r.Failure == "" {
		t.Errorf("an endless response keeps %d bytes, and gives %q", len(r.Stdout), r.Failure)
	}
}

func TestHooksThatMisbehave(t *testing.T) {
	tests := []struct {
		name, handler string
		decision      hook.Decision
		failure       string
	}{
		{"never reads its input", command("exit 2"), hook.Deny, ""},
		{"prints much, and ends", command("head -c 5000000 /dev/zero >&2; exit 2"), hook.Deny, ""},
		{"prints without end", command("yes; exit 2"), hook.None, "past the limit of 1 MiB"},
		{"leaves a child that holds its pipes", command("exec 3<&0; sleep 300 <&3 & exit 2"), hook.Deny, ""},
		{"ignores signals", command("trap '' TERM INT; sleep 300", `"timeout": 0.1`), hook.None, "timed out after 100ms"},
		{"has a timeout past any duration", command("exit 2", `"timeout": 1e300`), hook.Deny, ""},
		{"exits 2 by accident", command("echo 'open"), hook.Deny, "by accident"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			out, r := run(t, "PreToolUse", tt.handler, hook.Replies{}, field("tool_input.command", strings.Repeat("a", 1<<17)))
			if out.Decision != tt.decision || !strings.Contains(r.Failure, tt.failure) || tt.failure == "" && r.Failure != "" {
				t.Errorf("%s, failure %q; want %s, %q", out.Decision, r.Failure, tt.decision, tt.failure)
			}
			if max(len(r.Stdout), len(r.Stderr)) > 1<<20 {
				t.Errorf("it keeps %d and %d bytes", len(r.Stdout), len(r.Stderr))
			}
		})
	}
}

func TestCancelEndsTheRun(t *testing.T) {
	config, session := load(t, "Stop", `"hooks": [`+command("sleep 300 & touch up; wait")+`]`)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(config.Paths.Start, "up")); err == nil {
				return
			}
		}
	}()
	if _, err := session.Run(ctx, occur(t, session, hook.Spec{Event: "Stop"}), hook.Replies{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want %v", err, context.Canceled)
	}
}

func TestOverruledHandlersAreTold(t *testing.T) {
	out, allowing := run(t, "PreToolUse", printing(`{"decision": "approve"}`)+","+command("exit 2"), hook.Replies{})
	if want := []string{"allow is ignored: another hook's deny takes precedence"}; out.Decision != hook.Deny || !slices.Equal(allowing.Notes, want) {
		t.Errorf("%s, with the notes %q; want deny, %q", out.Decision, allowing.Notes, want)
	}
}
