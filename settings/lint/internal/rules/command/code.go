package command

import (
	"errors"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
)

var examplePythonHook = check.ExampleFile{Path: check.ProjectSettings, Content: example.BeforeCommand + `"python3 \"$CLAUDE_PROJECT_DIR\"/guard.py"` + example.AfterCommand}

var codeSyntaxError = &check.Rule{
	Name:     "code-syntax-error",
	Severity: check.Error,
	Summary:  "Python or JavaScript that does not parse",
	Explanation: "Python and Node do not run any part of a script that has a syntax error. They exit 1, which blocks nothing, so a guard is off.\n\n" +
		"JavaScript and TypeScript are parsed in full. In Python only some errors are found: unmatched brackets and quotes, " +
		"a missing colon and wrong indentation. `hookpkg test --smoke` finds the others.",
	Wrong: check.Example{examplePythonHook, {Path: "guard.py", Content: "import sys\nif 'rm -rf' in sys.stdin.read()\n    sys.exit(2)\n"}},
	Right: check.Example{{Path: "guard.py", Content: "import sys\nif 'rm -rf' in sys.stdin.read():\n    sys.exit(2)\n"}},
}

func checkCodeSyntax(p *check.Pass, c check.CommandHook, source *command.Source, parsed javaScriptErrors) {
	err, _ := errors.AsType[*tokentree.Error](source.Err)
	startsShell := source.File != nil && source.Step.Direct() && !source.File.HasShebang()
	if source.Language == shell.JavaScript && !startsShell && (err != nil || source.Err == nil) {
		err = parsed.first(source)
	}
	if err == nil || !err.Certain || strings.ContainsRune(source.Text.Value, shell.Masked) {
		return
	}
	if f := source.File; f != nil && (f.Intended() != source.Language || f.Text.Encoding != textfile.UTF8) {
		return // a runner may hand it to something else, and it may declare an encoding of its own
	}
	p.ReportText(codeSyntaxError, source.Text, script.Span{Start: err.Offset, End: err.Offset}, "this code does not parse (%v), so %s",
		err, c.DescribeFailure(check.Failure{Status: source.Status}))
}

var wrongInterpreter = &check.Rule{
	Name:     "wrong-interpreter",
	Severity: check.Error,
	Summary:  "a script run as another language",
	Explanation: "An interpreter reads the file that it is given as its own language, whatever the `#!` line says. " +
		"This is a warning if only the file's extension suggests another language.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"python3 \"$CLAUDE_PROJECT_DIR\"/` + example.GuardPath + `"` + example.AfterCommand}, example.Guard},
	Right: check.Example{example.GuardHook},
}

// checkInterpreter reports a file that is run as one language when its name and its #! line both indicate another.
func checkInterpreter(p *check.Pass, c check.CommandHook, source *command.Source) {
	f, step := source.File, source.Step
	if f == nil || step == nil || step.Direct() || step.Name() == "bun" { // bun has a shell of its own
		return
	}
	named, given := languageName(shell.ByExtension(f.Path)), languageName(shell.Interprets([]string{step.Name()}))
	if named == "" || given == "" || named == given || named != languageName(f.Intended()) {
		return
	}
	d := p.ReportText(wrongInterpreter, step.Text, check.WordSpan(step.Program), "%s is written in %s, but this runs it as %s, so %s",
		p.ShortPath(c.Handler, f.Path), named, given, c.DescribeFailure(check.Failure{Exits2: source.Language.IsShell() && source.Err != nil, Status: source.Status})).
		WithHint("start it with the interpreter for " + named)
	if len(f.Shebang) == 0 && source.Err == nil {
		d.As(check.Warning)
	}
}

func languageName(language shell.Language) string {
	switch {
	case language.IsShell():
		return "shell"
	case language == shell.Python:
		return "Python"
	case language == shell.JavaScript:
		return "JavaScript"
	}
	return ""
}

var codeNotChecked = &check.Rule{
	Name:     "code-not-checked",
	Severity: check.Note,
	Summary:  "a command or script that is too large to check",
	Explanation: "Code with more than 256 KiB, more than 5,000 shell commands or too many possible paths is assumed to be generated. " +
		"What it reads, prints and runs is not checked. Shell code is still checked for syntax errors.",
	Wrong: check.Example{examplePythonHook, {Path: "guard.py", Content: exampleManyWays}},
	Right: check.Example{{Path: "guard.py", Content: "def a(): pass\na()\n"}},
}

const exampleManyWays = `def a(): b(); b(); b(); b(); b(); b(); b(); b(); b(); b(); b(); b()
def b(): c(); c(); c(); c(); c(); c(); c(); c(); c(); c(); c(); c()
def c(): d(); d(); d(); d(); d(); d(); d(); d(); d(); d(); d(); d()
def d(): e(); e(); e(); e(); e(); e(); e(); e(); e(); e(); e(); e()
def e(): f(); f(); f(); f(); f(); f(); f(); f(); f(); f(); f(); f()
def f(): pass
a()
`

func checkSize(p *check.Pass, source *command.Source) {
	if errors.Is(source.Err, script.ErrTooLarge) {
		p.ReportText(codeNotChecked, source.Text, script.Span{}, "this code is too large to analyse, so what it reads, prints and runs is not checked")
	}
}
