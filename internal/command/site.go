package command

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
)

// The variables with which Claude Code tells a hook where things are.
const (
	ProjectDir = "CLAUDE_PROJECT_DIR"
	PluginRoot = "CLAUDE_PLUGIN_ROOT"
	PluginData = "CLAUDE_PLUGIN_DATA"
)

// Option starts the name of a placeholder for one of a plugin's options.
const Option = "user_config."

// A Site describes where a handler runs. A folder that is not known is empty.
type Site struct {
	Project, GitRoot, Home, Config, PluginRoot string
	Env                                        map[string]string
	// Launched says that the command is a bundle's launcher, whose argument is the real command.
	Launched bool
}

// Vars returns the variables that a handler starts with. PWD is ".", because
// a hook runs in whichever folder Claude is in.
func (s Site) Vars() shell.Vars {
	vars := shell.Vars{}
	maps.Copy(vars, s.Env)
	vars["PWD"] = "."
	for name, dir := range map[string]string{
		ProjectDir: s.Project, PluginRoot: s.PluginRoot, shell.GitRoot: s.GitRoot, "HOME": s.Home, "CLAUDE_CONFIG_DIR": s.Config,
	} {
		if dir != "" {
			vars[name] = filepath.ToSlash(dir)
		}
	}
	return vars
}

// Calls returns the calls on a handler's own command line, without reading any
// file. Their offsets count in the command and its args, joined by single spaces.
// A line that does not parse as POSIX shell or bash has no calls.
func (s Site) Calls(h *schema.Handler) []*shell.Call {
	vars := s.Vars()
	if h.Args == nil {
		return lineCalls(h.Command, vars)
	}
	argv := append([]string{h.Command}, h.Args...)
	return shell.ExecCalls(argv, placeholders(argv, vars), vars)
}

func lineCalls(line string, vars shell.Vars) []*shell.Call {
	if len(line) > script.MaxSize {
		return nil
	}
	calls, _ := shell.Calls(line, vars) // Source.Err reports a syntax error
	return calls
}

// placeholders returns what Claude Code replaces in the words of a handler with args.
func placeholders(argv []string, vars shell.Vars) shell.Vars {
	values := shell.Vars{}
	for _, name := range []string{ProjectDir, PluginRoot, PluginData} {
		values[name] = cmp.Or(vars[name], shell.Hole)
	}
	for _, rest := range strings.Split(strings.Join(argv, " "), "${"+Option)[1:] {
		key, _, _ := strings.Cut(rest, "}")
		values[Option+key] = shell.Hole
	}
	return values
}
