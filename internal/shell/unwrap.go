package shell

import (
	"cmp"
	"strings"
)

const builtins = `: . [ [[ alias bg break builtin caller cd command continue declare dirs disown echo eval exec exit export
	false fg getopts hash jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift
	shopt source test times trap true type typeset ulimit umask unalias unset wait`

// eachInput is what xargs and parallel replace with a piece of their input.
const eachInput = "{}"

// unwrap returns the call that words make, then each that it starts in turn. They share the context of base.
func unwrap(base Call, words []Word) (calls []*Call) {
	const maxWrappers = 16
	provided, inShell := false, base.Stmt != nil
	for len(words) > 0 && len(calls) <= maxWrappers {
		call := base
		call.Program, call.Args = words[0], words[1:]
		call.Origin = originOf(call.Program, provided, inShell)
		calls = append(calls, &call)
		if call.Origin == File {
			call.Script = &call.Program
		}
		if call.Origin == Builtin {
			call.readBuiltin()
		}
		r, ok := lookupRunner(call.Program.Value)
		if !ok {
			break
		}
		words, provided = r.read(&call), r.provides
		inShell = inShell && listed("builtin command", call.Program.Value)
		base.Dir = call.Dir
		if r.repeats {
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
	case !program.Known() || name == "" || name == eachInput:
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
	case r.line && strings.Contains(args[0].Source(), " "):
		call.Code, call.Language = &args[0], BashScript
	default:
		if _, known := lookupRunner(args[0].Value); sure || known {
			return args
		}
	}
	return nil
}

// skipOptions returns the arguments from the one that is run onward. Sure is false
// after an unknown flag, which may take a value. Ok is false if no operand is run.
func (r runner) skipOptions(call *Call) (args []Word, sure, ok bool) {
	sure = true
	verbs, operands := r.verbs, r.operands
	for args = call.Args; len(args) > 0; args = args[1:] {
		arg := args[0].Value
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case r.takesCode(arg) && len(args) > 1:
			call.Code, call.Language = &args[1], cmp.Or(r.language, BashScript)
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
			known, takesNext := r.cluster(arg)
			sure = sure && (known || joined || arg == "--" || listed(r.switches, arg))
			if takesNext && len(args) > 1 {
				args = args[1:]
			}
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

// cluster reads short flags that share one word, such as -xn, -c3 or -euo. It reports
// whether all of them are known, and whether the last takes the next word as its value.
func (r runner) cluster(arg string) (known, takesNext bool) {
	for i := 1; i < len(arg); i++ {
		switch flag := "-" + arg[i:i+1]; {
		case listed(r.valued, flag):
			return true, i == len(arg)-1
		case !listed(r.switches, flag):
			return false, false
		}
	}
	return true, false
}

// takesCode reports whether the next argument is source. The flag may be part of
// a cluster: anywhere in one for a shell, as in bash -ce, and otherwise at its end.
func (r runner) takesCode(arg string) bool {
	if len(arg) <= 2 || arg[0] != '-' || arg[1] == '-' {
		return listed(r.code, arg)
	}
	if listed(r.code, arg) || r.language.IsShell() && strings.Contains(arg, "c") {
		return true
	}
	last := len(arg) - 1
	return listed(r.code, "-"+arg[last:]) && !strings.ContainsFunc(arg[1:last], func(c rune) bool { return !listed(r.switches, "-"+string(c)) })
}
