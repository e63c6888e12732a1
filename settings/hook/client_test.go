package hook_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/internal/replay"
)

// A client plays a recording's scenario. It knows in which order events come
// and what follows from each decision; all else is the package's to decide.
// Only where a tool itself fails does it look at what was recorded.
type client struct {
	t       *testing.T
	world   *recording.World
	session *hook.Session
	marks   string
	cwd     string
	hasTask bool

	calls  []recording.Call // those still to make
	unsent []string         // what the next request takes to the model
	seen   recording.Observed
}

type set = map[string]any

func play(t *testing.T, w *recording.World) recording.Observed {
	c := &client{t: t, world: w, marks: t.TempDir(), cwd: w.Start, calls: w.Calls}
	// The recordings were made without PowerShell, which this machine may have.
	absent := t.TempDir()
	testenv.WriteFiles(t, absent, map[string]string{"pwsh": "#!/bin/sh\nexit 127\n"})
	environ := append(testenv.Environ(w.Root), "MARKS="+c.marks,
		"PATH="+strings.Join([]string{filepath.Join(recording.Dir(), "bin"), absent, os.Getenv("PATH")}, string(filepath.ListSeparator)))
	// The recordings had the default config folder, which lies in the scratch home.
	environ = slices.DeleteFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, "CLAUDE_CONFIG_DIR=") })
	for name, value := range w.Env {
		environ = append(environ, name+"="+value)
	}
	c.session = hook.NewSession(replay.Load(t, w), environ)
	t.Cleanup(func() {
		c.session.EndChildren()
		if err := c.session.Close(); err != nil {
			t.Error(err)
		}
	})

	if slices.Contains(w.Flags, "--init") {
		c.fire("Setup", nil, nil)
	}
	c.fire("SessionStart", nil, nil)
	if w.Files["project/CLAUDE.md"] != nil {
		c.fire("InstructionsLoaded", nil, nil)
	}
	if len(w.Prompts) == 0 {
		c.prompt("go")
	}
	for _, prompt := range w.Prompts {
		c.prompt(prompt)
	}
	c.fire("SessionEnd", nil, nil)
	return c.seen
}

var saying, asking = regexp.MustCompile(`SAY_\w+`), regexp.MustCompile(`ASK_\w+`)

// fire runs one occurrence, for the call of this number if it is not nil.
func (c *client) fire(event string, call *int, fields set) *hook.Outcome {
	input := set{"cwd": c.cwd}
	for _, agent := range c.world.Flag("--agent") {
		input["agent_type"] = agent
	}
	for name, value := range fields {
		input[name] = value
	}
	payload, _ := json.Marshal(input)
	o, err := c.session.Occur(hook.Spec{Event: event, Payload: textfile.Decode("", payload)})
	if err != nil {
		c.t.Fatal(err)
	}
	out, err := c.session.Run(c.t.Context(), o, hook.Replies{Verdict: cmp.Or(string(c.world.Verdict), `{"ok":true}`)})
	if err != nil {
		c.t.Fatal(err)
	}
	c.unsent = append(c.unsent, out.Context...)
	if out.Told {
		c.unsent = append(c.unsent, out.Reason)
	}
	c.unsent = append(c.unsent, fmt.Sprint(out.UpdatedOutput))
	c.noteFired(o.Event, call, out)
	return out
}

func (c *client) noteFired(event *schema.Event, call *int, out *hook.Outcome) {
	note := func(name string) {
		fired := recording.Fired{Event: event.Name, Name: name}
		if slices.Contains(event.Fields, "tool_use_id") { // the recorder's only clue
			fired.Call = call
		}
		c.seen.Fired = append(c.seen.Fired, fired)
	}
	marks, _ := filepath.Glob(filepath.Join(c.marks, "*"))
	for _, path := range marks {
		text, err := os.ReadFile(path)
		if err = cmp.Or(err, os.Remove(path)); err != nil {
			c.t.Fatal(err)
		}
		name, _, _ := strings.Cut(string(text), "\n")
		note(name)
	}
	for _, r := range out.Results {
		if _, name, ok := strings.Cut(r.Hook.URL, "/hook/"); ok && r.Status != 0 {
			note(name)
		}
		c.seen.Judged = append(c.seen.Judged, asking.FindAllString(r.Sent, -1)...)
	}
}

func (c *client) request() {
	c.seen.Turns++
	c.seen.ModelSaw = append(c.seen.ModelSaw, saying.FindAllString(strings.Join(c.unsent, " "), -1)...)
	c.unsent = nil
}

func goesOn(out *hook.Outcome) bool { return out.Decision == hook.None }

func (c *client) prompt(text string) {
	command, argument, _ := strings.Cut(text, " ")
	switch name, typed := strings.CutPrefix(command, "/"); command {
	case "/clear":
		c.fire("SessionEnd(clear)", nil, nil)
		c.fire("SessionStart(clear)", nil, nil)
	case "/compact":
		c.compact()
	case "/model":
		if goesOn(c.fire("PreModelSwitch("+argument+")", nil, nil)) {
			c.fire("PostModelSwitch("+argument+")", nil, nil)
		}
	default:
		expanded := !typed || goesOn(c.fire("UserPromptExpansion("+name+")", nil, nil))
		if goesOn(c.fire("UserPromptSubmit", nil, set{"prompt": text})) && expanded {
			calls := c.calls
			c.calls = nil
			if strings.HasSuffix(c.world.Env["ANTHROPIC_BASE_URL"], "/broken") {
				c.fire("StopFailure(unknown)", nil, nil)
				return
			}
			c.converse(calls, 0, nil)
		}
	}
}

