package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookpkg/hookpkg/internal/tokens"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A run is what a transcript records of one run of a hook.
type run struct {
	key     string // equal for the copies of one line
	at      time.Time
	start   string // the folder in which its conversation started
	event   string
	value   string // what its matcher saw, if that is recorded
	command string // as configured; empty where the transcript does not name it
	// fits narrows down which hook one without a command may be.
	fits func(*schema.Handler) bool
	call *Call // the call that it came before, if any

	failed, timedOut, ignored, blocked bool
	message                            string
	took                               time.Duration
	tokens                             int
}

func (f *file) newRun(e *entry, at time.Time, event, value string) *run {
	return &run{key: e.uuid + e.timestamp + event, at: at, start: f.start, event: strings.Clone(event), value: strings.Clone(value)}
}

func (f *file) emit(r *run) {
	if f.run != nil {
		f.once(r.key, func() { f.run(r) })
	}
}

// readRefusal reads "[COMMAND]: REASON", or a reason alone.
func (r *run) readRefusal(text string) {
	r.blocked, r.tokens = true, tokens.Estimate(text)
	if command, reason, ok := strings.Cut(text, "]: "); ok && strings.HasPrefix(command, "[") {
		r.command, text = strings.Clone(command[1:]), reason
	}
	r.message = strings.Clone(text)
	if event := schema.LookupEvent(r.event); event != nil && event.BlockUntold {
		r.tokens = 0
	}
	// A hook that fails closed, or whose interpreter exits 2 by accident, blocks because it is broken.
	r.timedOut = strings.HasPrefix(text, "timed out; blocking because onFailure")
	r.failed = strings.HasPrefix(text, "failed; blocking because onFailure") || hook.Interpret(schema.Events[0], 2, "", text).Failure != ""
}

func (f *file) readAttachment(e *entry, at time.Time) {
	a := e.attachment
	kind := a.Get("type").Str
	if f.run == nil || !strings.HasPrefix(kind, "hook_") && kind != "async_hook_response" {
		return
	}
	_, value, _ := strings.Cut(a.Get("hookName").Str, ":")
	r := f.newRun(e, at, a.Get("hookEvent").Str, value)
	r.command, r.took = strings.Clone(a.Get("command").Str), milliseconds(a.Get("durationMs"))
	event := schema.LookupEvent(r.event)
	switch kind {
	case "hook_success":
		r.readOutput(event, a)
	case "hook_non_blocking_error":
		r.failed, r.message = true, describeFailure(a)
		r.fits = func(h *schema.Handler) bool { return h.Type != schema.Command }
	case "hook_cancelled":
		r.timedOut, r.message = a.Get("timedOut").Bool(), fmt.Sprintf("timed out after %v", milliseconds(a.Get("timeoutMs")))
	case "hook_blocking_error":
		if event != nil && event.Stops {
			return // the summary has it
		}
		r.readRefusal(a.Get("blockingError.blockingError").Str)
		r.command = cmp.Or(strings.Clone(a.Get("blockingError.command").Str), r.command)
	case "async_hook_response":
		exit := a.Get("exitCode").Int()
		r.failed, r.message = exit != 0 && exit != 2, describeFailure(a)
		r.fits = func(h *schema.Handler) bool { return h.Async }
		r.tokens = tokens.Estimate(a.Get("response.hookSpecificOutput.additionalContext").Str)
	case "hook_stopped_continuation":
		r.blocked, r.message = true, strings.Clone(a.Get("message").Str)
	case "hook_additional_context", "hook_system_message", "hook_permission_decision":
		return // the hook's own line has its answer
	default:
		f.skipped++
		return
	}
	if event != nil && event.Stops && !r.timedOut {
		r.took = 0 // the summary has it
	}
	if c := f.pending[a.Get("toolUseID").Str]; c != nil {
		c.runs = append(c.runs, r)
	} else {
		f.emit(r)
	}
}

func milliseconds(n gjson.Result) time.Duration {
	return time.Duration(n.Float() * float64(time.Millisecond))
}

// readOutput judges what Claude Code logs as a success.
func (r *run) readOutput(event *schema.Event, a gjson.Result) {
	stdout, stderr := a.Get("stdout").Str, a.Get("stderr").Str
	if event == nil || stdout == "" && !strings.Contains(stderr, "{") {
		return // there is no answer
	}
	result := hook.Interpret(event, 0, stdout, stderr)
	if lost := result.LostAnswer(); lost != "" {
		r.failed, r.ignored, r.message = true, true, "Claude Code ignored its answer: "+lost
	}
	for _, text := range result.Context {
		r.tokens += tokens.Estimate(text)
	}
}

func describeFailure(a gjson.Result) string {
	text := strings.TrimSpace(strings.TrimPrefix(a.Get("stderr").Str, "Failed with non-blocking status code:"))
	if exit := a.Get("exitCode").Int(); exit != 0 {
		return fmt.Sprintf("exit %d: %s", exit, cmp.Or(text, "No stderr output"))
	}
	return strings.Clone(text)
}

// readNotice reads the lines that report a blocked prompt and the end of a turn.
func (f *file) readNotice(e *entry, at time.Time) {
	if f.run == nil {
		return
	}
	if event, rest, ok := strings.Cut(e.content.Str, " operation blocked by hook:"); ok && schema.LookupEvent(event) != nil {
		r := f.newRun(e, at, event, "")
		reason, _, _ := strings.Cut(strings.TrimSpace(rest), "\n\nOriginal prompt:") // which is private
		r.readRefusal(reason)
		f.emit(r)
	}
	if e.subtype == "stop_hook_summary" {
		f.readStopSummary(e, at)
	}
}

func (f *file) readStopSummary(e *entry, at time.Time) {
	event := "Stop"
	if f.agent != "" {
		event = "SubagentStop"
	}
	var untimed []string // Claude Code leaves out the time of a hook that exits 2
	for i, info := range e.whole.Get("hookInfos").Array() {
		r := f.newRun(e, at, event, "")
		r.key, r.command, r.took = fmt.Sprint(r.key, i), strings.Clone(info.Get("command").Str), milliseconds(info.Get("durationMs"))
		if !info.Get("durationMs").Exists() {
			untimed = append(untimed, r.command)
		}
		f.emit(r)
	}
	failures := e.whole.Get("failedHookErrorIndexes").Array()
	for i, text := range e.whole.Get("hookErrors").Array() {
		if strings.HasPrefix(text.Str, "Failed with non-blocking") || slices.ContainsFunc(failures, func(n gjson.Result) bool { return n.Int() == int64(i) }) {
			continue // it has a line of its own
		}
		r := f.newRun(e, at, event, "")
		r.key = fmt.Sprint(r.key, "error", i)
		if r.readRefusal(text.Str); r.command == "" && len(untimed) == 1 {
			r.command = untimed[0]
		}
		f.emit(r)
	}
}
