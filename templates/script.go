package templates

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

// A language is one that scripts are scaffolded in, from scaffolds/NAME.tmpl.
type language struct {
	name       string
	extensions []string // the first is the script's; any in a hook's name picks the language
	needs      string

	indent      string
	key         string // formats an object's key
	variable    string // formats a variable in an object
	lastComma   string
	interpolate string // formats a string with a variable: the text before, the name, the text after
	camelCase   bool
}

var languages = []language{
	{
		name: "python", extensions: []string{".py"}, needs: "python3",
		indent: "    ", key: "%q", variable: "%s", lastComma: ",", interpolate: `f"%s{%s}%s"`,
	},
	{
		name: "sh", extensions: []string{".sh", ".bash"}, needs: "jq",
		indent: "  ", key: "%q", variable: "$%s", interpolate: `"%s${%s}%s"`,
	},
	{
		// A .js file would be a module or not, as the project's package.json says.
		name: "node", extensions: []string{".mjs", ".js", ".cjs"}, needs: "node",
		indent: "  ", key: "%s", variable: "%s", lastComma: ",", interpolate: "`%s${%s}%s`", camelCase: true,
	},
}

// Languages returns the languages that a script can be scaffolded in, the default first.
func Languages() []string {
	names := make([]string, len(languages))
	for i, l := range languages {
		names[i] = l.name
	}
	return names
}

// Needs returns the program that a script scaffolded in this language calls, or "".
func Needs(language string) string {
	if l := lookupLanguage(language); l != nil {
		return l.needs
	}
	return ""
}

func lookupLanguage(name string) *language {
	if i := slices.IndexFunc(languages, func(l language) bool { return l.name == name }); i >= 0 {
		return &languages[i]
	}
	return nil
}

func (h Hook) scriptName() string { return h.Name + lookupLanguage(h.Language).extensions[0] }

// A script is the data of a language's template.
type script struct {
	Hook
	Example example
	Actions []action
	lang    *language
}

func render(name string, data any) ([]byte, error) {
	t, err := template.New(name).Funcs(template.FuncMap{"wrap": wrap, "yaml": yamlValue, "python": pythonString}).ParseFS(embedded, path.Join("scaffolds", name))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, data)
	return out.Bytes(), err
}

// About returns the paragraphs of the script's opening comment.
func (s script) About() string {
	input := "Standard input is JSON with " + strings.Join(s.Event.Fields, ", ") + ", cwd and session_id."
	if values := s.Event.MatchValues; values != nil {
		input += fmt.Sprintf(" Known values of %s: %s.", s.Event.MatchField, strings.Join(values, ", "))
	}
	return strings.Join(slices.DeleteFunc([]string{
		fmt.Sprintf("%s: runs %s.", s.Event.Name, s.Event.Fires),
		input,
		recipes[s.Event.Name].note,
		s.aboutTest(),
	}, func(paragraph string) bool { return paragraph == "" }), "\n\n")
}

func (s script) aboutTest() string {
	return fmt.Sprintf("The test is in %s. Run it with `hookpkg test`.", s.testName())
}

// Path returns the keys that lead to the example's field.
func (s script) Path() []string { return strings.Split(s.Example.Field, ".") }

// Variable returns the name under which the script holds the example's field.
func (s script) Variable() string {
	return s.Identifier(s.Example.Field[strings.LastIndex(s.Example.Field, ".")+1:])
}

// Reads reports whether the example uses its field.
func (s script) Reads() bool {
	return s.Example.Contains != "" || s.Example.Snippet != "" || strings.Contains(s.Example.Message, "%s")
}

// Identifier spells a snake_case name as the language does.
func (s script) Identifier(name string) string {
	if !s.lang.camelCase {
		return name
	}
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// Argument returns the example's message as an expression.
func (s script) Argument() string {
	if before, after, ok := strings.Cut(s.Example.Message, "%s"); ok {
		return fmt.Sprintf(s.lang.interpolate, before, s.Variable(), after)
	}
	return jsondoc.Compact(s.Example.Message)
}

// Literal returns an action's answer as an expression, in the body of a function.
func (s script) Literal(answer jsondoc.Ordered) string { return s.lang.literal(answer, s.lang.indent) }

func (l *language) literal(value any, margin string) string {
	switch value := value.(type) {
	case parameter:
		return fmt.Sprintf(l.variable, value)
	case jsondoc.Ordered:
		lines := make([]string, len(value))
		for i, member := range value {
			lines[i] = margin + l.indent + fmt.Sprintf(l.key, member.Key) + ": " + l.literal(member.Value, margin+l.indent)
		}
		return "{\n" + strings.Join(lines, ",\n") + l.lastComma + "\n" + margin + "}"
	default:
		return jsondoc.Compact(value)
	}
}

// Logs reports whether the script keeps a log.
func (s script) Logs() bool { return s.Example.Action == "log" }

// pythonString quotes text as Python's formatters would.
func pythonString(text string) string {
	quoted := jsondoc.Compact(text)
	if strings.Contains(text, `"`) && !strings.Contains(text, "'") {
		return "'" + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "'"
	}
	return quoted
}

// wrap fills text to 80 columns, with a prefix before each line.
func wrap(prefix, text string) string {
	var lines []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := prefix
		for word := range strings.FieldsSeq(paragraph) {
			if line != prefix && len(line)+len(word) > 80 {
				lines, line = append(lines, strings.TrimRight(line, " ")), prefix
			}
			line += word + " "
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return strings.Join(lines, "\n")
}
