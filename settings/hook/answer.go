package hook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
)

const specific = "hookSpecificOutput"

func trim(stdout string) string { return strings.Trim(stdout, " \t\r\n\v\f\ufeff") }

// parseAnswer reads standard output as Claude Code does. It returns the answer,
// or nil for plain text, or an error if the output is invalid and counts as neither.
func parseAnswer(stdout string) (*jsondoc.Node, error) {
	text := trim(stdout)
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return nil, nil
	}
	answer, err := parseJSON(text)
	if err == nil {
		if err := validate(answer); err != nil {
			return nil, err
		}
		return answer, nil
	}
	objects, ok := jsonLines(text)
	switch {
	case !ok:
		return nil, fmt.Errorf("it is not JSON: %s", syntaxMessage(err))
	case slices.ContainsFunc(objects, hasAnswerField):
		return nil, errors.New("it is several JSON objects, not one")
	}
	return nil, nil
}

func syntaxMessage(err error) string {
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		return syntax.Message
	}
	return err.Error()
}

// jsonLines reads text in which each line is a JSON object.
func jsonLines(text string) (objects []*jsondoc.Node, ok bool) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		n, err := parseJSON(line)
		if err != nil || !n.Is(jsondoc.Object) {
			return nil, false
		}
		objects = append(objects, n)
	}
	return objects, true
}

func hasAnswerField(n *jsondoc.Node) bool {
	return slices.ContainsFunc(schema.AnswerFields, func(f schema.AnswerField) bool { return n.Get(f.Name) != nil })
}

// goesToBackground reports whether a hook's first line asks not to be waited for.
func goesToBackground(stdout string) bool {
	first, _, _ := strings.Cut(trim(stdout), "\n")
	n, err := parseJSON(first)
	return err == nil && n.Get("async").True()
}

func validate(answer *jsondoc.Node) error {
	output := answer.Get(specific)
	if err := validateFields(answer, schema.AnswerFields); err != nil || output == nil {
		return err
	}
	name := output.Get("hookEventName").Str()
	event := schema.LookupEvent(name)
	switch {
	case event == nil:
		return fmt.Errorf("%s.hookEventName is %q, which is not an event", specific, name)
	case event.Output == nil:
		return fmt.Errorf("%s does not accept %s", name, specific)
	}
	return validateFields(output, slices.DeleteFunc(slices.Clone(schema.OutputFields), func(f schema.AnswerField) bool {
		return !slices.Contains(event.Output, f.Name)
	}))
}

func validateFields(object *jsondoc.Node, fields []schema.AnswerField) error {
	for _, field := range fields {
		switch n := object.Get(field.Name); {
		case n == nil && field.Required:
			return fmt.Errorf("%s is missing %s", object.Path(), field.Name)
		case n == nil:
		case n.Kind != field.Kind:
			return fmt.Errorf("%s is %s, not %s", n.Path(), n.Kind, field.Kind)
		case field.Words != nil && !slices.Contains(field.Words, n.Text):
			return fmt.Errorf("%s is %q, not one of %s", n.Path(), n.Text, strings.Join(field.Words, ", "))
		default:
			if err := validateFields(n, field.Fields); err != nil {
				return err
			}
		}
	}
	return nil
}

// ignoredFields returns a note for each key that Claude Code ignores, with where it belongs.
func ignoredFields(answer *jsondoc.Node, event *schema.Event) (notes []string) {
	var top []string
	for _, field := range schema.AnswerFields {
		top = append(top, field.Name)
	}
	inner := append([]string{"hookEventName"}, event.Output...)
	var unknown []string
	check := func(object *jsondoc.Node, here, there []string, where string) {
		for _, n := range object.Members() {
			switch near := suggest.Nearest(n.Key, here); {
			case slices.Contains(here, n.Key):
			case slices.Contains(there, n.Key):
				notes = append(notes, fmt.Sprintf("%s is ignored: it belongs %s", n.Path(), where))
			case near != "":
				notes = append(notes, fmt.Sprintf("%s is ignored: the field is spelled %s", n.Path(), near))
			default:
				unknown = append(unknown, n.Path())
			}
		}
	}
	check(answer, top, inner, "inside "+specific)
	check(answer.Get(specific), inner, top, "at the top of the answer")
	if unknown != nil {
		notes = append(notes, fmt.Sprintf("these fields are ignored, since an answer on %s does not have them: %.100s", event.Name, strings.Join(unknown, ", ")))
	}
	return notes
}

// looksLikeAnswer reports whether plain text was likely meant as an answer.
func looksLikeAnswer(text string) bool {
	return strings.Contains(text, "{") && slices.ContainsFunc(schema.AnswerFields, func(f schema.AnswerField) bool {
		return strings.Contains(text, `"`+f.Name+`"`)
	})
}
