package templates

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// filePlaceholder stands for the edited file in a hook's Command. The script has it in the variable FILE.
const filePlaceholder = "{file}"

var errFileAsCode = errors.New("inside single quotes or another program's code, a file's name could run as code; pass " + filePlaceholder + " as an argument of its own")

// A wrapper is the data of the script around an existing command.
type wrapper struct {
	script
	Line      string // the command, with its references to the file quoted
	NeedsFile bool
	TimeLimit int
	// Informs says that the command's output is for Claude Code to use. Otherwise only its failure matters.
	Informs          bool
	Refusal, Context action // zero where they do not apply
}

func newWrapper(h Hook) (wrapper, error) {
	line, err := quoteFile(h.Command)
	w := wrapper{
		script: script{Hook: h, lang: lookupLanguage("python")},
		Line:   line, NeedsFile: h.refersToFile(), TimeLimit: h.timeout() - min(10, h.timeout()/5),
	}
	decisions := decisionsFor(h.Event)
	switch gives := h.Event.Text || h.Event.Context && decisions == nil; {
	case gives && h.Event.Context:
		w.Informs, w.Context = true, contextAction(h.Event)
	case gives || slices.Contains(h.Event.Output, "worktreePath"):
		w.Informs = true
	case decisions != nil:
		w.Refusal = decisions[0]
	}
	w.Actions = slices.DeleteFunc([]action{w.Refusal, w.Context}, func(a action) bool { return a.Answer == nil })
	if err == nil && w.NeedsFile && !h.Event.Tool && !slices.Contains(h.Event.Fields, "file_path") {
		err = fmt.Errorf("%s has no file, so the command cannot use %s or $FILE", h.Event.Name, filePlaceholder)
	}
	return w, err
}

// About returns the paragraphs of the script's opening comment.
func (w wrapper) About() string {
	does := "Its failure is shown to the user."
	switch {
	case w.Informs:
		does = "What it prints is passed to Claude Code. " + does
	case w.Event.Guard:
		does = "If it fails, the call is refused."
	case w.Refusal.Name != "":
		does = "If it fails, the hook " + w.Event.Block + "."
	}
	return fmt.Sprintf("%s: runs a command %s.\n\n%s\n\n%s", w.Event.Name, w.Event.Fires, does, w.aboutTest())
}

func (h Hook) refersToFile() bool {
	line, _ := quoteFile(h.Command) // a command that does not parse is refused later
	return strings.Contains(line, "${FILE")
}

// quoteFile rewrites each reference to the file so that the shell takes its name as one word of text.
func quoteFile(command string) (string, error) {
	file, err := shell.Parse(command, shell.Bash)
	if err != nil || len(file.Stmts) == 0 {
		return "", fmt.Errorf("%q is not a valid shell command", command)
	}
	for _, call := range shell.Scan(file, shell.Vars{"FILE": filePlaceholder}) {
		if call.Code != nil && strings.Contains(call.Code.Value, filePlaceholder) {
			return "", errFileAsCode
		}
	}
	var out strings.Builder
	done := 0
	replace := func(node syntax.Node, old, with string) {
		start, end := shell.Start(node), shell.End(node)
		if start >= done && strings.Contains(command[start:end], old) {
			out.WriteString(command[done:start] + strings.ReplaceAll(command[start:end], old, with))
			done = end
		}
	}
	quoted := map[syntax.Node]bool{}
	for node := range syntax.Preorder(file) {
		with := `"${FILE}"`
		if quoted[node] {
			with = "${FILE}"
		}
		switch node := node.(type) {
		case *syntax.DblQuoted:
			for _, part := range node.Parts {
				quoted[part] = true
			}
		case *syntax.SglQuoted:
			if node.Value != filePlaceholder && strings.Contains(node.Value, filePlaceholder) {
				return "", errFileAsCode // as in a program for awk or jq
			}
			replace(node, "'"+filePlaceholder+"'", with)
		case *syntax.Lit:
			replace(node, filePlaceholder, with)
		case *syntax.ParamExp:
			if text := command[shell.Start(node):shell.End(node)]; text == "$FILE" || text == "${FILE}" {
				replace(node, text, with)
			}
		}
	}
	return out.String() + command[done:], nil
}

// tests replace the command, so they show what the hook makes of a success and of a failure.
func (w wrapper) tests(t testWriter) []hookTest {
	with := func(name, command string, set ...any) hookTest {
		return t.occurrence(name, "", set...).with("env", object("HOOKPKG_TEST_COMMAND", command))
	}
	if w.NeedsFile && w.Event.Tool && !strings.HasSuffix(t.sample.subject(), "_path") {
		return []hookTest{with("skips a call that has no file", "exit 1").with("fired", []string{t.text()}, "expect", "none")}
	}
	const succeeds, fails = "echo example output", "echo example output; exit 1"
	switch {
	case w.Context.Name != "":
		return []hookTest{with("gives Claude what the command prints", succeeds).with("expect", "none", "context", "example output")}
	case w.Informs:
		return []hookTest{with("passes on what the command prints", succeeds).with("printed", "example output")}
	case w.Refusal.Name == "":
		return []hookTest{with("runs the command", "echo ran > log").with("contains", object("log", "ran"))}
	}
	tests := []hookTest{
		with("does not interfere if the command succeeds", succeeds).with("fired", []string{t.text()}, "expect", "none"),
		with("blocks if the command fails", fails).with("expect", refusal(w.Event), "reason", "example output"),
	}
	if w.Event.Stops {
		tests = append(tests, with("does not block twice in a row", fails, "stop_hook_active", true).with("expect", "none"))
	}
	return tests
}
