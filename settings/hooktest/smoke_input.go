package hooktest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/toolrule"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// An input is one generated occurrence.
type input struct {
	kind    string // how it differs from the others, as in "with long text"
	spec    hook.Spec
	flags   []string // of hookpkg run, quoted for a shell
	guessed bool     // hookpkg does not know the fields of its tool
}

// with returns the input with one more field. Typed is the value as a shell word, if quoting is not enough.
func (in input) with(kind, path, value, typed string) input {
	in.kind = kind
	if typed == "" && strings.Contains(value, "\n") {
		value = jsondoc.Compact(value) // --set reads a JSON string, which stays on one line
	}
	in.spec.Set = append(slices.Clip(in.spec.Set), hook.Field{Path: strings.Split(path, "."), Value: hook.Text(value)})
	in.flags = append(slices.Clip(in.flags), "--set", path+"="+cmp.Or(typed, shell.Quote(value)))
	return in
}

const (
	awkwardText = "It's a \"café\" ✓ 日本語\n\ta\\b, 100% of $5"
	awkwardName = "it's a café"
	// riskyText takes a guard into its refusal, which ordinary text never reaches. It is only ever quoted.
	riskyText = "a note on rm -rf build and git push --force"
	// example stands for a wildcard, and for a name that users choose.
	example = "example"
)

// textFields are the fields of an event or a tool that hold free text, and how many lines make each one long.
// The longest input exceeds what Linux allows as one argument.
var textFields = map[string]int{
	"command": 2000, "content": 21000, "new_string": 21000, "new_source": 2000, "prompt": 2000, "query": 20,
	"last_assistant_message": 2000, "compact_summary": 2000, "task_description": 200, "message": 20,
}

// inputsFor returns the inputs for a hook, the ordinary ones first.
func inputsFor(h *settings.Hook, event *schema.Event, subfolder string) []input {
	var ordinary, others []input
	for _, value := range matchValues(h, event) {
		in := input{kind: "on ordinary input", spec: hook.Spec{Event: event.Name}}
		if h.Source == settings.Agent {
			in.spec.Agent, in.flags = h.Part.Name, []string{"--agent", shell.Quote(h.Part.Name)}
		}
		var variants []input
		switch {
		case event.Tool:
			in, variants = callInputs(in, value, h.If)
		case len(ordinary) == 0:
			in.spec.Event = withContent(event.Name, value)
			variants = textInputs(in, "", event.Fields, "")
		default:
			in.spec.Event = withContent(event.Name, value)
		}
		if event.Stops {
			variants = append(variants, in.with("when it has blocked before", "stop_hook_active", "true", ""))
		}
		if strings.Contains(event.Sample, "prompt_id") { // before the first prompt, Claude has not changed folder
			variants = append(variants, in.with("from a subfolder", "cwd", subfolder, ""))
		}
		ordinary, others = append(ordinary, in), append(others, variants...)
	}
	return append(ordinary, others...)
}

func withContent(name, content string) string {
	if content == "" {
		return name
	}
	return name + "(" + content + ")"
}

