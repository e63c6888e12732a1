package permission

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/settings/internal/bashview"
)

// A certainty is an answer that the recordings may leave open.
type certainty int

const (
	no certainty = iota
	perhaps
	yes
)

func surely(condition bool) certainty {
	if condition {
		return yes
	}
	return no
}

// known is for a test that only recognises what was recorded.
func known(condition bool) certainty { return max(surely(condition), perhaps) }

// A reader is a program, or a subcommand, that is read-only with certain flags.
// Its lists are separated by spaces.
type reader struct {
	flags   string // a flag that takes a value ends in "="
	refused string // flags that are known to ask; about any other, nothing is known
	globs   bool   // an unquoted wildcard is harmless
	// lists says that an operand makes it write, unless one of these flags is given.
	lists string
}

// isReadOnly says whether a command needs no allow rule in a basic line (readonly-*).
func isReadOnly(command words) certainty {
	for listed(readOnlyWrappers, command.program()) && len(command) > 1 {
		inner := command.unwrap()
		if inner == nil || strings.HasPrefix(command[1].Value, "-") {
			return no
		}
		if command.program() == "xargs" {
			return surely(listed(readOnlyBehindXargs, inner.program()))
		}
		command = inner
	}
	args := command.values()
	hasGlob := slices.ContainsFunc(command, func(w bashview.Word) bool { return w.Glob })
	if listed(readOnlyWithGlobs, args[0]) || slices.Contains(readOnlyLines, strings.Join(args, " ")) {
		return yes
	}
	for n := min(len(args), 3); n > 0; n-- {
		if r, ok := readers[strings.Join(args[:n], " ")]; ok {
			return min(surely(r.globs || !hasGlob), r.check(args[0], args[n:]))
		}
	}
	if hasGlob && args[0] != "cd" {
		return min(isSpecialReader(command), surely(listed(readOnlyAlways, args[0])), perhaps)
	}
	return isSpecialReader(command)
}

// isSpecialReader judges the programs whose arguments are a language of their own.
func isSpecialReader(command words) certainty {
	switch args := command.values()[1:]; command.program() {
	case "cd":
		return surely(len(args) <= 1)
	case "find":
		return surely(onlyFinds(command))
	case "sed":
		operands, ok := substitutingSed(args, "-E -r")
		return surely(isPrintingSed(args) || ok && len(operands) == 0)
	case "jq":
		filter := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		return surely(onlyFilters(args) && filter >= 0 && !slices.ContainsFunc(args[filter:], func(arg string) bool {
			return strings.HasPrefix(arg, "-") || strings.Contains(arg, "env") || strings.Contains(arg, "$")
		}))
	case "test":
		return surely(!slices.ContainsFunc(args, func(arg string) bool { return listed("-a -o -v -R !", arg) }))
	case "printf":
		return surely(len(args) > 0 && !strings.HasPrefix(args[0], "-") && !strings.Contains(args[0], "%n"))
	}
	return surely(listed(readOnlyAlways, command.program()))
}

// check judges the arguments of a reader.
func (r reader) check(program string, args []string) certainty {
	var operands []string
	result, listing := yes, false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		flag, value, attached := strings.Cut(arg, "=")
		listing = listing || listed(r.lists, flag)
		switch {
		case strings.Contains(arg, "$"), listed(r.refused, flag):
			return no
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
		case listed("--format --pretty", flag) && program == "git":
			result = min(result, known(listed(r.flags, flag+"=") && (strings.Contains(value, "%") || listed("oneline short full", value))))
		case listed(r.flags, flag+"=") && !attached:
			i++
			result = min(result, surely(i < len(args) && !strings.HasPrefix(args[i], "-") && !strings.Contains(args[i], "$")))
		case listed(r.flags, flag+"="), listed(r.flags, arg), r.isCluster(arg), isCount(program, arg):
		case listed(r.flags, flag), listed(r.flags, arg[:2]+"="):
			return no // a value where none belongs, or joined to a short flag
		default:
			result = min(result, perhaps)
		}
	}
	return min(result, surely(r.lists == "" || listing || onlyShows(program, operands)))
}

// isCluster reports whether an argument is several short flags, none of which takes a value.
func (r reader) isCluster(arg string) bool {
	return !strings.ContainsFunc(arg[1:], func(c rune) bool { return !listed(r.flags, "-"+string(c)) })
}

// isCount reports whether an argument is a number in the form of git's -5 or grep's -A3.
func isCount(program, arg string) bool {
	flag := strings.TrimRight(arg, "0123456789")
	if program == "git" {
		return flag == "-"
	}
	return flag != arg && listed("grep egrep fgrep rg", program) && listed("-A -B -C -m", flag)
}

// onlyShows reports whether the operands of a command that can also write leave it read-only.
func onlyShows(program string, operands []string) bool {
	return len(operands) == 0 || program == "date" && len(operands) == 1 && strings.HasPrefix(operands[0], "+")
}

func onlyFinds(command words) bool {
	return !slices.ContainsFunc(command, func(w bashview.Word) bool { return w.Glob || listed(findActions, w.Value) })
}

// onlyFilters reports whether the arguments of jq name no file of code and run nothing.
func onlyFilters(args []string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool {
		return listed("-f --from-file -L --rawfile --slurpfile --arg --argjson", arg) || strings.Contains(arg, "system")
	})
}

var (
	sedPrints      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+(,\d+)?)?p(;(\d+(,\d+)?)?p)*$`) })
	sedSubstitutes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^s/[^/;$\n]*/[^/;$\n]*/[gpiImM]*[1-9]?$`) })
)

// isPrintingSed recognises sed -n 1,5p.
func isPrintingSed(args []string) bool {
	return len(args) >= 2 && args[0] == "-n" && sedPrints().MatchString(args[1]) &&
		!slices.ContainsFunc(args[2:], func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// substitutingSed recognises one plain s/x/y/ with no flags but the given ones, and returns its files.
func substitutingSed(args []string, flags string) (files []string, ok bool) {
	rest := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return listed(flags, arg) })
	if len(rest) == 0 || !sedSubstitutes().MatchString(rest[0]) {
		return nil, false
	}
	return rest[1:], !slices.ContainsFunc(rest[1:], func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// isPlainEdit reports whether acceptEdits grants a command, given that its paths pass (bash-writes-accept-edits).
func isPlainEdit(command words) bool {
	if inner := command.withoutHarmless(); inner.program() != "touch" { // bash-writes-wrapped
		command = inner
	}
	if command.program() == "sed" {
		_, ok := substitutingSed(command.values()[1:], "-E -r -i")
		return ok
	}
	return listed(editCommands, command.program())
}
