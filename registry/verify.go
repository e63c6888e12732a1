package registry

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// Verify compares a bundle's files, launcher, link, handlers, settings and requirements
// with its lock. It fetches nothing. It reads a settings file once for each
// call of [Registry.Installed], and again after a plan is applied.
func (r *Registry) Verify(ctx context.Context, installed *Installed) ([]Drift, error) {
	target := installed.Target
	if note, err := storeOf(target).Note(); err != nil {
		return nil, err
	} else if note != nil {
		return []Drift{installed.drift(note.Path, "a change was interrupted")}, nil
	}
	if installed.Lock == nil {
		return []Drift{installed.lockDrift()}, nil
	}

	if r.verified[target.File] == nil {
		r.verified[target.File] = &scopePlan{Target: target, dropped: droppedFault(target.File)}
	}
	h := &bundleState{Installed: installed, scope: r.verified[target.File]}
	if err := h.readFolder(); err != nil {
		return nil, err
	}
	drift := append(h.fileDrift(), h.indexDrift(r.indexOf(ctx, target.Store))...)
	if err := checkEncoding(target, h.Lock); err != nil {
		drift = append(drift, h.drift(target.File, "%v", err).withRemedy("Rename the folder, then run 'hookpkg install'."))
	}
	if state := h.scope.linkState(h.Name); h.Lock.Linked && state != linkOurs {
		drift = append(drift, h.drift(h.scope.linkPath(h.Name), "the link to the bundle's skills, commands and servers is missing"))
	}
	drift = append(drift, h.requirementDrift()...)
	if fault := h.scope.dropped; fault != nil {
		//nolint:nilerr // it is reported as drift: even correct handlers do not run then
		return append(drift, h.drift(target.File, "Claude Code ignores this file; line %d: %s", fault.Pos.Line(), fault.Message).withRemedy(byEditing)), nil
	}
	if err := r.newPlanner(ctx).shareHandlers(h); errors.Is(err, settings.ErrRefused) {
		return append(drift, h.drift(target.File, "%s", withoutPath(err, target.File)).withRemedy(byEditing)), nil
	} else if err != nil {
		return nil, err
	}
	return slices.Concat(drift, h.handlerDrift(), h.settingsDrift()), nil
}

// lockDrift says why a bundle has no lock to compare with.
func (i *Installed) lockDrift() Drift {
	lock := i.path(plugin.LockFile)
	remedy := "To fix the lock of " + i.Name + ", " + i.lockAdvice() + "."
	switch {
	case absent(i.path(".")):
		return i.drift(i.Target.File, "it has handlers of this bundle, which has no lock and no folder").
			withRemedy("Run 'hookpkg install' to remove hooks that have no bundle.")
	case errors.Is(i.Err, fs.ErrNotExist):
		return i.drift(lock, "the bundle has no lock").withRemedy(remedy)
	}
	return i.drift(lock, "the lock cannot be used: %s", withoutPath(i.Err, lock)).withRemedy(remedy)
}

func (i *Installed) lockAdvice() string {
	return "restore it from git, or run 'hookpkg remove " + i.Name + " --force'"
}

// droppedFault returns the reason why Claude Code ignores a settings file, or nil.
func droppedFault(path string) *schema.Fault {
	if file := schema.SettingsFormat.Read(nil, path); file != nil {
		return file.Dropped()
	}
	return nil
}

func withoutPath(err error, path string) string {
	return strings.TrimLeft(strings.TrimPrefix(err.Error(), path), ": ")
}

// VerifySource fetches a bundle's locked commit and compares the lock with it.
// That catches what [Registry.Verify] cannot: an edit made together with its digest.
func (r *Registry) VerifySource(ctx context.Context, installed *Installed) ([]Drift, error) {
	lock, file := installed.Lock, installed.path(plugin.LockFile)
	if lock == nil {
		return nil, nil
	}
	b, err := r.locked(ctx, installed, false)
	if errors.Is(err, settings.ErrRefused) || errors.Is(err, ErrUsage) || errors.Is(err, git.ErrNoObject) {
		return []Drift{installed.drift(file, "the source does not have what is locked: %v", err).withRemedy(byUpdate)}, nil
	} else if err != nil {
		return nil, err
	}
	fetched, _, err := b.lock(installed.Target, installed.Name)
	if err != nil {
		return nil, err
	}
	against := "the locked commit"
	if lock.Commit == "" {
		against = "the source as it is now (if the source has changed, run 'hookpkg update')"
	}
	var drift []Drift
	for _, name := range differingFiles(lock, fetched) {
		drift = append(drift, installed.drift(installed.path(pluginPrefix+name), "the file's entry in the lock differs from %s", against).withRemedy(byUpdate))
	}
	for _, part := range differingParts(installed.Target.Store, b.withoutDead(lock, installed.Target.Store), fetched) {
		drift = append(drift, installed.drift(file, "the %s in the lock differ from %s", part, against).withRemedy(byUpdate))
	}
	return drift, nil
}

// differingFiles returns the plugin's files on which two locks disagree.
func differingFiles(a, b *plugin.Lock) []string {
	differing := map[string]bool{}
	first, second := fingerprints(a), fingerprints(b)
	for _, prints := range []map[string]fingerprint{first, second} {
		for name := range prints {
			if inPlugin, ok := strings.CutPrefix(name, pluginPrefix); ok && first[name] != second[name] {
				differing[inPlugin] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(differing))
}

// differingParts names what else two locks disagree on, of all that a source decides.
func differingParts(store plugin.Store, a, b *plugin.Lock) (parts []string) {
	same := func(x, y *schema.Handler) bool {
		return x.Event == y.Event && x.Matcher == y.Matcher && jsondoc.Compact(x.Node.Value()) == jsondoc.Compact(y.Node.Value())
	}
	if !slices.EqualFunc(wanted(store, a), wanted(store, b), same) {
		parts = append(parts, "handlers")
	}
	if !maps.Equal(a.Defaults, b.Defaults) || !slices.Equal(a.Secrets, b.Secrets) {
		parts = append(parts, "option defaults")
	}
	sameSetting := func(x, y plugin.Setting) bool { return x.ID() == y.ID() && x.Text() == y.Text() }
	if !slices.EqualFunc(a.Settings, b.Settings, sameSetting) {
		parts = append(parts, "settings")
	}
	// The first format did not record a manifest's dependencies.
	declared := func(lock *plugin.Lock) []plugin.Requirement {
		return slices.DeleteFunc(slices.Clone(lock.Requires), func(r plugin.Requirement) bool { return r.Native && a.LockVersion == plugin.LockVersion })
	}
	if !slices.EqualFunc(declared(a), declared(b), sameRequirement) {
		parts = append(parts, "requirements")
	}
	if a.Remote != b.Remote {
		parts = append(parts, "repository and commit of the files")
	}
	return parts
}
