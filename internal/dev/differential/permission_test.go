//go:build realclient

package differential

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// A decisionTally counts calls by what Claude Code decided, and those that explain got wrong.
type decisionTally struct {
	decided                    map[string]int
	calls, wrong, wrongDenials int
}

func TestPermissionsAgreeWithClaudeCode(t *testing.T) {
	total := decisionTally{decided: map[string]int{}}
	for number := uint64(0); total.calls < *wantCalls; number++ {
		c, err := generateCase(*seed, number, (*generator).policy, (*generator).judgedCalls)
		if err != nil {
			t.Fatal(err)
		}
		before := total.calls
		if !t.Run(fmt.Sprint("world", number), func(t *testing.T) { total.compare(t, c) }) || total.calls == before {
			t.Fatalf("world %d could not be compared", number)
		}
	}
	t.Logf("seed %d: explain agrees on %d of %d calls, and is wrong about a denial in %d; Claude Code decided %v",
		*seed, total.calls-total.wrong, total.calls, total.wrongDenials, total.decided)
	if total.wrong*100 > total.calls || total.wrongDenials > 0 {
		t.Error("explain must agree on at least 99 of 100, and on every denial")
	}
	if min(total.decided["allow"], total.decided["ask"], total.decided["deny"])*10 < total.calls {
		t.Error("one of the decisions is too rare for the agreement to mean anything")
	}
}

func (total *decisionTally) compare(t *testing.T, c *recording.Case) {
	w := realclient.NewWorld(t, nil)
	if err := w.Lay(t.Context(), c); err != nil {
		t.Fatal(err)
	}
	decisions := explainDecisions(t, w, c.Scenario)
	seen := w.Play(c.Scenario)
	before := total.wrong
	for i, want := range seen.Decisions {
		if want == "none" {
			continue // the tool's own input check refused it
		}
		total.calls++
		total.decided[want]++
		if got := decisions[i]; got.Decision != want {
			total.wrong++
			if got.Decision == "deny" || want == "deny" {
				total.wrongDenials++
			}
			t.Logf("call %d in %s mode, %q\nexplain: %s: %s\nreal:    %s", i, seen.Mode, fmt.Sprint(c.Calls[i]), got.Decision, got.Why, want)
		}
	}
	if total.wrong > before && *keep != "" {
		c.Observed = seen.Observed
		save(t, c)
	}
}

type decision struct{ Decision, Why string }

func explainDecisions(t *testing.T, w *realclient.World, scenario recording.Scenario) (decisions []decision) {
	var flags, script string
	for _, pair := range [][2]string{
		{"--permission-mode", "--permission-mode"}, {"--add-dir", "--add-dir"}, {"--allowedTools", "--allowed-tools"}, {"--disallowedTools", "--disallowed-tools"},
	} {
		for _, value := range scenario.Flag(pair[0]) {
			flags += " " + pair[1] + " " + shell.Quote(value)
		}
	}
	for _, call := range scenario.Calls {
		payload, err := json.Marshal(object{"tool_name": call.Tool, "tool_input": call.Input})
		if err != nil {
			t.Fatal(err)
		}
		script += "printf %s " + shell.Quote(string(payload)) + " | hookpkg explain --json --payload -" + flags + " 2>/dev/null\n"
	}
	answers := json.NewDecoder(strings.NewReader(w.WithHookpkg().Run(strings.ReplaceAll(script, "$WORLD", w.Root))))
	for range scenario.Calls {
		var answer struct{ Permission decision }
		if err := answers.Decode(&answer); err != nil {
			t.Fatal(err)
		}
		decisions = append(decisions, answer.Permission)
	}
	return decisions
}
