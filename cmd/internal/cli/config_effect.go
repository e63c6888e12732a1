package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// editWarnings says where an edit will not do what its author expects.
func editWarnings(a *app, target settings.Target, change settings.Change, verb configVerb, opts configEditOptions) []string {
	warnings := []string{}
	paths := a.paths
	if target.Scope == settings.Project && target.Project != paths.Start {
		warnings = append(warnings, "Claude Code reads this file only when it is started in "+a.short(target.Project))
		paths.Start = target.Project
	}
	edited := vfs.File{Data: change.After.Settings, Removed: change.After.Settings == nil}
	config, err := settings.Load(paths, settings.Options{FS: vfs.FS{}.Overlay(map[string]vfs.File{target.File: edited})})
	if err != nil {
		return append(warnings, "the effect of the edit is unknown: "+err.Error())
	}
	e := effect{configView{app: a, config: config}, target.File}
	if verb.removes {
		return append(warnings, e.remaining(opts.key, opts.values)...)
	}
	if why := opts.key.IgnoredIn(target.Scope); why != "" {
		warnings = append(warnings, fmt.Sprintf("%s has no effect in %s settings: %s", opts.key, target.Scope, why))
	} else {
		warnings = append(warnings, e.overridden(opts.key)...)
	}
	isSecret := func(value string) bool { return secret.FindIn(opts.key[len(opts.key)-1], value) != nil }
	if target.Scope == settings.Project && slices.ContainsFunc(opts.values, isSecret) {
		warnings = append(warnings, "the value looks like a credential, and this file is shared; --scope local keeps it out of git")
	}
	return append(warnings, nearMisses(opts.key)...)
}

// An effect is the merged settings after an edit of one file.
type effect struct {
	configView
	file string
}

// overridden names the higher layers that win over what the file now has at or below key.
func (e effect) overridden(key settings.Key) []string {
	var warnings []string
	for _, o := range e.config.Overrides(e.file, key) {
		if o.Policy {
			warnings = append(warnings, fmt.Sprintf("%s has no effect: only managed rules apply (%s)", o.Key, e.place(o.By.Node.KeyPos())))
		} else {
			warnings = append(warnings, fmt.Sprintf("%s has no effect here: %s", o.Key, e.describe(o.Key, o.By)))
		}
	}
	return warnings
}

// remaining names the other layers that still give a key a value, or a list these items.
func (e effect) remaining(key settings.Key, items []string) []string {
	var warnings []string
	for _, origin := range e.config.Origins(key...) {
		if len(items) == 0 && !origin.Overridden {
			warnings = append(warnings, fmt.Sprintf("%s is still set: %s", key, e.describe(key, origin)))
		}
		for _, n := range origin.Node.Items() {
			if slices.Contains(items, n.Str()) && !origin.Overridden {
				warnings = append(warnings, fmt.Sprintf("%s still contains it: %s", key, e.describe(key, settings.Origin{Layer: origin.Layer, Node: n})))
			}
		}
	}
	return warnings
}

func (e effect) describe(key settings.Key, o settings.Origin) string {
	return fmt.Sprintf("%s settings have %s (%s)", o.Layer.Source, e.show(key, o.Node.Value()), e.place(o.Node.KeyPos()))
}

// nearMisses warns of a key that is probably mistyped. One that is merely unknown may be new.
func nearMisses(key settings.Key) []string {
	for i, part := range key {
		known := schema.LookupSetting(key[:i]).Fields
		if meant := suggest.Nearest(part, known); meant != "" && !slices.Contains(known, part) {
			return []string{fmt.Sprintf("%s is not a known setting; did you mean %s?", key[:i+1], append(slices.Clone(key[:i]), meant))}
		}
	}
	return nil
}

// withOtherScopes adds to a refused removal the scope that does have the key.
func withOtherScopes(a *app, err error, verb configVerb, opts configEditOptions) error {
	if !verb.removes || !errors.Is(err, settings.ErrRefused) {
		return err
	}
	if config, loadErr := settings.Load(a.paths, settings.Options{}); loadErr == nil {
		for _, o := range slices.Backward(config.Origins(opts.key...)) {
			has := len(opts.values) == 0 || slices.Contains(o.Node.Strings(), opts.values[0])
			if scope := o.Layer.Source; has && scope != opts.scope && slices.Contains(settings.Scopes(), scope) {
				return fmt.Errorf("%w\nit is set at %s: pass --scope %s", err, a.place(o.Node.KeyPos()), scope)
			}
		}
	}
	return err
}
