package answer

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

const (
	outputKey    = "hookSpecificOutput"
	eventNameKey = "hookEventName"
)

// An answerUse is one answer in a script, as one handler runs it.
type answerUse struct {
	answer  *script.Answer
	handler *check.Handler
}

func checkAnswers(p *check.Pass, u use) {
	if u.Stdout == shell.Captured {
		return
	}
	for _, a := range u.Answers {
		if !isAnswer(a) {
			checkInventedKeys(p, u, a)
			continue
		}
		p.About(answerUse{a, u.hook.Handler}, func() {
			checkRead(p, u, a)
			if a.Stream == shell.Stdout && !u.isForOtherAgent(a) {
				checkLevels(p, u, a)
				checkEventName(p, u, a)
				checkValues(p, u, a)
				checkIgnoredFields(p, u, a)
				checkUpdatedInput(p, u, a)
			}
		})
	}
}

func fieldNames(fields []schema.AnswerField) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// isAnswer reports whether an object is meant for Claude Code: it has a field whose name no other JSON would use.
func isAnswer(a *script.Answer) bool {
	return slices.ContainsFunc(a.Members, func(m script.Member) bool {
		distinct := []string{outputKey, eventNameKey, "decision", "continue", "systemMessage", "permissionDecision", "additionalContext", "updatedInput"}
		return slices.Contains(distinct, m.Key) || suggest.Nearest(m.Key, distinct[:1]) != "" || suggest.Nearest(m.Key, distinct[5:6]) != ""
	})
}

var answerNotRead = &check.Rule{
	Name:     "answer-not-read",
	Severity: check.Warning,
	Summary:  "an answer that Claude Code cannot read as JSON",
	Explanation: "An answer counts only if standard output is one JSON object and nothing else. It is lost when it is mixed with other text, when it goes to standard error, " +
		"when the shell has removed its quotes, and when Python or Node print the object in their own notation.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\necho 'Checking...'\n" + example.DenialScript[len("#!/bin/sh\n"):]}},
	Right: check.Example{{Path: example.GuardPath, Content: "#!/bin/sh\necho 'Checking...' >&2\n" + example.DenialScript[len("#!/bin/sh\n"):]}},
}

func checkRead(p *check.Pass, u use, a *script.Answer) {
	matters := refuses(a) || a.Get(outputKey) != nil
	if _, exits2 := u.refusal(); exits2 && refuses(a) {
		matters = false // the exit blocks by itself
	}
	switch {
	case a.Stream == shell.Stderr && matters && u.Stderr != shell.Stdout:
		p.ReportText(answerNotRead, u.Text, a.Span, "this answer goes to standard error, where Claude Code does not look for one").
			WithHint("print it to standard output")
	case a.Stream != shell.Stdout:
	case u.Stdout != shell.Stdout && matters && u.Step.Stdout != shell.Stdout:
		p.ReportText(answerNotRead, u.Step.Text, check.WordSpan(u.Step.Program), "this script answers with JSON, but its standard output is redirected, so the answer is lost").
			WithHint("remove the redirection")
	case a.NotJSON:
		hint := map[shell.Language]string{shell.Python: "pass it through json.dumps", shell.JavaScript: "pass it through JSON.stringify"}[u.Language]
		if u.Language.IsShell() {
			hint = "check its quotes and commas, or build it with jq -n"
		}
		p.ReportText(answerNotRead, u.Text, a.Span, "this output is not valid JSON, so the answer is lost").WithHint(hint)
	case a.Noise != nil && (matters || a.Get("systemMessage") != nil):
		p.ReportText(answerNotRead, u.Text, *a.Noise, "this text shares standard output with a JSON answer, so Claude Code reads both as plain text").
			WithHint(toStderr(u.Language))
	}
}

var answerMisplaced = &check.Rule{
	Name:     "answer-misplaced",
	Severity: check.Warning,
	Summary:  "an answer field that Claude Code does not read",
	Explanation: "Claude Code ignores unknown keys at every level of an answer, so a field at the wrong level or under a wrong name is silently lost.\n\n" +
		"`decision`, `reason`, `continue`, `stopReason` and `systemMessage` belong at the top level. " +
		"`permissionDecision`, `additionalContext` and the other event-specific fields belong in `hookSpecificOutput`.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal + `  echo '{"permissionDecision": "deny"}'` + "\n" + example.AfterRefusal}},
	Right: check.Example{{Path: example.GuardPath, Content: example.DenialScript}},
}

