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
	Explanation: "Python and Node run nothing of a script with a syntax error. They exit 1, which blocks nothing, so a guard is off.\n\n" +
		"Only some errors are found: brackets and quotes that do not pair up and, in Python, a missing colon or a wrong indentation.",
	Wrong: check.Example{examplePythonHook, {Path: "guard.py", Content: "import sys\nif 'rm -rf' in sys.stdin.read()\n    sys.exit(2)\n"}},
	Right: check.Example{{Path: "guard.py", Content: "import sys\nif 'rm -rf' in sys.stdin.read():\n    sys.exit(2)\n"}},
}

func checkCodeSyntax(p *check.Pass, c check.CommandHook, source *command.Source) {
	err, ok := errors.AsType[*tokentree.Error](source.Err)
	if !ok || !err.Certain || strings.ContainsRune(source.Text.Value, shell.Masked) {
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
		"Where only the file's name speaks against it, this is a warning.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeCommand + `"python3 \"$CLAUDE_PROJECT_DIR\"/` + example.GuardPath + `"` + example.AfterCommand}, example.Guard},
	Right: check.Example{example.GuardHook},
}

// checkInterpreter reports whether a file's name and its #! line agree on another language than it is read in.
func checkInterpreter(p *check.Pass, c check.CommandHook, source *command.Source) bool {
	f, step := source.File, source.Step
	if f == nil || step == nil || step.Direct() || step.Name() == "bun" { // bun has a shell of its own
		return false
	}
	named, given := languageName(shell.ByExtension(f.Path)), languageName(shell.Interprets([]string{step.Name()}))
	if named == "" || given == "" || named == given || named != languageName(f.Intended()) {
		return false
	}
	d := p.ReportText(wrongInterpreter, step.Text, check.WordSpan(step.Program), "%s is written in %s, and this reads it as %s, so %s",
		p.ShortPath(c.Handler, f.Path), named, given, c.DescribeFailure(check.Failure{Exits2: source.Language.IsShell() && source.Err != nil, Status: source.Status})).
		WithHint("start it with the interpreter for " + named)
	if len(f.Shebang) == 0 && source.Err == nil {
		d.As(check.Warning)
	}
	return true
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
	Explanation: "Source of more than 256 KiB or 5,000 shell commands, or with too many ways through it, is taken to be generated. " +
		"What it reads, prints and runs is not checked. Shell code is still checked for its syntax.",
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
		p.ReportText(codeNotChecked, source.Text, script.Span{}, "this code is too large to follow, so what it reads, prints and runs is not checked")
	}
}
