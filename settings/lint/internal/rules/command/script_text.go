package command

import (
	"bytes"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

var scriptCRLF = &check.Rule{
	Name:     "script-crlf",
	Severity: check.Error,
	Summary:  "a script with Windows line ends",
	Explanation: "The system reads the carriage return as part of the interpreter's name in the `#!` line, and finds no such program. " +
		"A shell reads it as part of each line's last word, so `then` and `exit 0` become errors.\n\n" +
		"Python and Node accept such a file when the command names the interpreter. To stop git from converting scripts, put `*.sh text eol=lf` in `.gitattributes`.",
	Fixable: true,
	Wrong:   check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!/bin/sh\r\ngit diff --check\r\n"}},
	Right:   check.Example{{Path: example.GuardPath, Content: "#!/bin/sh\ngit diff --check\n"}},
}

func checkLineEnds(p *check.Pass, c check.CommandHook, step *command.Step) {
	if step.File.Text == nil {
		return
	}
	file, text := step.File, step.File.Text.Text
	first := bytes.Index(text, []byte("\r\n"))
	if first < 0 || strings.HasSuffix(file.Path, ".cmd") {
		return
	}
	pos, status := file.Text.At(first), check.StatusOf(step)
	// env -S splits its line at any white space.
	inShebang := step.Direct() && file.HasShebang() && pos.Line() == 1 && !slices.Contains(file.Shebang, "-S")
	var d *check.Finding
	switch language := step.Reader(); {
	case inShebang:
		d = p.Report(scriptCRLF, pos, "this script has CRLF line ends, so its #! line names a program that does not exist and %s", c.DescribeFailure(check.Failure{Status: status}))
	case !language.IsShell():
		return
	case breaksGrammar(text):
		d = p.Report(scriptCRLF, pos, "this script has CRLF line ends, which the shell cannot read, so %s", c.DescribeFailure(check.Failure{Exits2: true, Status: status}))
	default:
		d = p.Report(scriptCRLF, pos, "this script has CRLF line ends, and the shell reads each CR as part of the line's last word").As(check.Warning)
	}
	if runtime.GOOS == "windows" {
		d.As(check.Warning) // Git Bash ignores them, and git may have put them in this checkout alone
	}
	var edits []textfile.Edit
	for at := first; at+1 < len(text); at++ {
		if text[at] == '\r' && text[at+1] == '\n' {
			edits = append(edits, textfile.Edit{Start: at, End: at + 1})
		}
	}
	d.WithHint("save it with LF line ends").WithEdits(file.Text, edits...)
}

// breaksGrammar reports whether a carriage return follows a word that the shell must recognise.
func breaksGrammar(text []byte) bool {
	for line := range bytes.Lines(text) {
		words := strings.Fields(string(line))
		if !bytes.HasSuffix(line, []byte("\r\n")) || len(words) == 0 || words[0][0] == '#' {
			continue
		}
		if slices.Contains([]string{"fi", "done", "esac", "exit"}, words[0]) && len(words) <= 2 {
			return true
		}
	}
	return false
}

var scriptShebang = &check.Rule{
	Name:     "script-shebang",
	Severity: check.Error,
	Summary:  "a missing or broken #! line",
	Explanation: "The system can start a script only if its first two bytes are `#!`, followed by an absolute path. " +
		"After a blank line, a comment or a byte order mark, that line is ignored. The shell then reads the file as shell code, whatever its language, " +
		"and a handler with `args` cannot start it at all.\n\n" +
		"Linux passes everything after the path as one argument, so `env` needs `-S` if the program has arguments.",
	Wrong: check.Example{example.GuardHook, {Path: example.GuardPath, Content: "#!usr/bin/env bash\ngit diff --check\n"}},
	Right: check.Example{{Path: example.GuardPath, Content: "#!/usr/bin/env bash\ngit diff --check\n"}},
}

func checkShebang(p *check.Pass, c check.CommandHook, step *command.Step, programs *programSearch) {
	file, status := step.File, check.StatusOf(step)
	if file.Text == nil {
		return
	}
	report := func(rule *check.Rule, format string, args ...any) *check.Finding {
		d := p.Report(rule, file.Text.At(0), format, args...)
		d.End = len(file.Text.Line(1))
		return d
	}
	effect := c.DescribeFailure(check.Failure{Status: status})
	switch encoding := file.Text.Encoding; {
	case encoding != textfile.UTF8 && encoding != textfile.UTF8BOM && step.Reader() != shell.Other:
		report(scriptShebang, "this script is saved as %s, which cannot be run, so %s", encoding, effect).WithHint("save it as UTF-8")
	case !step.Direct():
	case !file.HasShebang():
		checkNoShebang(p, c, step)
	case !strings.HasPrefix(file.Shebang[0], "/"):
		report(scriptShebang, "the #! line must give an absolute path, so %s", effect).WithHint("write #!/usr/bin/env " + path.Base(file.Shebang[len(file.Shebang)-1]))
	case c.Shared && isPersonal(p, file.Shebang[0]):
		report(personalPath, "the #! line names one person's interpreter, so on other machines %s", effect).WithHint("write #!/usr/bin/env " + path.Base(file.Shebang[0]))
	case path.Base(file.Shebang[0]) == "env" && len(file.Shebang) > 2 && !strings.HasPrefix(file.Shebang[1], "-"):
		report(scriptShebang, "on Linux, env reads %s as one name, so there %s", phrase.Quote(strings.Join(file.Shebang[1:], " ")), effect).
			WithHint("write env -S").As(check.Warning)
	default:
		for i, program := range file.Interpreters() {
			switch problem, hint := programs.problem(program); {
			case problem == "":
			case i == 0:
				report(scriptShebang, "the interpreter %s, so on this machine %s", problem, effect).WithHint(hint).As(machineSeverity(p))
			case !c.ChangesPath():
				report(programNotFound, "%s, so on this machine %s", problem, effect).WithHint(hint).As(machineSeverity(p))
			}
		}
	}
}

func checkNoShebang(p *check.Pass, c check.CommandHook, step *command.Step) {
	file, status := step.File, check.StatusOf(step)
	what, hint := "this script has no #! line", "add one"
	switch {
	case len(file.Shebang) > 0:
		what, hint = "a byte order mark hides the #! line", "save the file without it"
	case bytes.Contains(file.Text.Text[:min(len(file.Text.Text), 512)], []byte("#!/")):
		what, hint = "the #! line is not at the very start", "move it there"
	case isMistypedShebang(file.Text.Line(1)):
		what, hint = "the #! line is mistyped", "start it with #!/"
	}
	switch intended := file.Intended(); {
	case step.Stmt == nil && step == c.Steps[0]:
		p.Report(scriptShebang, file.Text.At(0), `%s, and with "args" there is no shell to run it instead, so %s`, what, c.DescribeFailure(check.Failure{Status: status})).WithHint(hint)
	case intended != "" && !intended.IsShell() && len(bytes.TrimSpace(file.Text.Text)) > 0:
		p.Report(scriptShebang, file.Text.At(0), "%s, so the shell reads it as shell code and %s", what, c.DescribeFailure(check.Failure{Exits2: true, Status: status})).WithHint(hint)
	case hint != "add one":
		p.Report(scriptShebang, file.Text.At(0), "%s, so /bin/sh runs the script regardless of that line", what).WithHint(hint).As(check.Warning)
	}
}

// isMistypedShebang reports whether a line looks like !#/bin/bash or # !/usr/bin/env bash.
func isMistypedShebang(line string) bool {
	rest := strings.TrimLeft(line, "#! ")
	return rest != line && (strings.HasPrefix(rest, "/bin/") || strings.HasPrefix(rest, "/usr/bin/")) && len(strings.Fields(rest)) <= 2
}
