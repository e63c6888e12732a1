package hooktest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// problems returns each way in which an outcome is not what a step expects.
func (sc *scratch) problems(step *jsondoc.Node, out *hook.Outcome) []string {
	var printed []string
	for _, r := range out.Results {
		printed = append(printed, r.Stdout, r.Stderr)
	}
	problems := slices.Concat(
		crashes(out),
		[]string{
			wrongDecision(hook.Decision(step.Get("expect").Str()), out),
			wrongText("the reason", step.Get("reason"), out.Reason),
			wrongText("the context", step.Get("context"), strings.Join(out.Context, "\n")),
			wrongText("the output", step.Get("printed"), strings.TrimSpace(strings.Join(printed, "\n"))),
		},
		wrongInput(step.Get("updatedInput"), out.UpdatedInput),
		wrongHandlers(step.Get("fired"), out),
		sc.wrongFiles(step.Get("contains")),
	)
	return slices.DeleteFunc(problems, func(problem string) bool { return problem == "" })
}

// crashes fails a step whatever it expects: a guard that crashes lets everything through, which would otherwise count as "none".
func crashes(out *hook.Outcome) (problems []string) {
	for _, r := range out.Results {
		if r.Failure != "" {
			problems = append(problems, fmt.Sprintf("the handler %s failed: %s", title(r.Hook), r.Failure))
		}
	}
	return problems
}

func wrongDecision(want hook.Decision, out *hook.Outcome) string {
	if want == "" || want == out.Decision || want == hook.Stop && out.Stop {
		return ""
	}
	problem := fmt.Sprintf("expected %s, got %s", want, out.Decision)
	switch {
	case want == hook.Block && out.Decision == hook.Deny:
		problem += " (use deny for a refused tool call)"
	case want == hook.Deny && out.Decision == hook.Block:
		problem += " (use block for anything other than a tool call)"
	case !slices.ContainsFunc(out.Results, func(r *hook.Result) bool { return r.Fires }):
		problem += ": no handler fires"
	}
	return problem
}

func wrongText(what string, part *jsondoc.Node, text string) string {
	switch {
	case part == nil || strings.Contains(text, part.Text):
		return ""
	case text == "":
		return fmt.Sprintf("expected %q in %s, which is empty", part.Text, what)
	}
	return fmt.Sprintf("expected %q in %s, which is %s", part.Text, what, excerpt(text))
}

func excerpt(text string) string {
	const most = 200
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return fmt.Sprintf("%q", text)
}

func wrongInput(want *jsondoc.Node, got map[string]any) (problems []string) {
	if want != nil && got == nil {
		return []string{"expected an updated input, got none"}
	}
	for _, field := range want.Members() {
		wanted, actual := jsondoc.Compact(value(field)), jsondoc.Compact(got[field.Key])
		if !sameJSON(wanted, actual) {
			problems = append(problems, fmt.Sprintf("expected %s for %s in the updated input, got %s", wanted, field.Key, actual))
		}
	}
	return problems
}

// sameJSON compares values, not their spelling or the order of their keys.
func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}

// title names a handler in a problem.
func title(h *settings.Hook) string {
	return fmt.Sprintf("%s (%.60s)", h.ID, h.Summary())
}

// isNamed reports whether a test means this handler by a name.
func isNamed(name string, h *settings.Hook) bool {
	return h.ID == name || strings.Contains(h.Text(), name) || strings.Contains(h.Summary(), name)
}

func wrongHandlers(want *jsondoc.Node, out *hook.Outcome) (problems []string) {
	if want == nil {
		return nil
	}
	missing := want.Strings()
	for _, r := range out.Results {
		meant := func(name string) bool { return isNamed(name, r.Hook) }
		if !r.Fires {
			continue
		}
		missing = slices.DeleteFunc(missing, meant)
		if !slices.ContainsFunc(want.Strings(), meant) {
			problems = append(problems, fmt.Sprintf("the handler %s fired, but was not expected to", title(r.Hook)))
		}
	}
	for _, name := range missing {
		problems = append(problems, fmt.Sprintf("expected the handler %q to fire", name))
	}
	return problems
}

func (sc *scratch) wrongFiles(want *jsondoc.Node) (problems []string) {
	for _, part := range want.Members() {
		path, err := sc.resolve(part.Key)
		var f *textfile.File
		if err == nil {
			f, err = disk.ReadText(path)
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf("expected the file %s: %v", part.Key, textfile.Cause(err)))
		} else {
			problems = append(problems, wrongText(part.Key, part, string(f.Text)))
		}
	}
	return problems
}
