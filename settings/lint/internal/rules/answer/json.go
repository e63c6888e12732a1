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

	DenialScript = example.BeforeRefusal + `  echo '{"hookSpecificOutput": {
    "hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
` + example.AfterRefusal
)

// checkAnswers gives each JSON answer the first finding that it deserves.
func checkAnswers(p *check.Pass, u use) {
	if u.Stdout == shell.Captured {
		return
	}
	for _, a := range u.Answers {
		if !isAnswer(a) {
			checkOwnWords(p, u, a)
			continue
		}
		for _, check := range []func(*check.Pass, use, *script.Answer) *check.Finding{checkRead, checkLevels, checkEventName, checkValues, checkHeeded, checkUpdatedInput} {
			if check(p, u, a) != nil || a.Stream != shell.Stdout {
				break
			}
		}
	}
}

func fieldNames(fields []schema.AnswerField) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// isAnswer reports whether an object is meant for the client: it has a field whose name no other JSON would use.
func isAnswer(a *script.Answer) bool {
	return slices.ContainsFunc(a.Members, func(m script.Member) bool {
		distinct := []string{outputKey, eventNameKey, "decision", "continue", "systemMessage", "permissionDecision", "additionalContext", "updatedInput"}
		return slices.Contains(distinct, m.Key) || suggest.Nearest(m.Key, distinct[:1]) != "" || suggest.Nearest(m.Key, distinct[5:6]) != ""
	})
}

var answerNotRead = &check.Rule{
	Name:     "answer-not-read",
	Severity: check.Warning,
	Summary:  "an answer that the client cannot read as JSON",
	Explanation: "An answer counts only if standard output is one JSON object and nothing else. It is lost among other text, on standard error, " +
		"when the shell has eaten its quotes, and when Python or Node print the object in their own notation.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\necho 'Checking...'\n" + DenialScript[len("#!/bin/sh\n"):]}},
	Right: check.Example{{Path: example.GuardPath, Content: "#!/bin/sh\necho 'Checking...' >&2\n" + DenialScript[len("#!/bin/sh\n"):]}},
}

func checkRead(p *check.Pass, u use, a *script.Answer) *check.Finding {
	matters := refuses(a) || a.Get(outputKey) != nil
	if _, exits2 := u.refusal(); exits2 && refuses(a) {
		matters = false // the exit blocks by itself
	}
	switch {
	case a.Stream == shell.Stderr && matters && u.Stderr != shell.Stdout:
		return p.ReportText(answerNotRead, u.Text, a.Span, "this answer goes to standard error, where the client does not look for one").
			WithHint("print it to standard output")
	case a.Stream != shell.Stdout:
	case u.Stdout != shell.Stdout && matters && u.Step.Stdout != shell.Stdout:
		return p.ReportText(answerNotRead, u.Step.Text, check.WordSpan(u.Step.Program), "this answers with JSON, but its standard output is redirected, so the answer is lost").
			WithHint("remove the redirection")
	case a.NotJSON:
		hint := map[shell.Language]string{shell.Python: "pass it through json.dumps", shell.JavaScript: "pass it through JSON.stringify"}[u.Language]
		if u.Language.IsShell() {
			hint = "check its quotes and commas, or build it with jq -n"
		}
		return p.ReportText(answerNotRead, u.Text, a.Span, "what this prints is not valid JSON, so the answer is lost").WithHint(hint)
	case a.Noise != nil && (matters || a.Get("systemMessage") != nil):
		return p.ReportText(answerNotRead, u.Text, *a.Noise, "this text shares standard output with a JSON answer, so the client reads both as plain text").
			WithHint(toStderr(u.Language))
	}
	return nil
}

var answerMisplaced = &check.Rule{
	Name:     "answer-misplaced",
	Severity: check.Warning,
	Summary:  "an answer's field where it is not read",
	Explanation: "The client ignores unknown keys at every level of an answer, so a field at the wrong level or under a wrong name is lost in silence.\n\n" +
		"`decision`, `reason`, `continue`, `stopReason` and `systemMessage` belong at the top. " +
		"`permissionDecision`, `additionalContext` and the other fields of single events belong in `hookSpecificOutput`.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal + `  echo '{"permissionDecision": "deny"}'` + "\n" + example.AfterRefusal}},
	Right: check.Example{{Path: example.GuardPath, Content: DenialScript}},
}

// givesRightly reports whether some answer has a field at its level, as those of a script for several programs do.
func (u use) givesRightly(key string, inOutput bool) bool {
	return slices.ContainsFunc(u.Answers, func(a *script.Answer) bool {
		if inOutput {
			return a.Object(outputKey).Get(key) != nil
		}
		return a.Get(key) != nil
	})
}

