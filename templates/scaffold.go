package templates

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

// ErrUnsupported is the cause of the error for a handler type that has no effect on its event.
var ErrUnsupported = errors.New("this hook would have no effect")

// A Hook describes a hook to scaffold. Only Event is always required.
type Hook struct {
	Event    *schema.Event
	Name     string             // of its files; by default such as "stop" or "stop-prompt"
	Type     schema.HandlerType // by default command
	Language string             // of a command's script; by default that of Name's extension, or the first of Languages
	Matcher  string             // by default the usual one for the event
	If       string

	// A script is finished if it has one of Command and Deny, and otherwise an example to edit.
	Command string   // a shell command to run, in which {file} stands for the edited file
	Deny    []string // rules such as Bash(git push *), Edit(PATH) and Read(PATH)
	Message string   // what Claude is told about a call that Deny matches

	Prompt       string // by default one written for the event
	URL          string
	Server, Tool string
	Input        map[string]string // the arguments of an MCP tool

	// [Hook.Plan] sets these two from its place.
	Folder   string // the script's folder, as a word of the handler's shell command
	InBundle bool
}

// A Scaffold is the content to write for a hook.
type Scaffold struct {
	Script  File   // zero unless the handler is a command
	Library []File // what the script imports
	Test    File   // a hook test
	Group   any    // the JSON value to append to the event's groups
}

// A File is a file to write, by its slash-separated path from a folder that the caller picks.
type File struct {
	Name    string
	Content []byte
}

// Types returns the handler types that have an effect on an event. Where Claude
// Code ignores a block, it also ignores the decision of a prompt or an agent.
func Types(event *schema.Event) []schema.HandlerType {
	return slices.DeleteFunc(slices.Clone(event.Types), func(t schema.HandlerType) bool {
		return asksModel(t) && event.Block == ""
	})
}

func asksModel(t schema.HandlerType) bool { return t == schema.Prompt || t == schema.Agent }

// WithDefaults returns the hook with its name, type, language and matcher filled in.
func (h Hook) WithDefaults() Hook {
	h.Type = cmp.Or(h.Type, schema.Command)
	h.Name = cmp.Or(h.Name, h.nameFromPurpose(), strings.TrimSuffix(kebabCase(h.Event.Name)+"-"+string(h.Type), "-command"))
	if h.Type == schema.Command {
		for _, l := range languages {
			if extension := path.Ext(h.Name); slices.Contains(l.extensions, extension) {
				h.Name, h.Language = strings.TrimSuffix(h.Name, extension), cmp.Or(h.Language, l.name)
			}
		}
		h.Language = cmp.Or(h.Language, languages[0].name)
	}
	h.Matcher = cmp.Or(h.Matcher, defaultMatcher(h))
	return h
}

// Finished reports whether the hook needs no logic of the user's own.
func (h Hook) Finished() bool { return h.Command != "" || len(h.Deny) > 0 }

// nameFromPurpose returns a name such as npm-test or deny-git-push, or "".
func (h Hook) nameFromPurpose() string {
	text, most := h.Command, 3
	if len(h.Deny) > 0 {
		text, most = "deny "+strings.TrimPrefix(h.Deny[0], "Bash"), 4
	}
	text, _, _ = strings.Cut(strings.ReplaceAll(strings.ToLower(text), filePlaceholder, ""), " -")
	words := strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words[:min(len(words), most)], "-")
	if len(words) == 1 {
		return "run-" + name // a script must not be named after a Python module
	}
	return name[:min(len(name), 40)]
}

func (h Hook) timeout() int {
	if h.Command != "" && h.Event.Block != "" && !h.Event.Text {
		return 600 // a check may be a whole test suite
	}
	return cmp.Or(recipes[h.Event.Name].timeout, 30)
}

// Scaffold returns the hook's script, test and group. An error always means
// that the description is invalid.
func (h Hook) Scaffold() (*Scaffold, error) {
	h = h.WithDefaults()
	if err := cmp.Or(h.checkType(), h.checkName(), h.checkTarget(), h.checkFilters()); err != nil {
		return nil, err
	}
	occurrence, err := findSample(h)
	if err != nil {
		return nil, err
	}
	s := &Scaffold{Group: h.group()}
	tests, err := s.writeScript(testWriter{h, occurrence})
	if err != nil {
		return nil, err
	}
	content, err := render("hooktest.tmpl", tests)
	s.Test = File{h.testName(), content}
	return s, err
}

// writeScript fills in the script, if the hook has one, and returns the hook's tests.
func (s *Scaffold) writeScript(t testWriter) (tests []hookTest, err error) {
	var data any
	name := t.Language
	switch h := t.Hook; {
	case h.Type != schema.Command:
		return t.replyTests(), nil
	case h.Command != "":
		w, err := newWrapper(h)
		if err != nil {
			return nil, err
		}
		name, data, tests = "command", w, w.tests(t)
	case len(h.Deny) > 0:
		g, err := newGuard(h)
		if err != nil {
			return nil, err
		}
		name, data, tests, s.Library = "deny", g, g.tests(t), g.library()
	default:
		shown := chooseExample(h, t.sample)
		data, tests = script{Hook: h, Example: shown, Actions: actionsFor(h.Event, shown), lang: lookupLanguage(h.Language)}, t.scriptTests(shown)
	}
	s.Script.Name = t.scriptName()
	s.Script.Content, err = render(name+".tmpl", data)
	return tests, err
}

