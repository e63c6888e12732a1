package bashview

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// ambient are the variables that Claude Code takes to be set, to a value that it does not know.
var ambient = []string{
	"PWD", "OLDPWD", "USER", "LOGNAME", "SHELL", "PATH", "HOSTNAME", "UID", "EUID", "PPID", "RANDOM", "SECONDS",
	"LINENO", "TMPDIR", "BASH_VERSION", "BASHPID", "SHLVL", "IFS", "?", "$", "#", "!", "-",
}

func (r *reader) variable(name string) (value string, set bool) {
	if value, set = r.vars[name]; set {
		return value, true
	}
	return shell.Hole, slices.Contains(ambient, name)
}

// assign reads an assignment that lasts, and returns its value. Later words
// see that value only if it is trusted and the variable's first.
func (r *reader) assign(a *syntax.Assign, trusted bool) string {
	name, value := a.Name.Value, r.value(a)
	if name == "HOME" {
		r.giveUp("an assignment to HOME")
	}
	_, again := r.vars[name]
	if !trusted || again || a.Append || name == "PATH" || strings.Contains(value, shell.Hole) {
		r.vars[name] = shell.Hole
	} else {
		r.vars[name] = value
	}
	return value
}

// value returns the value of an assignment. Unlike an argument, it may be one bare expansion.
func (r *reader) value(a *syntax.Assign) string {
	if a.Array != nil || a.Index != nil || a.Name.Value == "IFS" {
		r.giveUp("the assignment " + quote(r.source(a)))
	}
	if a.Value == nil {
		return ""
	}
	if subst, ok := onlyPart[*syntax.CmdSubst](a.Value); ok {
		r.substitution(subst)
		return shell.Hole
	}
	if param, ok := onlyPart[*syntax.ParamExp](a.Value); ok {
		return r.parameter(param)
	}
	value := r.word(a.Value)
	if strings.Contains(value, "~") {
		r.giveUp("a ~ in an assignment")
	}
	return value
}

// parameter returns the value of $NAME where the shell would not split it.
func (r *reader) parameter(param *syntax.ParamExp) string {
	if !param.Short {
		r.giveUp(quote(r.source(param)))
		return shell.Hole
	}
	value, set := r.variable(param.Param.Value)
	if !set {
		r.giveUpAtExpansion(param)
	}
	return value
}
