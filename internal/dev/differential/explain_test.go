//go:build realclient

package differential

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/shell"
)

var (
	wantCalls = flag.Int("calls", 120, "how many calls to compare, at least")
	seed      = flag.Uint64("seed", 1, "the seed of the draw")
	keep      = flag.String("keep", "", "a `folder` for the cases in which the two disagree")
)

// callsPerStart spreads the cost of starting Claude Code.
const callsPerStart = 20

// A tally counts comparisons. A call agrees if all of its events do.
type tally struct{ calls, wrongCalls, sessionEvents, wrongSessionEvents, fired int }

func TestExplainAgreesWithClaudeCode(t *testing.T) {
	testenv.Need(t, "bwrap")
	testenv.Need(t, "npm")
	var total tally
	for number := uint64(0); total.calls < *wantCalls; number++ {
		c, err := generateCase(*seed, number, (*generator).layers, (*generator).calls)
		if err != nil {
			t.Fatal(err)
		}
		before := total.calls
		if !t.Run(fmt.Sprint("world", number), func(t *testing.T) { total.compare(t, c) }) || total.calls == before {
			t.Fatalf("world %d could not be compared", number)
		}
	}
	t.Logf("seed %d: explain agrees on %d of %d calls and %d of %d other events; %d handlers fired", *seed,
		total.calls-total.wrongCalls, total.calls, total.sessionEvents-total.wrongSessionEvents, total.sessionEvents, total.fired)
	if total.wrongCalls*100 > total.calls || total.wrongSessionEvents*100 > total.sessionEvents {
		t.Error("explain must agree on at least 99 of 100")
	}
	if total.fired < total.calls {
		t.Error("too few handlers fired for the agreement to mean anything")
	}
}

func (total *tally) compare(t *testing.T, c *recording.Case) {
	w := realclient.NewWorld(t, nil)
	if err := w.Lay(t.Context(), c); err != nil {
		t.Fatal(err)
	}
	w.Cwd = c.Cwd
	seen := w.Play(c.Scenario)
	total.fired += len(seen.Fired)

	wrong := false
	agrees := func(o occurrence) bool {
		difference := o.difference(explain(t, w, c.Scenario, o), seen.Fired)
		if difference != "" {
			wrong = true
			t.Log(difference)
		}
		return difference == ""
	}
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop"} {
		total.sessionEvents++
		if !agrees(occurrence{event: event}) {
			total.wrongSessionEvents++
		}
	}
	for _, result := range seen.Results {
		if strings.Contains(result.Content, "<tool_use_error>") {
			continue // the tool's own input check refused it, before any event
		}
		before := occurrence{event: "PreToolUse", number: result.Call, call: &c.Calls[result.Call]}
		after := before
		if after.event = "PostToolUse"; result.Error {
			after.event = "PostToolUseFailure"
		}
		total.calls++
		if !agrees(before) || !agrees(after) {
			total.wrongCalls++
		}
	}
	if wrong && *keep != "" {
		c.Observed = seen.Observed
		save(t, c)
	}
}

// An occurrence is one event, with its call if it has one.
type occurrence struct {
	event  string
	number int
	call   *recording.Call
}

// hasUncleanPath reports the one case in which how often a handler fires is not
// compared: after cleaning a path, Claude Code runs the managed guards again.
func (o occurrence) hasUncleanPath() bool {
	return o.call != nil && strings.Contains(fmt.Sprint(o.call.Input["file_path"]), "/./")
}

// An explained is a handler in the output of explain --json.
type explained struct {
	Matcher, If, Text, File, Why string
	Fires                        bool
}

func (e explained) name() string { return e.Text[strings.LastIndexAny(e.Text, " /")+1:] }

func explain(t *testing.T, w *realclient.World, scenario recording.Scenario, o occurrence) []explained {
	payload := object{"hook_event_name": o.event}
	if o.call != nil {
		payload["tool_name"], payload["tool_input"] = o.call.Tool, o.call.Input
	}
	data, err := json.Marshal(payload)
	if err != nil {
		t.Fatal(err)
	}
	script := "printf %s " + shell.Quote(string(data)) + " | hookpkg explain --json --payload -"
	for _, name := range []string{"--settings", "--plugin-dir", "--setting-sources"} {
		for _, value := range scenario.Flag(name) {
			script += " " + name + " " + shell.Quote(value)
		}
	}
	// Warnings would spoil the JSON, so they show only with a failure.
	out := w.WithHookpkg().Run(strings.ReplaceAll(script, "$WORLD", w.Root) + " 2>/tmp/err || { cat /tmp/err; exit 1; }")
	var answer struct{ Hooks []explained }
	if err := json.Unmarshal([]byte(out), &answer); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return answer.Hooks
}

// difference describes each handler that fired more or less often than explain says.
func (o occurrence) difference(hooks []explained, fired []recording.Fired) string {
	var got, want []string
	for _, hook := range hooks {
		if hook.Fires {
			got = append(got, hook.name())
		}
	}
	for _, f := range fired {
		if f.Event == o.event && (f.Call == nil || *f.Call == o.number) {
			want = append(want, f.Name)
		}
	}
	slices.Sort(got)
	if o.hasUncleanPath() {
		got, want = slices.Compact(got), slices.Compact(want)
	}
	if slices.Equal(got, want) {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s %q\nexplain: %v\nreal:    %v", o.event, fmt.Sprint(o.call), got, want)
	for _, hook := range hooks {
		if count(got, hook.name()) != count(want, hook.name()) {
			fmt.Fprintf(&text, "\n  %+v", hook)
		}
	}
	return text.String()
}

func count(names []string, name string) int {
	return len(slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other != name }))
}

func save(t *testing.T, c *recording.Case) {
	data, err := json.MarshalIndent(c, "", " ")
	if err == nil {
		err = os.MkdirAll(*keep, 0o755)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(*keep, fmt.Sprintf("seed%d-%s.json", *seed, strings.ReplaceAll(t.Name(), "/", "-"))), data, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}