// hasAtRightLevel reports whether some answer has the field at the right level. A script that serves several agents gives both forms.
func (u use) hasAtRightLevel(key string, inOutput bool) bool {
	return slices.ContainsFunc(u.Answers, func(a *script.Answer) bool {
		if inOutput {
			return a.Object(outputKey).Get(key) != nil
		}
		return a.Get(key) != nil
	})
}

// isSpare reports whether a decision that is lost does no harm, since the script decides by its exit status.
// Moving a spare "allow" to the right level would approve every call that the guard does not refuse.
func (u use) isSpare(a *script.Answer, decision script.Member) bool {
	if _, exits2 := u.refusal(); !exits2 || decision.Key != "permissionDecision" {
		return false
	}
	return decision.Value.Text == "allow" ||
		slices.ContainsFunc(u.Exits, func(e script.Exit) bool { return e.Answer == a && e.Code == script.Blocks && e.Stderr })
}

// isForOtherAgent reports whether the script also gives an answer's decision in Claude Code's form.
func (u use) isForOtherAgent(a *script.Answer) bool {
	decision := a.Get("decision")
	return decision != nil && a.Get(outputKey) == nil &&
		slices.ContainsFunc(u.Answers, func(other *script.Answer) bool { return other.Object(outputKey).Get("permissionDecision") != nil }) &&
		(u.Mentions("argv") || u.Argument != nil)
}

// checkLevels reports the first field that is at the wrong level or misspelled.
func checkLevels(p *check.Pass, u use, a *script.Answer) {
	top, inner := fieldNames(schema.AnswerFields), append(fieldNames(schema.OutputFields), eventNameKey)
	for _, m := range a.Members {
		key := suggest.Nearest(m.Key, slices.Concat(top, inner))
		switch {
		case slices.Contains(top, m.Key) && (m.Key != "decision" || m.Value.Kind != script.Object), m.Key == eventNameKey:
		case slices.Contains(u.event.Output, m.Key) || m.Key == "permissionDecision" || m.Key == "additionalContext":
			if !u.hasAtRightLevel(m.Key, true) && !u.isSpare(a, m) {
				p.ReportText(answerMisplaced, u.Text, m.Span, "%s is not read at the top level of an answer, so it is lost", m.Key).WithHint(placeFor(m.Key, u.event))
				return
			}
		case key != "" && len(key) > len("decision") && !slices.Contains(inner, m.Key) && !u.Mentions(key):
			p.ReportText(answerMisplaced, u.Text, m.Span, "an answer has no field %s, so it is lost", phrase.Quote(m.Key)).WithHint(phrase.DidYouMean(key))
			return
		}
	}
	for _, m := range a.Object(outputKey).Members {
		key := suggest.Nearest(m.Key, inner)
		switch {
		case m.Key == eventNameKey || u.validOnAny(func(e *schema.Event) bool { return slices.Contains(e.Output, m.Key) }):
		case m.Key == "reason" && a.Object(outputKey).Get("permissionDecision") != nil && !u.Mentions("permissionDecisionReason"):
			p.ReportText(answerMisplaced, u.Text, m.Span, "%s has no field \"reason\", so it is lost", outputKey).WithHint(phrase.DidYouMean("permissionDecisionReason"))
			return
		case slices.Contains(top, m.Key) && m.Value.Kind != script.Object:
			if !u.hasAtRightLevel(m.Key, false) {
				p.ReportText(answerMisplaced, u.Text, m.Span, "%s is not read inside %s, so it is lost", m.Key, outputKey).WithHint("move it to the top level of the answer")
				return
			}
		case key != "" && !slices.Contains(inner, m.Key) && !u.Mentions(key):
			p.ReportText(answerMisplaced, u.Text, m.Span, "%s has no field %s, so it is lost", outputKey, phrase.Quote(m.Key)).WithHint(phrase.DidYouMean(key))
			return
		}
	}
}

func placeFor(key string, event *schema.Event) string {
	switch {
	case slices.Contains(event.Output, key):
		return "put it in " + outputKey + `, with "` + eventNameKey + `": "` + event.Name + `"`
	case key == "permissionDecision":
		return howToRefuse(event)
	}
	return event.Name + " does not accept this field"
}