func (c *client) compact() {
	if !goesOn(c.fire("PreCompact", nil, nil)) {
		return
	}
	for range 2 {
		c.fire("SubagentStop", nil, set{"agent_type": ""})
		c.seen.Turns++
	}
	c.fire("SessionStart(compact)", nil, nil)
	c.fire("PostCompact", nil, nil)
}

// converse lets the main agent, or a subagent with these fields, make its calls and then stop.
func (c *client) converse(calls []recording.Call, first int, agent set) {
	for i, call := range calls {
		c.request()
		if c.call(first+i, call, agent) {
			return
		}
	}
	event := "Stop"
	if agent != nil {
		event = "SubagentStop"
	}
	limit, _ := strconv.Atoi(cmp.Or(c.world.Env["CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"], "8"))
	for blocks := 0; blocks <= limit; blocks++ {
		c.request()
		if agent == nil {
			c.fire("MessageDisplay", nil, nil)
		}
		out := c.fire(event, nil, with(agent, set{"stop_hook_active": blocks > 0}))
		if out.Decision != hook.Block && len(out.Context) == 0 {
			return
		}
	}
}

func with(a, b set) set {
	for name, value := range a {
		b[name] = value
	}
	return b
}

func (c *client) recorded(event string, call int) bool {
	return slices.ContainsFunc(c.world.Observed.Fired, func(f recording.Fired) bool {
		return f.Event == event && f.Call != nil && *f.Call == call
	})
}

// call plays one tool call, and reports whether the turn ends with it.
func (c *client) call(n int, call recording.Call, agent set) (ends bool) {
	if slices.Contains(invalidCalls[c.world.Name], n) {
		return false
	}
	fields := with(agent, set{"tool_name": call.Tool, "tool_input": call.Input})
	fire := func(event string) hook.Decision {
		out := c.fire(event, &n, fields)
		if ends = ends || out.Stop; out.UpdatedInput != nil {
			fields["tool_input"] = out.UpdatedInput
		}
		return out.Decision
	}
	command, _ := call.Input["command"].(string)
	decision := fire("PreToolUse")
	asks := strings.HasPrefix(command, "touch") || strings.HasPrefix(command, "mkdir") || call.Tool == "Write"
	if decision == hook.Ask || asks && (decision == hook.None || decision == hook.Stop) {
		decision = fire("PermissionRequest")
	}
	switch {
	case decision == hook.Defer:
		return true
	case decision == hook.Deny:
		c.seen.FailedCalls = append(c.seen.FailedCalls, n)
	case c.recorded("PostToolUseFailure", n) || !c.perform(call, fields):
		c.seen.FailedCalls = append(c.seen.FailedCalls, n)
		fire("PostToolUseFailure")
	default:
		fire("PostToolUse")
	}
	return ends || c.fire("PostToolBatch", nil, agent).Stop
}

// perform plays the events that a tool brings about, and reports whether it succeeds.
func (c *client) perform(call recording.Call, fields set) bool {
	command, _ := fields["tool_input"].(set)["command"].(string)
	c.unsent = append(c.unsent, command) // the cases' commands echo their SAY words
	switch dir, moves := strings.CutPrefix(command, "cd "); {
	case moves && !strings.Contains(dir, " "):
		c.cwd = c.world.Start // Claude Code goes back there from outside the project
		if !filepath.IsAbs(dir) {
			c.cwd = filepath.Join(c.cwd, dir)
		}
		c.fire("CwdChanged", nil, nil)
	case call.Tool == "Agent" || call.Tool == "Task":
		agent := set{"agent_id": "a1", "agent_type": call.Input["subagent_type"]}
		c.fire("SubagentStart", nil, agent)
		c.converse(c.world.SubagentCalls, 100, agent)
	case call.Tool == "Read" && c.world.Files["project/sub/CLAUDE.md"] != nil:
		c.fire("InstructionsLoaded(nested_traversal)", nil, nil)
	case call.Tool == "TaskCreate":
		c.hasTask = goesOn(c.fire("TaskCreated", nil, nil))
		return c.hasTask
	case call.Tool == "TaskUpdate" && c.hasTask:
		c.fire("TaskCompleted", nil, nil)
	case call.Tool == "EnterWorktree":
		return goesOn(c.fire("WorktreeCreate", nil, nil))
	case strings.Contains(command, "echo y >>$f"): // event-file-changed; the files that its matchers watch
		for _, file := range []string{".env", "a.txt", "sub/e.txt"} {
			c.fire("FileChanged("+file+")", nil, nil)
		}
		c.fire("ConfigChange(local_settings)", nil, nil)
	case call.Tool == "mcp__notes__ask" && goesOn(c.fire("Elicitation(notes)", nil, nil)):
		c.fire("ElicitationResult(notes)", nil, nil)
	}
	return command != "false" && command != "ls missing"
}
