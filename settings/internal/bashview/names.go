package bashview

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// runners may run their arguments, so their name says nothing of what runs.
var runners = []string{
	".", "alias", "awk", "bash", "builtin", "busybox", "caffeinate", "chroot", "chrt", "command", "dash", "doas",
	"env", "eval", "exec", "find", "fish", "flock", "ionice", "ksh", "ltrace", "nice", "nocorrect", "node", "noglob",
	"nohup", "nsenter", "parallel", "perl", "pkexec", "printf", "python", "python3", "read", "ruby", "runuser",
	"script", "set", "setsid", "sh", "source", "stdbuf", "strace", "su", "sudo", "taskset", "test", "time", "timeout",
	"trap", "unbuffer", "unset", "unshare", "watch", "xargs", "zsh",
}

// commandNames returns the names of a lone simple command and of those
// substituted in it, if all have the plain shape of if-bash-names-only-limits.
func commandNames(stmts []*syntax.Stmt) ([]string, bool) {
	if len(stmts) != 1 || stmts[0].Negated || len(stmts[0].Redirs) > 0 {
		return nil, false
	}
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 {
		return nil, false
	}
	name := call.Args[0].Lit()
	if name == "" || strings.ContainsAny(name, `\*?[~{$`) || slices.Contains(runners, path.Base(name)) {
		return nil, false
	}
	names := []string{name}
	for _, arg := range call.Args[1:] {
		if param, ok := onlyPart[*syntax.ParamExp](arg); ok && param.Short {
			continue
		}
		inner, ok := substitutedNames(arg.Parts, false)
		if !ok || arg.Lit() == "=" {
			return nil, false
		}
		names = append(names, inner...)
	}
	return names, true
}

func substitutedNames(parts []syntax.WordPart, quoted bool) (names []string, ok bool) {
	for _, part := range parts {
		var inner []string
		switch part := part.(type) {
		case *syntax.Lit:
			ok = quoted || !strings.ContainsAny(part.Value, `\$`)
		case *syntax.DblQuoted:
			inner, ok = substitutedNames(part.Parts, true)
		case *syntax.CmdSubst:
			inner, ok = commandNames(part.Stmts)
		default:
			ok = false
		}
		if !ok {
			return nil, false
		}
		names = append(names, inner...)
	}
	return names, true
}