func checkLevels(p *check.Pass, u use, a *script.Answer) *check.Finding {
	top, inner := fieldNames(schema.AnswerFields), append(fieldNames(schema.OutputFields), eventNameKey)
	for _, m := range a.Members {
		key := suggest.Nearest(m.Key, slices.Concat(top, inner))
		switch {
		case slices.Contains(top, m.Key) && (m.Key != "decision" || m.Value.Kind != script.Object), m.Key == eventNameKey:
		case slices.Contains(u.event.Output, m.Key) || m.Key == "permissionDecision" || m.Key == "additionalContext":
			if !u.givesRightly(m.Key, true) {
				return p.ReportText(answerMisplaced, u.Text, m.Span, "%s is not read at the top of an answer, so it is lost", m.Key).WithHint(placeFor(m.Key, u.event))
			}
		case key != "" && len(key) > len("decision") && !slices.Contains(inner, m.Key) && !u.Mentions(key):
			return p.ReportText(answerMisplaced, u.Text, m.Span, "an answer has no field %s, so it is lost", phrase.Quote(m.Key)).WithHint(phrase.DidYouMean(key))
		}
	}
	for _, m := range a.Object(outputKey).Members {
		key := suggest.Nearest(m.Key, inner)
		switch {
		case m.Key == eventNameKey || u.suits(func(e *schema.Event) bool { return slices.Contains(e.Output, m.Key) }):
		case m.Key == "reason" && a.Object(outputKey).Get("permissionDecision") != nil && !u.Mentions("permissionDecisionReason"):
			return p.ReportText(answerMisplaced, u.Text, m.Span, "%s has no field \"reason\", so it is lost", outputKey).WithHint(phrase.DidYouMean("permissionDecisionReason"))
		case slices.Contains(top, m.Key) && m.Value.Kind != script.Object:
			if !u.givesRightly(m.Key, false) {
				return p.ReportText(answerMisplaced, u.Text, m.Span, "%s is not read inside %s, so it is lost", m.Key, outputKey).WithHint("move it to the top of the answer")
			}
		case key != "" && !slices.Contains(inner, m.Key) && !u.Mentions(key):
			return p.ReportText(answerMisplaced, u.Text, m.Span, "%s has no field %s, so it is lost", outputKey, phrase.Quote(m.Key)).WithHint(phrase.DidYouMean(key))
		}
	}
	return nil
}

func placeFor(key string, event *schema.Event) string {
	switch {
	case slices.Contains(event.Output, key):
		return "put it in " + outputKey + `, with "` + eventNameKey + `": "` + event.Name + `"`
	case key == "permissionDecision":
		return howToRefuse(event)
	}
	return event.Name + " does not take it at all"
}

// checkOwnWords reports a refusal in words of the author's own, such as {"block": true}.
func checkOwnWords(p *check.Pass, u use, a *script.Answer) {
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
	}
}

var answerEventName = &check.Rule{
	Name:     "answer-event-name",
	Severity: check.Warning,
	Summary:  "hookSpecificOutput without the right event's name",
	Explanation: "`hookSpecificOutput` must hold `hookEventName` with the name of the event that is running. Otherwise the client throws the answer away, " +
		"a denial included. Some events, such as PreCompact and SessionEnd, take no `hookSpecificOutput` at all.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal +
		`  echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'` + "\n" + example.AfterRefusal}},
	Right: check.Example{{Path: example.GuardPath, Content: DenialScript}},
}

func checkEventName(p *check.Pass, u use, a *script.Answer) *check.Finding {
	output := a.Get(outputKey)
	if output == nil || output.Value.Kind != script.Object {
		return nil
	}
	name, hint := output.Value.Get(eventNameKey), `"`+eventNameKey+`": "`+u.event.Name+`"`
	switch {
	case !u.suits(func(e *schema.Event) bool { return e.Output != nil }):
		return p.ReportText(answerEventName, u.Text, output.Span, "%s takes no %s, so the whole answer is thrown away", u.event.Name, outputKey).WithHint("remove it")
	case name == nil && (!output.Value.Open || !u.Mentions(eventNameKey)):
		if len(u.events) > 1 {
			hint = phrase.Quote(eventNameKey) + ", from the input's hook_event_name"
		}
		return p.ReportText(answerEventName, u.Text, output.Span, "%s has no %s, so the whole answer is thrown away", outputKey, eventNameKey).WithHint("add " + hint)
	case name == nil || name.Value.Text == "" || u.suits(func(e *schema.Event) bool { return e.Name == name.Value.Text }):
	case !slices.ContainsFunc(u.Answers, func(a *script.Answer) bool { return a.Object(outputKey).Says(eventNameKey, u.event.Name) }):
		return p.ReportText(answerEventName, u.Text, name.Value.Span, "this answer names %s and runs on %s, so it is thrown away", phrase.Quote(name.Value.Text), u.event.Name).
			WithHint("write " + hint)
	}
	return nil
}