// checkInventedKeys reports a refusal or a report with invented keys, such as {"block": true}.
func checkInventedKeys(p *check.Pass, u use, a *script.Answer) {
	if _, exits2 := u.refusal(); exits2 || u.refusingAnswer() != nil || a.Stream != shell.Stdout || !check.CanBlock(u.event) {
		return
	}
	for _, m := range a.Members {
		flag := slices.Contains([]string{"block", "blocked", "deny"}, m.Key) && m.Value.Text == "true" ||
			slices.Contains([]string{"allow", "allowed", "approve"}, m.Key) && m.Value.Text == "false"
		if flag || m.Value.Text == "block" || m.Value.Text == "deny" {
			p.ReportText(answerMisplaced, u.Text, m.Span, "an answer has no field %s, so this refusal is lost", phrase.Quote(m.Key)).WithHint(howToRefuse(u.event))
			return
		}
		if m.Key == "feedback" && !a.Open && u.event.Context && !u.event.Text {
			p.ReportText(answerMisplaced, u.Text, m.Span, "an answer has no field %s, so it is lost", phrase.Quote(m.Key)).
				WithHint("answer with " + outputKey + ".additionalContext")
			return
		}
	}
}

var answerEventName = &check.Rule{
	Name:     "answer-event-name",
	Severity: check.Warning,
	Summary:  "hookSpecificOutput with a missing or wrong event",
	Explanation: "`hookSpecificOutput` must hold `hookEventName` with the name of the event that is running. Otherwise Claude Code discards the whole answer, " +
		"even a denial. Some events, such as PreCompact and SessionEnd, do not accept `hookSpecificOutput`.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal +
		`  echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'` + "\n" + example.AfterRefusal}},
	Right: check.Example{{Path: example.GuardPath, Content: example.DenialScript}},
}

func checkEventName(p *check.Pass, u use, a *script.Answer) {
	output := a.Get(outputKey)
	if output == nil || output.Value.Kind != script.Object {
		return
	}
	name, hint := output.Value.Get(eventNameKey), `"`+eventNameKey+`": "`+u.event.Name+`"`
	switch {
	case !u.validOnAny(func(e *schema.Event) bool { return e.Output != nil }):
		p.ReportText(answerEventName, u.Text, output.Span, "%s does not accept %s, so the whole answer is discarded", u.event.Name, outputKey).WithHint("remove it")
	case name == nil && (!output.Value.Open || !u.Mentions(eventNameKey)):
		if len(u.events) > 1 {
			hint = phrase.Quote(eventNameKey) + ", from the input's hook_event_name"
		}
		p.ReportText(answerEventName, u.Text, output.Span, "%s has no %s, so the whole answer is discarded", outputKey, eventNameKey).WithHint("add " + hint)
	case name == nil || name.Value.Text == "" || u.validOnAny(func(e *schema.Event) bool { return e.Name == name.Value.Text }):
	case !slices.ContainsFunc(u.Answers, func(a *script.Answer) bool { return a.Object(outputKey).Says(eventNameKey, u.event.Name) }):
		p.ReportText(answerEventName, u.Text, name.Value.Span, "this answer names %s but runs on %s, so it is discarded", phrase.Quote(name.Value.Text), u.event.Name).
			WithHint("write " + hint)
	}
}

var answerInvalid = &check.Rule{
	Name:     "answer-invalid",
	Severity: check.Warning,
	Summary:  "a value that makes the whole answer invalid",
	Explanation: "If one value has the wrong type or is not among a field's allowed values, Claude Code discards the whole answer and counts the hook as failed. " +
		"`null` is a wrong type too.\n\n`decision` takes `approve` or `block`; `permissionDecision` takes `allow`, `deny`, `ask` or `defer`.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal + `  echo '{"decision": "deny"}'` + "\n" + example.AfterRefusal}},
	Right: check.Example{{Path: example.GuardPath, Content: example.DenialScript}},
}

func checkValues(p *check.Pass, u use, a *script.Answer) {
	checkFields(p, u, a.Value, schema.AnswerFields)
	taken := slices.DeleteFunc(slices.Clone(schema.OutputFields), func(f schema.AnswerField) bool { return !slices.Contains(u.event.Output, f.Name) })
	checkFields(p, u, a.Object(outputKey), taken)
}

