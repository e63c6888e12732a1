package shell

import (
	"path"
	"slices"
	"strings"
)

// A Language is what an interpreter reads.
type Language string

// The languages. Sh is whatever /bin/sh is, which may be dash.
const (
	Sh         Language = "sh"
	BashScript Language = "bash"
	Zsh        Language = "zsh"
	Python     Language = "python"
	JavaScript Language = "javascript" // TypeScript too
	Other      Language = "other"
)

// IsShell reports whether this package's parser reads the language.
func (l Language) IsShell() bool { return l == Sh || l == BashScript || l == Zsh }

// A runner is a program that runs something which its arguments name. Lists are separated by spaces.
type runner struct {
	language Language // of its operand; empty where that is a command
	verbs    string   // one of these must come first
	verb     string   // this may come first
	operands int      // how many come before the one that is run
	valued   string   // flags that take a value
	switches string   // flags that take none
	code     string   // flags whose value is source
	other    string   // flags with which it runs no operand
	chdir    string   // flags whose value is the folder to run in
	provides bool     // it finds its command without the PATH
	tasks    bool     // an operand without a script's extension is a task or a subcommand
}

func lookupRunner(name string) (runner, bool) {
	name = strings.TrimSuffix(name, ".exe")
	if strings.HasPrefix(name, "python") && strings.Trim(name[len("python"):], "0123456789.") == "" {
		name = "python"
	}
	if r, ok := interpreter(name); ok {
		return r, true
	}
	return wrapper(name)
}

func interpreter(name string) (runner, bool) {
	shell := runner{
		code: "-c", valued: "-o -O -eo -euo --rcfile", other: "-n --version",
		switches: "-e -u -x -l -i -eu -ex -eux --login --norc --noprofile",
	}
	node := runner{
		language: JavaScript, code: "-e --eval -p --print", other: "-v --version -c --check --test --run",
		valued: "-r --require --import --loader --env-file --input-type --tsconfig --config",
	}
	switch name {
	case "sh", "dash", "ash":
		shell.language = Sh
		return shell, true
	case "bash":
		shell.language = BashScript
		return shell, true
	case "zsh", "ksh":
		shell.language = Zsh
		return shell, true
	case "python", "py", "pypy3":
		return runner{language: Python, code: "-c", valued: "-W -X", other: "-m -V --version", switches: "-u -B -I -E -s -S -O -3"}, true
	case "node", "nodejs":
		return node, true
	case "tsx", "ts-node":
		node.tasks = true
		return node, true
	case "bun", "deno":
		node.tasks, node.verb, node.chdir = true, "run", "--cwd"
		return node, true
	case "ruby", "perl":
		return runner{language: Other, code: "-e -E", valued: "-I -r", tasks: true}, true
	case "php":
		return runner{language: Other, code: "-r", valued: "-d", other: "-l", tasks: true}, true
	case "pwsh", "powershell":
		return runner{language: Other, code: "-c -Command", valued: "-ExecutionPolicy", tasks: true}, true
	}
	return runner{}, false
}

func wrapper(name string) (runner, bool) {
	switch name {
	case "exec", "nohup", "setsid", "time":
		return runner{switches: "-f -p"}, true
	case "command":
		return runner{other: "-v -V", switches: "-p"}, true
	case "env":
		return runner{valued: "-u --unset", chdir: "-C --chdir", switches: "-i -S"}, true
	case "timeout", "gtimeout":
		return runner{operands: 1, valued: "-k -s --kill-after --signal", switches: "--foreground --preserve-status"}, true
	case "nice", "stdbuf":
		return runner{valued: "-n -i -o -e", switches: "-oL -eL -o0"}, true
	case "sudo":
		return runner{valued: "-u -g", switches: "-n -E -H"}, true
	case "xargs":
		return runner{valued: "-I -n -P -L -d", switches: "-r -0 -t -I{} -n1"}, true
	case "npx", "bunx", "pnpx":
		return runner{provides: true, valued: "-p --package --prefix", other: "-c", switches: "-y --yes --no-install -q --quiet --bun"}, true
	case "npm", "pnpm", "yarn":
		return runner{provides: true, verbs: "exec dlx", switches: "-y --yes --silent"}, true
	case "uv":
		return runner{
			provides: true, verbs: "run", chdir: "--directory", other: "-m --module",
			valued:   "--with --with-requirements --python -p --project --group --extra --env-file --package",
			switches: "-q --quiet -s --script --no-project --no-sync --frozen --locked --isolated --offline",
		}, true
	case "poetry", "pipenv", "pdm":
		return runner{provides: true, verbs: "run"}, true
	}
	return runner{}, false
}

// Interprets returns the language of the interpreter that a command line such as a #! line starts.
func Interprets(argv []string) Language {
	for _, call := range ExecCalls(argv, nil, nil) {
		if r, ok := lookupRunner(call.Name()); ok && r.language != "" {
			return r.language
		}
	}
	return ""
}

