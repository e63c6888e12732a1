package templates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/token"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A hookTest is one test of a scaffold: its keys, in order.
type hookTest jsondoc.Ordered

func (t hookTest) with(pairs ...any) hookTest { return slices.Concat(t, hookTest(object(pairs...))) }

// A testWriter writes the tests of one scaffold.
type testWriter struct {
	Hook
	sample sample
}

func (h Hook) testName() string { return h.Name + testSuffix }

// text returns a part of the handler's text that distinguishes it from the project's other handlers.
func (w testWriter) text() string {
	switch w.Type {
	case schema.Command:
		return "/" + w.scriptName()
	case schema.HTTP:
		return w.URL
	case schema.MCPTool:
		return w.Server + "/" + w.Tool
	default:
		if w.Prompt == "" {
			return "the " + w.Name + " check"
		}
		return w.Prompt
	}
}

// occurrence starts a test on the sample, with other content for a call, and fields set.
func (w testWriter) occurrence(name, content string, set ...any) hookTest {
	t := hookTest{}.with("name", w.Name+" "+name, "only", w.text(), "event", w.Event.Name)
	switch {
	case w.Event.Tool:
		t = t.with("call", w.sample.call(cmp.Or(content, w.sample.content)))
	case w.sample.value != "" && !slices.Contains(set, any(w.Event.MatchField)):
		set = append(set, w.Event.MatchField, w.sample.value)
	}
	if len(set) > 0 {
		t = t.with("set", object(set...))
	}
	return t
}

// replyTests tests a handler that asks a model or a server, whose reply the test supplies.
func (w testWriter) replyTests() []hookTest {
	key, pass := "answer", object()
	refuse := object()
	if decisions := decisionsFor(w.Event); len(decisions) > 0 && decisions[0].Answer != nil {
		refuse = withReason(decisions[0].Answer)
	}
	if slices.Contains(w.Event.Output, "worktreePath") {
		pass = specific(w.Event, "worktreePath", "/tmp/worktree")
	}
	if asksModel(w.Type) {
		key, pass, refuse = "verdict", object("ok", true), object("ok", false, "reason", "example reason")
	}
	tests := []hookTest{
		w.occurrence("fires, and does not block", "").with(key, pass, "fired", []string{w.text()}, "expect", "none"),
	}
	if len(refuse) > 0 {
		tests = append(tests, w.occurrence("blocks when the reply is a refusal", "").with(key, refuse, "expect", refusal(w.Event), "reason", "example reason"))
	}
	return tests
}

// withReason returns an answer with a text in the place of its parameter.
func withReason(answer jsondoc.Ordered) jsondoc.Ordered {
	answer = slices.Clone(answer)
	for i, member := range answer {
		switch value := member.Value.(type) {
		case parameter:
			answer[i].Value = "example reason"
		case jsondoc.Ordered:
			answer[i].Value = withReason(value)
		}
	}
	return answer
}

func (w testWriter) scriptTests(shown example) []hookTest {
	var tests []hookTest
	if shown.Contains != "" {
		tests = append(tests, w.occurrence("does not interfere with ordinary work", "").with("fired", []string{w.text()}, "expect", "none"))
	}
	t, fires := w.triggerTest(shown)
	if !fires {
		return tests
	}
	if shown.setup != "" {
		t = t.with("setup", shown.setup)
	}
	tests = append(tests, t.with(w.effect(shown)...))
	if w.Event.Stops {
		again := w.occurrence("does not block twice in a row", "", shown.Field, shown.trigger, "stop_hook_active", true)
		tests = append(tests, again.with("expect", "none"))
	}
	return tests
}

// triggerTest starts the test in which an example acts, and reports whether the hook's filters let it.
func (w testWriter) triggerTest(e example) (t hookTest, fires bool) {
	filtered := w.If != "" && hook.ParseIf(w.If).Content != ""
	switch {
	case e.trigger == "":
		return w.occurrence(e.Does, ""), true
	case e.subject == "command" && filtered:
		return w.occurrence(e.Does, w.sample.content+" && "+e.trigger), true
	case e.subject != "":
		return w.occurrence(e.Does, e.trigger), !filtered
	case e.AsJSON:
		return w.occurrence(e.Does, "", e.Field+".text", e.trigger), true
	default:
		fires = e.Field != w.Event.MatchField || hook.ParseMatcher(w.Event, w.Matcher).Match(e.trigger)
		return w.occurrence(e.Does, "", e.Field, e.trigger), fires
	}
}

// effect returns the keys and values that assert what an example does.
func (w testWriter) effect(e example) []any {
	start, _, _ := strings.Cut(e.Message, "%s")
	switch e.Action {
	case "deny", "block":
		return []any{"expect", e.Action, "reason", start}
	case "add_context":
		return []any{"expect", "none", "context", start}
	case "ring":
		return []any{"expect", "none", "printed", "terminalSequence"}
	case "log":
		folder := "${CLAUDE_CONFIG_DIR}/logs/"
		if w.InBundle {
			folder = "${CLAUDE_PLUGIN_DATA}/"
		}
		return []any{"expect", "none", "contains", object(folder+w.Name+".log", start)}
	default:
		return []any{"expect", "none", "printed", start}
	}
}

// yamlValue writes a value on one line. JSON is YAML, but plain text reads better bare.
func yamlValue(value any) string {
	text, ok := value.(string)
	if ok && !token.IsNeedQuoted(text) && jsondoc.Compact(text) == `"`+text+`"` {
		return text
	}
	return jsondoc.Inline(value)
}

// refusal returns the decision that Claude Code derives from a hook's refusal on an event.
func refusal(event *schema.Event) string {
	if event.Guard {
		return "deny"
	}
	return "block"
}