func checkFields(p *check.Pass, u use, object script.Value, fields []schema.AnswerField) {
	kinds := map[script.Kind]jsondoc.Kind{
		script.Null: jsondoc.Null, script.Bool: jsondoc.Bool, script.Number: jsondoc.Number, script.String: jsondoc.String, script.Object: jsondoc.Object,
	}
	for _, field := range fields {
		m := object.Get(field.Name)
		if m == nil {
			continue
		}
		kind, known := kinds[m.Value.Kind]
		switch word := m.Value.Text; {
		case known && kind != field.Kind:
			p.ReportText(answerInvalid, u.Text, m.Value.Span, "%s must be %s but is %s, so the whole answer is discarded", m.Key, field.Kind, kind)
		case word != "" && field.Words != nil && !slices.Contains(field.Words, word):
			p.ReportText(answerInvalid, u.Text, m.Value.Span, "%s cannot be %s, so the whole answer is discarded", m.Key, phrase.Quote(word)).
				WithHint("use " + phrase.Or(field.Words))
		}
		checkFields(p, u, m.Value, field.Fields)
	}
}

// checkIgnoredFields reports a valid answer that this event ignores.
func checkIgnoredFields(p *check.Pass, u use, a *script.Answer) {
	ignored := func(rule *check.Rule, m *script.Member, what string) *check.Finding {
		return p.ReportText(rule, u.Text, m.Span, "%s ignores %s, so this has no effect", u.event.Name, what)
	}
	switch halts := a.Says("continue", "false"); {
	case a.Says("decision", "block") && !u.validOnAny(func(e *schema.Event) bool { return e.Block != "" && !e.BlockByExit }):
		ignored(EventCannotBlock, a.Get("decision"), `"decision": "block"`).WithHint(howToRefuse(u.event))
	case halts && !refuses(a) && !u.validOnAny(func(e *schema.Event) bool { return e.Halts }):
		ignored(EventCannotBlock, a.Get("continue"), `"continue": false`).WithHint(howToRefuse(u.event))
	case halts && !refuses(a) && !a.Open && !u.validOnAny(func(e *schema.Event) bool { return !e.Guard }):
		if _, exits2 := u.refusal(); !exits2 {
			p.ReportText(EventCannotBlock, u.Text, a.Get("continue").Span, `"continue": false ends the turn, but only after the tool has run`).
				WithHint(howToRefuse(u.event))
		}
	}
	output := a.Object(outputKey)
	if name := output.Get(eventNameKey); name == nil || name.Value.Text != "" && name.Value.Text != u.event.Name {
		return
	}
	for _, m := range output.Members {
		known := slices.Contains(fieldNames(schema.OutputFields), m.Key)
		switch {
		case !known || u.validOnAny(func(e *schema.Event) bool { return slices.Contains(e.Output, m.Key) }):
		case m.Key == "permissionDecision" || m.Key == "decision" && m.Value.Kind == script.Object:
			ignored(EventCannotBlock, &m, m.Key).WithHint(howToRefuse(u.event))
		case a.Get(m.Key) == nil && m.Key != "decision": // a decision that is not an object belongs at the top level
			ignored(answerMisplaced, &m, m.Key).WithHint("its " + outputKey + " accepts " + phrase.And(u.event.Output))
		}
	}
}

var partialUpdatedInput = &check.Rule{
	Name:     "partial-updated-input",
	Severity: check.Warning,
	Summary:  "an updatedInput without the tool's other fields",
	Explanation: "`updatedInput` is not merged into the call: it replaces the whole input. " +
		"Without a field that the tool requires, the call fails.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: `#!/bin/sh
jq '{hookSpecificOutput: {hookEventName: "PreToolUse",
  updatedInput: {timeout: 60000}}}'
`}},
	Right: check.Example{{Path: example.GuardPath, Content: `#!/bin/sh
jq '{hookSpecificOutput: {hookEventName: "PreToolUse",
  updatedInput: (.tool_input + {timeout: 60000})}}'
`}},
}

func checkUpdatedInput(p *check.Pass, u use, a *script.Answer) {
	input := a.Object(outputKey).Object("updatedInput")
	if input.Kind != script.Object || input.Open {
		return
	}
	var lacks []string
	for _, tool := range toolsOf(p, u.hook.Handler) {
		lacks = slices.DeleteFunc(slices.Clone(tool.Input[:tool.Required]), func(name string) bool { return input.Get(name) != nil })
		if len(lacks) == 0 {
			break
		}
	}
	if len(lacks) == 0 {
		return
	}
	p.ReportText(partialUpdatedInput, u.Text, input.Span, "updatedInput replaces the whole input but lacks %s, so the call fails", phrase.And(lacks)).
		WithHint("start from a copy of tool_input")
}