// ByExtension returns the language that a file's name suggests, or "".
func ByExtension(name string) Language {
	switch path.Ext(name) {
	case ".sh", ".bash":
		return BashScript
	case ".zsh":
		return Zsh
	case ".py":
		return Python
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return JavaScript
	case ".rb", ".pl", ".php", ".ps1":
		return Other
	}
	return ""
}

func listed(list, word string) bool {
	if !strings.Contains(list, word) {
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

const builtins = `: . [ [[ alias bg break builtin caller cd command continue declare dirs disown echo eval exec exit export
	false fg getopts hash jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift
	shopt source test times trap true type typeset ulimit umask unalias unset wait`

// unwrap returns the call that words make, then each that it starts in turn. They share the context of base.
func unwrap(base Call, words []Word) (calls []*Call) {
	const mostWrappers = 16
	for provided := false; len(words) > 0 && len(calls) <= mostWrappers; {
		call := base
		call.Program, call.Args = words[0], words[1:]
		call.Origin = originOf(call.Program, provided, base.Stmt != nil && len(calls) == 0)
		calls = append(calls, &call)
		if call.Origin == File {
			call.Script = &call.Program
		}
		if call.Origin == Builtin {
			call.readBuiltin()
		}
		r, ok := lookupRunner(call.Name())
		if !ok {
			break
		}
		words, provided = r.read(&call), r.provides
		base.Dir = call.Dir
		if call.Name() == "xargs" {
			base.Redirected, base.PipedFrom, base.Status = true, nil, max(base.Status, Tested)
		}
	}
	return calls
}

func originOf(program Word, provided, inShell bool) Origin {
	switch name := program.Value; {
	case provided && !IsAbs(name) && !strings.HasPrefix(name, "."):
		return Provided
	case strings.Contains(name, "/") || IsAbs(name):
		return File
	case !program.Known() || name == "":
		return Unknown
	case inShell && listed(builtins, name):
		return Builtin
	}
	return OnPath
}

func (c *Call) readBuiltin() {
	switch name := c.Program.Value; {
	case len(c.Args) == 0:
	case name == "." || name == "source":
		c.Script, c.Language = &c.Args[0], BashScript
	case name == "eval" && len(c.Args) == 1:
		c.Code, c.Language = &c.Args[0], BashScript
	}
}

// read notes in call the script or code that r is given, or returns the command that it is to start.
func (r runner) read(call *Call) (command []Word) {
	args, sure, ok := r.skipOptions(call)
	switch {
	case !ok:
	case r.language != "" && (len(args) == 0 || args[0].Value == "-"):
		call.Code, call.Language = call.Document, r.language
	case len(args) == 0:
	case r.language != "":
		if sure && !r.tasks || ByExtension(args[0].Value) != "" {
			call.Script, call.Language = &args[0], r.language
		}
	case r.verbs == "run" && ByExtension(args[0].Value) == Python:
		call.Script, call.Language = &args[0], Python
	default:
		if _, known := lookupRunner(args[0].Value); sure || known {
			return args
		}
	}
	return nil
}

// skipOptions returns the arguments from the one that is run on. After a flag that
// is not known, which may take a value, it is not sure; it is not ok where none is run.
func (r runner) skipOptions(call *Call) (args []Word, sure, ok bool) {
	sure = true
	verbs, operands := r.verbs, r.operands
	for args = call.Args; len(args) > 0; args = args[1:] {
		arg := args[0].Value
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case r.takesCode(arg) && len(args) > 1:
			call.Code, call.Language = &args[1], r.language
			return nil, false, false
		case arg == "-s" && r.language.IsShell():
			return nil, true, true
		case listed(r.other, flag), listed(r.code, flag):
			return nil, false, false
		case listed(r.chdir, flag) && joined:
			call.Dir = inFolder(call.Dir, value)
		case listed(r.chdir, arg) && len(args) > 1:
			args = args[1:]
			call.Dir = inFolder(call.Dir, args[0].Value)
		case listed(r.valued, arg) && len(args) > 1:
			args = args[1:]
		case strings.HasPrefix(arg, "-") && arg != "-":
			sure = sure && (joined || arg == "--" || listed(r.switches, arg))
		case joined && call.Name() == "env", arg == r.verb && arg != "":
		case verbs != "":
			if !listed(verbs, arg) {
				return nil, false, false
			}
			verbs = ""
		case operands > 0:
			operands--
		default:
			return args, sure, true
		}
	}
	return nil, sure, true
}

// takesCode reports whether the next argument is source. A shell takes -c in a cluster, as in bash -lc.
func (r runner) takesCode(arg string) bool {
	cluster := len(arg) > 2 && arg[0] == '-' && arg[1] != '-' && slices.Contains([]byte(arg), 'c')
	return listed(r.code, arg) || cluster && r.language.IsShell()
}
