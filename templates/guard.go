package templates

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/toolrule"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// guardedTools lists, for each tool that a guard's rule may name, the tools that can do what the rule denies.
var guardedTools = map[string][]string{
	"Bash":       {"Bash", "PowerShell"},
	"PowerShell": {"Bash", "PowerShell"},
	"Edit":       {"Bash", "PowerShell", "Edit", "Write", "NotebookEdit"},
	"Read":       {"Bash", "PowerShell", "Edit", "Write", "NotebookEdit", "Read", "Grep"},
}

// guardMatcher returns the matcher that sends a guard every call that could break one of its rules.
func guardMatcher(rules []string) string {
	var widest []string
	for _, rule := range rules {
		if tools := guardedTools[toolrule.Parse(rule).Name]; len(tools) > len(widest) {
			widest = tools
		}
	}
	return strings.Join(widest, "|")
}

// A guard is the data of the script that denies the calls that match some rules.
type guard struct {
	script
	Library string // the Python package beside the script
}

func newGuard(h Hook) (guard, error) {
	g := guard{script: script{Hook: h}, Library: strings.NewReplacer("-", "_", ".", "_").Replace(h.Name) + "_lib"}
	if g.Library[0] <= '9' {
		g.Library = "_" + g.Library
	}
	g.Message = cmp.Or(h.Message, "This project does not allow "+strings.Join(h.Deny, " or ")+". Do not try another way; ask the user.")
	if !slices.Contains(h.Event.Output, "permissionDecision") || !h.Event.Guard {
		return g, fmt.Errorf("a guard with rules needs the event PreToolUse, not %s", h.Event.Name)
	}
	for _, text := range h.Deny {
		if err := checkGuardRule(text); err != nil {
			return g, err
		}
	}
	return g, nil
}

func checkGuardRule(text string) error {
	rule := hook.ParseIf(text)
	if guardedTools[rule.Tool] == nil || strings.TrimSpace(rule.Content) == "" || !strings.HasSuffix(text, ")") {
		return fmt.Errorf("%q is not a rule that a guard understands; write Bash(PATTERN), Edit(PATH) or Read(PATH)", text)
	}
	if flaw := rule.Flaw(); flaw != "" {
		return fmt.Errorf("the rule %q can never match: %s", text, flaw)
	}
	if calls, _ := shell.Calls(rule.Content, nil); rule.Tool == "Bash" && len(calls) > 1 && calls[0].Stmt != calls[1].Stmt {
		return fmt.Errorf("the rule %q can never match, since each command of a line is matched alone", text)
	}
	return nil
}

// About returns the paragraphs of the script's opening comment.
func (g guard) About() string {
	return "PreToolUse: denies the calls that match one of RULES, and gives Claude MESSAGE.\n\n" +
		"It reads a command as a shell would, so it also finds one behind sudo, in a loop or in bash -c. " +
		"It catches mistakes, and is not a security boundary.\n\n" + g.aboutTest()
}

// library returns the modules that the script imports.
func (g guard) library() (files []File) {
	modules := map[string][]byte{
		g.Library + "/__init__.py": fmt.Appendf(nil, "\"\"\"The modules that %s imports.\"\"\"\n", g.scriptName()),
		g.Library + "/ruff.toml":   []byte("# With this file, ruff does not apply the project's rules here.\ntarget-version = \"py39\"\n"),
	}
	addImports(modules, g.Library, []byte("from denial"))
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		files = append(files, File{name, modules[name]})
	}
	return files
}

func (g guard) tests(t testWriter) (tests []hookTest) {
	call := func(name, tool, content string) hookTest {
		return hookTest{}.with("name", g.Name+" "+name, "only", t.text(), "call", tool+"("+content+")")
	}
	for _, text := range g.Deny {
		rule := hook.ParseIf(text)
		content := fillWildcards(rule)
		tests = append(tests, call("denies "+text, rule.Tool, content).with("expect", "deny", "reason", g.Message))
		if rule.Tool == "Bash" {
			tests = append(tests, call("finds "+text+" in a longer line", "Bash", "cd . && timeout 60 "+content).with("expect", "deny"))
		}
	}
	if !slices.ContainsFunc(g.Deny, func(rule string) bool { return strings.Contains(rule, "(*") }) {
		tests = append(tests, call("does not interfere with ordinary work", "Bash", "true").with("expect", "none"))
	}
	return tests
}