var answerInvalid = &check.Rule{
	Name:     "answer-invalid",
	Severity: check.Warning,
	Summary:  "a value that voids the whole answer",
	Explanation: "One value of the wrong type, or outside a field's few words, makes the client drop the whole answer and count the hook as failed. " +
		"`null` is a wrong type too.\n\n`decision` takes `approve` or `block`; `permissionDecision` takes `allow`, `deny`, `ask` or `defer`.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: example.BeforeRefusal + `  echo '{"decision": "deny"}'` + "\n" + example.AfterRefusal}},
	Right: check.Example{{Path: example.GuardPath, Content: DenialScript}},
}

func checkValues(p *check.Pass, u use, a *script.Answer) *check.Finding {
	if d := checkFields(p, u, a.Value, schema.AnswerFields); d != nil {
		return d
	}
	taken := slices.DeleteFunc(slices.Clone(schema.OutputFields), func(f schema.AnswerField) bool { return !slices.Contains(u.event.Output, f.Name) })
	return checkFields(p, u, a.Object(outputKey), taken)
}

func checkFields(p *check.Pass, u use, object script.Value, fields []schema.AnswerField) *check.Finding {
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
			return p.ReportText(answerInvalid, u.Text, m.Value.Span, "%s must be %s and is %s, so the whole answer is thrown away", m.Key, field.Kind, kind)
		case word != "" && field.Words != nil && !slices.Contains(field.Words, word):
			return p.ReportText(answerInvalid, u.Text, m.Value.Span, "%s cannot be %s, so the whole answer is thrown away", m.Key, phrase.Quote(word)).
				WithHint("it takes " + phrase.Or(field.Words))
		}
		if d := checkFields(p, u, m.Value, field.Fields); d != nil {
			return d
		}
	}
	return nil
}

// checkHeeded reports a sound answer that this event does nothing with.
func checkHeeded(p *check.Pass, u use, a *script.Answer) *check.Finding {
	ignored := func(rule *check.Rule, m *script.Member, what string) *check.Finding {
		return p.ReportText(rule, u.Text, m.Span, "%s ignores %s, so this has no effect", u.event.Name, what)
	}
	switch halts := a.Says("continue", "false"); {
	case a.Says("decision", "block") && !u.suits(func(e *schema.Event) bool { return e.Block != "" && !e.BlockByExit }):
		return ignored(EventCannotBlock, a.Get("decision"), `"decision": "block"`).WithHint(howToRefuse(u.event))
	case halts && !refuses(a) && !u.suits(func(e *schema.Event) bool { return e.Halts }):
		return ignored(EventCannotBlock, a.Get("continue"), `"continue": false`).WithHint(howToRefuse(u.event))
	case halts && !refuses(a) && !a.Open && !u.suits(func(e *schema.Event) bool { return !e.Guard }):
		if _, exits2 := u.refusal(); !exits2 {
			return p.ReportText(EventCannotBlock, u.Text, a.Get("continue").Span, `"continue": false ends the turn, but only after the tool has run`).
				WithHint(howToRefuse(u.event))
		}
	}
	output := a.Object(outputKey)
	if name := output.Get(eventNameKey); name == nil || name.Value.Text != "" && name.Value.Text != u.event.Name {
		return nil
	}
	for _, m := range output.Members {
		known := slices.Contains(fieldNames(schema.OutputFields), m.Key)
		switch {
		case !known || u.suits(func(e *schema.Event) bool { return slices.Contains(e.Output, m.Key) }):
		case m.Key == "permissionDecision" || m.Key == "decision" && m.Value.Kind == script.Object:
			return ignored(EventCannotBlock, &m, m.Key).WithHint(howToRefuse(u.event))
		case a.Get(m.Key) == nil:
			return ignored(answerMisplaced, &m, m.Key).WithHint("its " + outputKey + " takes " + phrase.And(u.event.Output))
		}
	}
	return nil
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

func checkUpdatedInput(p *check.Pass, u use, a *script.Answer) *check.Finding {
	input := a.Object(outputKey).Object("updatedInput")
	if input.Kind != script.Object || input.Open {
		return nil
	}
	var lacks []string
	for _, tool := range toolsOf(p, u.hook.Handler) {
		lacks = slices.DeleteFunc(slices.Clone(tool.Input[:tool.Required]), func(name string) bool { return input.Get(name) != nil })
		if len(lacks) == 0 {
			break
		}
	}
	if len(lacks) == 0 {
		return nil
	}
	return p.ReportText(partialUpdatedInput, u.Text, input.Span, "updatedInput replaces the whole input and lacks %s, so the call fails", phrase.And(lacks)).
		WithHint("start from a copy of tool_input")
}
