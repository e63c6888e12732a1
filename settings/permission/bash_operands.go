package permission

import (
	"maps"
	"slices"
	"strings"
)

// A fileCommand says which arguments of a program Claude Code takes for paths.
// Its lists of flags are separated by spaces.
type fileCommand struct {
	writes   bool
	skip     int    // how many operands come first and are no paths, such as a pattern
	valued   string // flags whose value is no path
	files    string // flags whose value is a path
	supplies string // flags that take the place of the skipped operand
	here     bool   // without a path it reads the current folder
}

func writingCommands() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(fileCommands)), func(name string) bool { return !fileCommands[name].writes })
}

// operands returns the paths that a command names, and whether it writes them.
func operands(command words) (paths []string, writes bool) {
	if len(command) == 0 {
		return nil, false
	}
	name, args := command.program(), command.values()[1:]
	if name == "git" && len(args) > 0 {
		name, args = "git "+args[0], args[1:]
	}
	spec, ok := fileCommands[name]
	switch {
	case !ok:
		return nil, false
	case name == "find":
		return findOperands(args), false
	case name == "sed" && isPrintingSed(args):
		spec.writes = false
	case name == "tr" && len(args) > 0 && strings.HasPrefix(args[0], "-"):
		spec.skip = 1
	}
	return spec.paths(args), spec.writes
}

func (c fileCommand) paths(args []string) []string {
	var operands, fromFlags []string
	for i := 0; i < len(args); i++ {
		flag, value, attached := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			operands = append(operands, args[i+1:]...)
			i = len(args)
		case !strings.HasPrefix(flag, "-"):
			operands = append(operands, args[i])
		case !attached && i+1 < len(args) && listed(c.valued+" "+c.files, flag):
			i++
			value = args[i]
		}
		if listed(c.supplies, flag) {
			c.skip = 0
		}
		if listed(c.files, flag) && value != "" {
			fromFlags = append(fromFlags, value)
		}
	}
	operands = operands[min(c.skip, len(operands)):]
	if len(operands) == 0 && c.here {
		operands = []string{"."}
	}
	return append(operands, fromFlags...)
}

// findOperands returns the folders that find searches, and the files that its tests compare with.
func findOperands(args []string) []string {
	for len(args) > 0 && listed("-H -L -P", args[0]) {
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || listed("( !", arg) })
	if end < 0 {
		end = len(args)
	}
	paths := slices.Clone(args[:end])
	if end == 0 {
		paths = []string{"."}
	}
	for i := end + 1; i < len(args); i++ {
		if listed(fileCommands["find"].files, args[i-1]) {
			paths = append(paths, args[i])
		}
	}
	return paths
}
