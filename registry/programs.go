package registry

import (
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
)

// pluginMark stands for the plugin's root while words are expanded.
const pluginMark = "/@plugin"

// callsOf returns what a plugin's command handler starts, as far as it parses.
func callsOf(h *schema.Handler) []*shell.Call {
	vars := shell.Vars{"CLAUDE_PLUGIN_ROOT": pluginMark}
	if h.Args != nil {
		return shell.ExecCalls(append([]string{h.Command}, h.Args...), vars, vars)
	}
	calls, _ := shell.Calls(h.Command, vars) // lint reports what does not parse
	return calls
}

// commonNeeds are the programs that a shell script is searched for. Any other
// word in it may well be a function of a file that it sources.
var commonNeeds = []string{
	"bun", "curl", "deno", "gh", "git", "jq", "node", "npm", "npx", "perl", "python", "python3", "rg", "ruby", "uv", "uvx", "yq",
}

// missingPrograms returns the programs that a bundle starts without first
// looking for them, and that are not on the PATH.
func (r *Registry) missingPrograms(b *Bundle) []string {
	needed := map[string]bool{}
	for _, extra := range b.extras {
		needed[extra.program] = true
	}
	for _, h := range b.handlers {
		for _, call := range callsOf(h) {
			needed[neededBy(call)] = true
			script, _ := call.ScriptPath()
			if name, ok := strings.CutPrefix(script, pluginMark+"/"); ok {
				needsOfScript(name, b.files[path.Clean(name)].Content, call.Language == "", needed)
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(needed)), func(program string) bool {
		return program == "" || strings.ContainsAny(program, "$"+shell.Hole) || r.canStart(program)
	})
}

func neededBy(call *shell.Call) string {
	if call.Origin != shell.OnPath || slices.Contains(call.Probed, call.Program.Value) {
		return ""
	}
	return call.Program.Value
}

func needsOfScript(name string, content []byte, runDirectly bool, needed map[string]bool) {
	first, _, _ := strings.Cut(string(content), "\n")
	if line, ok := strings.CutPrefix(first, "#!"); ok && runDirectly {
		for _, call := range shell.ExecCalls(append(strings.Fields(line), name), nil, nil) {
			if call.Program.Value != name {
				needed[call.Program.Value] = true
			}
		}
	}
	if !scriptLanguage(name, content).IsShell() {
		return
	}
	calls, _ := shell.Calls(string(content), nil)
	for _, call := range calls {
		if program := neededBy(call); slices.Contains(commonNeeds, program) {
			needed[program] = true
		}
	}
}

// canStart reports whether a program is on the PATH, or at its absolute path.
// A relative path depends on the project, and passes.
func (r *Registry) canStart(program string) bool {
	folders := []string{""}
	if !strings.Contains(program, "/") {
		for _, entry := range r.config.Environ {
			if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
				folders = filepath.SplitList(value)
			}
		}
	} else if !filepath.IsAbs(program) {
		return true
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, err := exec.LookPath(filepath.Join(folder, program))
		return err == nil
	})
}
