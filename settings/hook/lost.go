package hook

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// Interpret returns what Claude Code makes of a command's exit code and output on
// an event, without running anything.
func Interpret(event *schema.Event, exit int, stdout, stderr string) *Result {
	h := &settings.Hook{Handler: &schema.Handler{Event: event.Name, Type: schema.Command}}
	r := &Result{Choice: Choice{Hook: h, Fires: true}, Effect: Effect{Decision: None}, Ran: true, Exit: &exit, Stdout: stdout, Stderr: stderr}
	reading{r, &Occurrence{Event: event}}.output(exit)
	return r
}

var (
	// refusal matches an answer that is meant to stop something.
	refusal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`["'] *: *["'](deny|block|ask)["']|["']continue["'] *: *(false|False)|["'](block|blocked|deny)["'] *: *(true|True)`)
	})
	// statement matches an answer that has something to say.
	statement = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)"\w*(context|message|reason|feedback|warning|output|prompt)" *: *"[^"]|"updated\w+" *:`)
	})
)

// LostAnswer says why a hook that means to refuse or to say something does not get through, or
// returns "". Output that changes nothing by being ignored, such as {"status": "ok"}, does not count.
func (r *Result) LostAnswer() string {
	if len(r.Notes) == 0 || !r.losesAnswer() {
		return ""
	}
	return strings.Join(r.Notes, "; ")
}

func (r *Result) losesAnswer() bool {
	exited2 := r.Exit != nil && *r.Exit == blockingExit
	answer, _ := parseJSON(trim(r.Stdout))
	switch {
	case answer.Get("hook_event_name") != nil: // it passes its input on
		return false
	case r.blocks():
		return exited2 && strings.HasSuffix(r.Reason, "No stderr output") && trim(r.Stdout) != ""
	case r.Decision == Ask || r.Stop:
		return false
	case refusal().MatchString(r.Stdout + r.Stderr), exited2 && schema.LookupEvent(r.Hook.Event).Guard:
		return true
	}
	return r.Decision == None && r.Context == nil && r.SystemMessage == "" && r.UpdatedInput == nil && r.UpdatedOutput == nil &&
		statement().MatchString(r.Stdout)
}
