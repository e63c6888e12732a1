package hook

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

const (
	projectDir   = "CLAUDE_PROJECT_DIR"
	pluginRoot   = "CLAUDE_PLUGIN_ROOT"
	pluginData   = "CLAUDE_PLUGIN_DATA"
	optionPrefix = "user_config."
)

// withheld are the starts of the names that a hook does not inherit. The client
// strips the first; the others would lead into a live session that runs hookpkg.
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

// baseEnviron returns the client's environment with the settings' env over it (merge-env*).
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
		return slices.ContainsFunc(withheld, func(start string) bool { return strings.HasPrefix(name, start) })
	})
	env[projectDir] = s.config.Paths.Start
	return env
}

// environFor returns a handler's environment (env-variables).
func (s *Session) environFor(o *Occurrence, h *settings.Hook) environ {
	env := s.baseEnviron()
	maps.Copy(env, environ{
		"PWD": o.workingDir(), "CLAUDECODE": "1", "AI_AGENT": "claude-code_hookpkg", "CLAUDE_PID": strconv.Itoa(os.Getpid()),
		"CLAUDE_CODE_SESSION_ID": o.input.str("session_id"), "CLAUDE_CODE_ENTRYPOINT": "cli",
		"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_CHILD_SESSION": "1", "CLAUDE_CODE_CHILD_NOTES_DIR": s.scratch,
	})
	if effort := o.input.str("effort", "level"); effort != "" {
		env["CLAUDE_EFFORT"] = effort
	}
	if o.Event.EnvFile {
		env["CLAUDE_ENV_FILE"] = s.envFile()
	}
	for name, value := range placeholders(h, o.dirs.Start) {
		if key, isOption := strings.CutPrefix(name, optionPrefix); isOption {
			name = plugin.OptionVariable(key)
		}
		env[name] = value
	}
	return env
}

// placeholders returns what ${NAME} stands for in a handler of exec form.
func placeholders(h *settings.Hook, project string) map[string]string {
	values := map[string]string{projectDir: project}
	switch {
	case h.Source == settings.Plugin && h.Plugin == nil: // in a marketplace entry whose plugin is elsewhere
		values[pluginRoot], values[pluginData] = "", ""
	case h.Source == settings.Plugin:
		values[pluginRoot], values[pluginData] = h.Plugin.Root, h.Plugin.DataDir
		for key, value := range h.Plugin.Options {
			values[optionPrefix+key] = plugin.OptionText(value)
		}
	case h.Plugin != nil:
		values[pluginRoot] = h.Plugin.Root
	case h.Source == settings.Skill: // frontmatter-skill-variables
		values[pluginRoot] = filepath.Dir(h.Part.File.Path)
	}
	return values
}

// lookPath finds a program on this environment's PATH, which need not be hookpkg's own.
func (e environ) lookPath(program, dir string) (string, error) {
	if strings.ContainsAny(program, "/"+string(filepath.Separator)) {
		return program, nil
	}
	for _, folder := range filepath.SplitList(e["PATH"]) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

// workingDir returns the model's current folder or, if that is gone, the project.
func (o *Occurrence) workingDir() string {
	if info, err := os.Stat(o.dirs.Current); err == nil && info.IsDir() {
		return o.dirs.Current
	}
	return o.dirs.Start
}
