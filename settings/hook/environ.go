package hook

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

// withheld are the prefixes of the variables that a hook does not inherit. Claude Code
// removes the first; the others would lead into a live session that runs hookpkg.
var withheld = []string{"OTEL_", "CLAUDE_CODE_MESSAGING_", "CLAUDE_ENV_FILE", "CLAUDE_EFFORT"}

// An environ holds environment variables by name.
type environ map[string]string

func (e environ) set(name, value string) {
	if runtime.GOOS == "windows" {
		name = strings.ToUpper(name)
	}
	e[name] = value
}

func (e environ) list() []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(e)) {
		list = append(list, name+"="+e[name])
	}
	return list
}

// baseEnviron returns Claude Code's environment with the settings' env over it (merge-env*).
func (s *Session) baseEnviron() environ {
	env := environ{}
	for _, entry := range s.environ {
		name, value, _ := strings.Cut(entry, "=")
		env.set(name, value)
	}
	merged, _ := s.config.Value("env")
	fromSettings, _ := merged.(map[string]any)
	for name, value := range fromSettings {
		if text, ok := value.(string); ok && name != "CLAUDE_CONFIG_DIR" {
			env.set(name, text)
		}
	}
	maps.DeleteFunc(env, func(name, _ string) bool {
		return slices.ContainsFunc(withheld, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	env[command.ProjectDir] = s.config.Paths.Start
	return env
}

// environFor returns a handler's environment (env-variables).
func (s *Session) environFor(o *Occurrence, h *settings.Hook) environ {
	env := s.baseEnviron()
	maps.Copy(env, environ{
		"PWD": o.workingDir(), "CLAUDECODE": "1", "AI_AGENT": "claude-code_hookpkg", "CLAUDE_PID": strconv.Itoa(os.Getpid()),
		"CLAUDE_CODE_SESSION_ID": o.input.str("session_id"), "CLAUDE_CODE_ENTRYPOINT": "cli",
		"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_CHILD_SESSION": "1", "CLAUDE_CODE_CHILD_NOTES_DIR": s.scratch,
		"CLAUDE_CODE_PERSONS_COREDUMP_FILTER": "0x33", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS": "0",
		"COREPACK_ENABLE_AUTO_PIN": "0", "NoDefaultCurrentDirectoryInExePath": "1",
	})
	if effort := o.input.str("effort", "level"); effort != "" {
		env["CLAUDE_EFFORT"] = effort
	}
	if o.Event.EnvFile {
		env["CLAUDE_ENV_FILE"] = s.envFile()
	}
	for name, value := range placeholders(h, o.dirs.Start) {
		if key, isOption := strings.CutPrefix(name, command.Option); isOption {
			name = plugin.OptionVariable(key)
		}
		env[name] = value
	}
	return env
}

// placeholders returns what ${NAME} stands for in a handler of exec form.
func placeholders(h *settings.Hook, project string) map[string]string {
	values := map[string]string{command.ProjectDir: project}
	switch {
	case h.Source == settings.Plugin && h.Plugin == nil: // in a marketplace entry whose plugin is elsewhere
		values[command.PluginRoot], values[command.PluginData] = "", ""
	case h.Source == settings.Plugin:
		values[command.PluginRoot], values[command.PluginData] = h.Plugin.Root, h.Plugin.DataDir
		for key, value := range h.Plugin.Options {
			values[command.Option+key] = plugin.OptionText(value)
		}
	case h.Plugin != nil:
		values[command.PluginRoot] = h.Plugin.Root
	case h.Source == settings.Skill: // frontmatter-skill-variables
		values[command.PluginRoot] = filepath.Dir(h.Part.File.Path)
	}
	return values
}

// lookPath finds a program on this environment's PATH, which need not be hookpkg's own.
func (e environ) lookPath(program, dir string) (string, error) {
	return command.LookPath(vfs.FS{}, e["PATH"], dir, program)
}

// workingDir returns Claude's current folder or, if that is gone, the project.
func (o *Occurrence) workingDir() string {
	if (vfs.FS{}).IsDir(o.dirs.Current) {
		return o.dirs.Current
	}
	return o.dirs.Start
}
