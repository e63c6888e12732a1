package hooktest

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

// An optionBase is where a bundle's option gets its value if the test gives it none.
type optionBase int

const (
	inForce  optionBase = iota // what hookpkg installs: the user's value, or else the default
	defaults                   // what the bundle's tests are written for
	unset                      // what Claude Code gives a plugin that it loads itself
)

// compareOptions runs a test again on another base, where that can change what its result means.
func (r *Runner) compareOptions(ctx context.Context, report *Report) (*Report, error) {
	t, passed := report.Test, len(report.Problems) == 0
	switch {
	case len(report.baseOptions) == 0:
	case t.subject.kind == source && passed:
		native, err := r.attempt(ctx, t, unset)
		if err != nil || len(native.Problems) == 0 {
			return report, err
		}
		native.Problems = append(native.Problems, fmt.Sprintf(
			"it passes only with the default options (%s), which Claude Code does not apply to a plugin; "+
				"give the script its own fallback, or the test its own options", describeOptions(report.baseOptions)))
		return native, nil
	case t.subject.kind != source && !passed:
		written, err := r.attempt(ctx, t, defaults)
		if err != nil || len(written.Problems) > 0 {
			return written, err
		}
		written.Skipped = "this does not hold as installed, with " + describeOptions(report.baseOptions)
		return written, nil
	}
	return report, nil
}

func describeOptions(values map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, key+"="+excerpt(values[key]))
	}
	return strings.Join(pairs, ", ")
}

// options returns the defaults of a bundle's options, and the values that a test gives them.
func options(t *Test, p *plugin.Plugin) (byDefault, own map[string]string, err error) {
	byDefault, own = map[string]string{}, map[string]string{}
	var declared []string
	for _, option := range p.Field("userConfig").Members() {
		declared = append(declared, option.Key)
		if text, has := plugin.OptionDefault(option); has {
			byDefault[option.Key] = text
		}
	}
	for _, option := range t.node.Get("options").Members() {
		if !slices.Contains(declared, option.Key) {
			return nil, nil, fmt.Errorf("%s has no option %q%s", p.Name, option.Key, suggest.DidYouMean(option.Key, declared))
		}
		own[option.Key] = plugin.OptionText(option.Value())
	}
	return byDefault, own, nil
}

// setPluginOptions sets the options of a bundle that runs from its source.
func (sc *scratch) setPluginOptions(report *Report, enabled *settings.Enabled) error {
	byDefault, own, err := options(report.Test, enabled.Plugin)
	for key, value := range byDefault {
		if _, given := own[key]; !given && report.base != unset {
			enabled.Options[key], report.baseOptions[key] = value, value
		}
	}
	for key, value := range own {
		enabled.Options[key] = value
	}
	sc.data = enabled.DataDir
	return err
}

// setLauncherOptions rewrites the launcher's copy if the test runs with other options than the installed ones.
func (sc *scratch) setLauncherOptions(report *Report, bundle *settings.Bundle) error {
	if bundle.Lock == nil {
		return fmt.Errorf("the lock of %s is damaged; run 'hookpkg verify' for details", bundle.Name)
	}
	t, lock := report.Test, *bundle.Lock
	sc.data = lock.DataDir(sc.paths.Config)
	// What another bundle requires counts as installed too.
	lock.Options, lock.RequiredOptions = map[string]string{}, nil
	maps.Copy(lock.Options, bundle.Lock.RequiredOptions)
	maps.Copy(lock.Options, bundle.Lock.Options)
	if len(lock.Options) == 0 && t.node.Get("options") == nil {
		return nil
	}
	byDefault, own, err := options(t, plugin.Load(nil, bundle.Root, nil))
	if err != nil {
		return err
	}
	installed, hypothetical := maps.Clone(byDefault), maps.Clone(own)
	maps.Copy(installed, lock.Options)
	maps.DeleteFunc(hypothetical, func(key, value string) bool { return installed[key] == value })
	if len(hypothetical) > 0 {
		report.Note = "with the test's own " + strings.Join(slices.Sorted(maps.Keys(hypothetical)), ", ") + ", not as installed"
	}
	for key, value := range lock.Options {
		if _, given := own[key]; !given && value != byDefault[key] && report.base == inForce {
			report.baseOptions[key] = value
		}
	}
	lock.Options = own
	maps.Copy(lock.Options, report.baseOptions)
	dir := strings.TrimPrefix(filepath.Dir(bundle.Root), t.subject.root)
	return sc.writeFile(filepath.Join(sc.rootOf(t.subject), dir, plugin.LauncherFile), lock.Launcher(), 0o755)
}