func (h Hook) group() jsondoc.Ordered {
	if h.Matcher == "" {
		return object("hooks", []any{h.handler()})
	}
	return object("matcher", h.Matcher, "hooks", []any{h.handler()})
}

func (h Hook) handler() jsondoc.Ordered {
	handler := jsondoc.Ordered{{Key: "type", Value: h.Type}}
	add := func(key string, value any) { handler = append(handler, jsondoc.Member{Key: key, Value: value}) }
	if h.If != "" {
		add("if", h.If)
	}
	switch h.Type {
	case schema.Command:
		// The script is run directly: `python3 missing.py` exits 2, which blocks.
		add("command", h.Folder+"/"+h.scriptName())
		add("timeout", h.timeout())
		if h.Event.Guard {
			add("onFailure", "block")
		}
	case schema.Prompt, schema.Agent:
		add("prompt", h.promptText())
		if h.Type == schema.Prompt && h.Event.Tool {
			add("continueOnBlock", true) // Otherwise a refusal ends the whole turn.
		}
	case schema.HTTP:
		add("url", h.URL)
	case schema.MCPTool:
		add("server", h.Server)
		add("tool", h.Tool)
		if len(h.Input) > 0 {
			add("input", h.Input)
		}
	}
	return handler
}

func (h Hook) checkType() error {
	usable := Types(h.Event)
	if slices.Contains(usable, h.Type) {
		return nil
	}
	var names []string
	for _, t := range usable {
		names = append(names, string(t))
	}
	all := []string{"command", "prompt", "agent", "http", "mcp_tool"}
	if !slices.Contains(all, string(h.Type)) {
		return fmt.Errorf("%q is not a handler type (%s)%s", h.Type, strings.Join(all, ", "), suggest.DidYouMean(string(h.Type), all))
	}
	why := "does not run"
	if h.Event.Runs(h.Type) {
		why = "ignores the decision of"
	}
	return fmt.Errorf("%w: Claude Code %s %s handlers on %s; use one of these types: %s",
		ErrUnsupported, why, h.Type, h.Event.Name, strings.Join(names, ", "))
}

// shadowed are modules that the Python scripts import, directly or not. A script
// of such a name would take the module's place for every script in its folder.
var shadowed = []string{
	"annotationlib", "ast", "collections", "contextlib", "copyreg", "enum", "fcntl", "functools", "json", "keyword", "locale", "random", "shutil", "tempfile", "fnmatch",
	"math", "operator", "re", "reprlib", "select", "selectors", "signal", "subprocess", "threading", "types", "typing", "warnings",
}

// checkName accepts only names that need no quoting in a path, a command or a script.
func (h Hook) checkName() error {
	switch {
	case plugin.CheckName(h.Name) != nil && plugin.CheckName(hyphenate(h.Name)) == nil:
		return fmt.Errorf("a hook's name cannot contain spaces; try %q", hyphenate(h.Name))
	case plugin.CheckName(h.Name) != nil:
		return fmt.Errorf(`%q is not a valid hook name: start with a letter or a digit, use only letters, digits, "-", "_" and ".", `+
			`and avoid names that Windows reserves, such as "con"`, h.Name)
	case h.Language == "python" && slices.Contains(shadowed, h.Name):
		return fmt.Errorf("a script named %s would hide the Python module of that name; choose another name", h.scriptName())
	}
	return nil
}

func (h Hook) checkTarget() error {
	switch {
	case h.Command != "" && len(h.Deny) > 0:
		return errors.New("a hook either runs a command or denies calls; create one hook for each")
	case h.Message != "" && len(h.Deny) == 0:
		return errors.New("a message needs a rule to deny")
	case h.Finished() && h.Language != "python":
		return errors.New("the script for a command or for rules is always in Python, and needs no editing")
	case !utf8.ValidString(h.Command + h.Message + strings.Join(h.Deny, "")):
		return errors.New("the command, the rules and the message must be valid UTF-8")
	}
	switch h.Type {
	case schema.Command:
		if lookupLanguage(h.Language) == nil {
			return fmt.Errorf("%q is not a script language (%s)%s",
				h.Language, strings.Join(Languages(), ", "), suggest.DidYouMean(h.Language, Languages()))
		}
	case schema.Prompt, schema.Agent:
		if strings.TrimSpace(h.promptText()) == "" {
			return errors.New("the prompt is empty")
		}
	case schema.HTTP:
		if u, err := url.Parse(h.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return fmt.Errorf("%q is not an http or https URL", h.URL)
		}
	case schema.MCPTool:
		if h.Server == "" || h.Tool == "" {
			return errors.New("an mcp_tool handler needs a server and a tool")
		}
	}
	return nil
}

// hyphenate joins the words of a name with hyphens.
func hyphenate(name string) string { return strings.Join(strings.Fields(name), "-") }

func kebabCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('-')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
