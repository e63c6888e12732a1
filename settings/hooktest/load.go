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
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A skip is the reason why a test says nothing about the hooks as they are.
type skip string

func (s skip) Error() string { return string(s) }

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
	return config, nil
}

// checkInForce returns an error if a test has no hooks to run, or if something that
// the scratch folder leaves out keeps them from protecting the user.
func (r *Runner) checkInForce(t *Test, config *settings.Config) error {
	s := t.subject
	switch {
	case len(config.Hooks) == 0 && !t.testsRules(config):
		return noHooks(config, s)
	case s.kind == source:
		return nil
	case s.bundle != "" && t.smoke == nil && slices.ContainsFunc(config.Hooks, func(h *settings.Hook) bool { return h.Status == settings.Parked }):
		return skip("the bundle has a disabled hook") // its tests are written for all of them, and are not the user's to change
	}
	paths := t.paths
	if s.kind == project {
		paths.Start = s.root
	}
	actual, err := settings.Load(paths, r.Options)
	if err != nil {
		return err
	}
	for _, h := range actual.Hooks {
		tested := func(other *settings.Hook) bool { return other.ID == h.ID && other.Status == settings.Active }
		if h.Status == settings.Disabled && h.Type == schema.Command && slices.ContainsFunc(config.Hooks, tested) {
			return skip("the hooks are switched off: " + h.Reason)
		}
	}
	return nil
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
func (sc *scratch) selectHooks(report *Report, config *settings.Config) error {
	t := report.Test
	if t.smoke != nil {
		config.Hooks = slices.DeleteFunc(config.Hooks, func(h *settings.Hook) bool { return h.ID != t.smoke.ID })
		if len(config.Hooks) == 0 {
			return errors.New("the hook has changed since the run began")
		}
		config.Hooks[0].Status = settings.Active // as it is while its skill or agent is in use
	}
	if only := t.node.Get("only").Str(); only != "" {
		config.Hooks = slices.DeleteFunc(config.Hooks, func(h *settings.Hook) bool { return !isNamed(only, h) })
		if len(config.Hooks) == 0 {
			return fmt.Errorf("no handler has %q as its id or in its text", only)
		}
	}
	config.Paths = sc.paths
	s := t.subject
	if s.kind == source {
		return sc.setPluginOptions(report, config.Plugins[0])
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
		return sc.setLauncherOptions(report, config.Hooks[0].Bundle)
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
