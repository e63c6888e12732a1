package hooktest

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// errDisabled skips a bundle's tests: they are written for all of its hooks, and are not the user's to change.
var errDisabled = errors.New("the bundle has a disabled hook")

// load loads the subject's hooks from where they really are, so that they keep
// their files, lines and ids. Everything else comes from the scratch folder.
func (sc *scratch) load(t *Test, options settings.Options) (*settings.Config, error) {
	s, paths := t.subject, sc.paths
	// The scratch managed settings carry what the test sets, since they override every other layer.
	policy := map[string]any{"env": sc.testEnv(t)}
	switch s.kind {
	case project:
		paths.Start = s.root
	case personal:
		paths.Config, options = s.root, settings.Options{}
	case source:
		options = settings.Options{PluginDirs: []string{s.root}}
		policy["enabledPlugins"] = map[string]bool{plugin.Load(nil, s.root, nil).Name + "@inline": true}
	}
	trusted := map[string]any{"projects": map[string]settings.State{
		filepath.ToSlash(cmp.Or(git.MainRoot(paths.Start), paths.Start)): {Trusted: true},
	}}
	if err := errors.Join(
		sc.writeFile(filepath.Join(sc.paths.Managed, schema.ManagedFile), jsondoc.Format(policy), 0o644),
		sc.writeFile(filepath.Join(sc.paths.Config, schema.StateFile), jsondoc.Format(trusted), 0o644),
	); err != nil {
		return nil, err
	}
	config, err := settings.Load(paths, options)
	if err != nil {
		return nil, err
	}
	config.Hooks = slices.DeleteFunc(config.Hooks, func(h *settings.Hook) bool {
		return s.kind == personal && h.Plugin != nil || s.bundle != "" && (h.Bundle == nil || h.Bundle.Name != s.bundle)
	})
	if len(config.Hooks) == 0 && !t.testsRules(config) {
		return nil, noHooks(config, s)
	}
	if s.bundle != "" && slices.ContainsFunc(config.Hooks, func(h *settings.Hook) bool { return h.Status == settings.Parked }) {
		return nil, errDisabled
	}
	return config, nil
}

// noHooks explains why a test has nothing to run. Such a test must not pass.
func noHooks(config *settings.Config, s subject) error {
	if faults := config.Faults(); len(faults) > 0 {
		return fmt.Errorf("no hook loads: %w", faults[0])
	}
	if s.bundle != "" {
		return fmt.Errorf("the hooks of the bundle %s are missing from the settings; run 'hookpkg install' to restore them", s.bundle)
	}
	return fmt.Errorf("there are no hooks to test in %s", s.root)
}

func (sc *scratch) testEnv(t *Test) map[string]string {
	env := map[string]string{}
	pairs := []string{"${CLAUDE_PROJECT_DIR}", sc.paths.Start}
	for _, entry := range sc.inherited {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			pairs = append(pairs, "${PATH}", path)
		}
	}
	expand := strings.NewReplacer(pairs...)
	for _, variable := range t.node.Get("env").Members() {
		env[variable.Key] = expand.Replace(variable.Text)
	}
	return env
}

// selectHooks applies the test's "only" and "options", and points the hooks at the scratch folder.
func (sc *scratch) selectHooks(t *Test, config *settings.Config) error {
	if only := t.node.Get("only").Str(); only != "" {
		config.Hooks = slices.DeleteFunc(config.Hooks, func(h *settings.Hook) bool { return !isNamed(only, h) })
		if len(config.Hooks) == 0 {
			return fmt.Errorf("no handler has %q as its id or in its text", only)
		}
	}
	config.Paths = sc.paths
	s := t.subject
	if s.kind == source {
		return sc.setPluginOptions(t, config.Plugins[0])
	}
	// A script that is named by its absolute path, as at local scope, runs from its copy too.
	move := strings.NewReplacer(filepath.ToSlash(s.root)+"/", filepath.ToSlash(sc.rootOf(s))+"/")
	for _, h := range config.Hooks {
		h.Command = move.Replace(h.Command)
		for i, arg := range h.Args {
			h.Args[i] = move.Replace(arg)
		}
	}
	if s.bundle != "" {
		return sc.setLauncherOptions(t, config.Hooks[0].Bundle)
	}
	if t.node.Get("options") != nil {
		return errors.New("only a bundle's tests can set options")
	}
	return nil
}

// rootOf returns the folder that stands for the subject's root.
func (sc *scratch) rootOf(s subject) string {
	if s.kind == personal {
		return sc.paths.Config
	}
	return sc.paths.Start
}

// options returns the values of a bundle's options: the test's, or else the defaults.
func options(t *Test, p *plugin.Plugin) (map[string]string, error) {
	values := map[string]string{}
	var declared []string
	for _, option := range p.Field("userConfig").Members() {
		declared = append(declared, option.Key)
		if text, has := plugin.OptionDefault(option); has {
			values[option.Key] = text
		}
	}
	for _, option := range t.node.Get("options").Members() {
		if !slices.Contains(declared, option.Key) {
			return nil, fmt.Errorf("%s has no option %q%s", p.Name, option.Key, suggest.DidYouMean(option.Key, declared))
		}
		values[option.Key] = plugin.OptionText(option.Value())
	}
	return values, nil
}

func (sc *scratch) setPluginOptions(t *Test, enabled *settings.Enabled) error {
	values, err := options(t, enabled.Plugin)
	for key, value := range values {
		enabled.Options[key] = value
	}
	sc.data = enabled.DataDir
	return err
}

// setLauncherOptions rewrites the launcher's copy where the user has changed an
// option or the test does: a bundle's tests are written for its defaults.
func (sc *scratch) setLauncherOptions(t *Test, bundle *settings.Bundle) error {
	if bundle.Lock == nil {
		return fmt.Errorf("the lock of %s is damaged; run 'hookpkg verify' for details", bundle.Name)
	}
	lock := *bundle.Lock
	sc.data = lock.DataDir(sc.paths.Config)
	if len(lock.Options) == 0 && t.node.Get("options") == nil {
		return nil
	}
	var err error
	if lock.Options, err = options(t, plugin.Load(nil, bundle.Root, nil)); err != nil {
		return err
	}
	dir := strings.TrimPrefix(filepath.Dir(bundle.Root), t.subject.root)
	return sc.writeFile(filepath.Join(sc.rootOf(t.subject), dir, plugin.LauncherFile), lock.Launcher(), 0o755)
}