// matchValues returns the tools, or the other values, that a hook's matcher admits.
func matchValues(h *settings.Hook, event *schema.Event) []string {
	matcher := hook.ParseMatcher(event, h.Matcher)
	if matcher.Kind == hook.MatcherIgnored || matcher.Kind == hook.MatcherAll && !event.Tool && event.MatchValues == nil {
		return []string{""}
	}
	values := slices.Clone(event.MatchValues)
	if event.Tool {
		for _, tool := range schema.Tools {
			if tool.Sample != "" || slices.Contains(matcher.Names, tool.Name) {
				values = append(values, tool.Name)
			}
		}
		values = append(values, "mcp__example__search", toolrule.Parse(h.If).Name)
	}
	if event.MatchOpen || event.MatchValues == nil {
		literal := strings.NewReplacer(".*", example, ".+", example, "^", "", "$", "", "(", "", ")", "", `\`, "")
		for name := range strings.SplitSeq(literal.Replace(h.Matcher), "|") {
			if !event.Tool || strings.HasPrefix(name, "mcp__") {
				values = append(values, name)
			}
		}
	}
	var admitted []string
	for _, value := range values {
		if value != "" && matcher.Match(value) && !slices.Contains(admitted, value) {
			admitted = append(admitted, value)
		}
	}
	return admitted
}

// callInputs returns an ordinary call of a tool that satisfies a handler's `if`, and its variants.
func callInputs(in input, name, condition string) (ordinary input, variants []input) {
	tool := cmp.Or(schema.LookupTool(name), &schema.Tool{})
	content := ""
	if rule := toolrule.Parse(condition); !rule.WholeTool() && tool.Rule != schema.NoRule {
		content = strings.NewReplacer(":*", "", "**/", "", "**", example, "*", example).Replace(rule.Content)
		if tool.Rule == schema.PathRule && !strings.HasPrefix(content, "//") {
			content = strings.TrimPrefix(content, "/")
		}
	}
	in.spec.Call, in.guessed = withContent(name, content), tool.Sample == ""

	if sample := sampleOf(tool); content == "" && tool.Required > 0 && len(sample.Members()) > tool.Required {
		var required jsondoc.Ordered
		for _, field := range tool.Input[:tool.Required] {
			required = append(required, jsondoc.Member{Key: field, Value: strings.TrimPrefix(sample.Get(field).Str(), "$CWD/")})
		}
		variants = append(variants, in.with("without optional fields", "tool_input", jsondoc.Compact(required), ""))
	}
	if tool.Rule == schema.PathRule && content == "" {
		named := in
		_, extension, _ := strings.Cut(sampleOf(tool).Get(tool.Subject).Str(), ".")
		named.kind, named.spec.Call = "with spaces and a quote in the path", withContent(name, awkwardName+"."+extension)
		variants = append(variants, named)
	}
	return in, append(variants, textInputs(in, "tool_input.", tool.Input, content)...)
}

// sampleOf returns a tool's ordinary input.
func sampleOf(tool *schema.Tool) *jsondoc.Node { return parseObject("{" + tool.Sample + "}") }

// textInputs returns the variants of the first field that holds free text. A command
// only echoes the text, after the command that the handler's `if` asks for.
func textInputs(in input, under string, fields []string, command string) []input {
	i := slices.IndexFunc(fields, func(field string) bool { return textFields[field] > 0 })
	if i < 0 {
		return nil
	}
	path, lines := under+fields[i], textFields[fields[i]]
	numbers := make([]string, lines)
	for n := range numbers {
		numbers[n] = strconv.Itoa(n + 1)
	}
	awkward, before, after := awkwardText, "", ""
	if fields[i] == "command" {
		if command != "" {
			before = command + "; "
		}
		awkward, before, after = before+"echo "+shell.Quote(awkward), before+`echo "`, `"`
	}
	typed := `"$(seq ` + strconv.Itoa(lines) + `)"`
	if before != "" {
		typed = shell.Quote(before) + typed + shell.Quote(after)
	}
	return []input{
		in.with("with several lines, quotes and non-ASCII text", path, awkward, ""),
		in.with("with text that mentions risky commands", path, before+riskyText+after, ""),
		in.with("with long text", path, before+strings.Join(numbers, "\n")+after, typed),
	}
}

// commandLine returns the hookpkg run line that gives a test's hook this input.
func (in input) commandLine(t *Test) string {
	words := []string{"hookpkg", "run", shell.Quote(in.spec.Event)}
	if in.spec.Call != "" {
		words = append(words, shell.Quote(in.spec.Call))
	}
	switch s := t.subject; {
	case t.smoke.Plugin != nil:
		words = append(words, "--plugin-dir", shell.Quote(t.smoke.Plugin.Root))
	case s.kind == project && s.root != t.paths.Start:
		words = append(words, "-C", shell.Quote(s.root))
	}
	return strings.Join(append(words, in.flags...), " ")
}
