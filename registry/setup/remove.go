package setup

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

// An OwnHook is a hook that was scaffolded into a settings layer.
type OwnHook struct {
	*templates.Written
	Target settings.Target
	Hooks  []*settings.Hook // none if only its files are left
}

// FindOwn returns the scaffolded hook with a name or an id, or nil. An empty scope stands for any.
func (p Project) FindOwn(config *settings.Config, scope settings.Source, name string) (*OwnHook, error) {
	named, _ := settings.FindHooks(config.Hooks, name) // the name may be a scaffold's alone
	var found *OwnHook
	elsewhere := false
	for _, s := range settings.Scopes() {
		target, err := p.paths.Target(s)
		if err != nil {
			continue
		}
		all, err := templates.InLayer(target).Written()
		if err != nil {
			return nil, err
		}
		for _, written := range all {
			own := &OwnHook{Written: written, Target: target}
			for _, h := range config.Hooks {
				if h.Source == s && written.Is(h.Handler) {
					own.Hooks = append(own.Hooks, h)
				}
			}
			switch {
			case written.Name != name && (len(named) != 1 || !slices.Contains(own.Hooks, named[0])):
			case scope != "" && s != scope:
				elsewhere = elsewhere || own.Hooks != nil
			case found == nil || found.Hooks == nil && own.Hooks != nil: // the project's and the local scope share a folder
				found = own
			case own.Hooks != nil:
				return nil, fmt.Errorf("%s exists in both the %s and the %s scope; choose one with --scope", name, found.Target.Scope, s)
			}
		}
	}
	if found != nil && found.Hooks == nil && elsewhere {
		return nil, nil // the files are another scope's
	}
	return found, nil
}

// Remove takes the hook out of its settings file, and then deletes its files, except those to keep.
// The test goes last, so that its record lets a second call finish an interrupted one.
func (h *OwnHook) Remove(ctx context.Context, config *settings.Config, editor settings.Editor, keep []string) error {
	ownFolder, err := editor.RemoveHooks(ctx, config, h.Hooks)
	if err != nil {
		return err
	}
	var files []txn.File
	var paths []string
	for _, file := range h.Files {
		if !slices.Contains(keep, file.Name) {
			files, paths = append(files, txn.File{Path: file.Name, Old: file.Content}), append(paths, file.Name)
		}
	}
	lock, err := txn.Acquire(ctx, append(paths, h.Target.File)...)
	if err != nil {
		return err
	}
	defer lock.Release()
	t := lock.Begin()
	t.Write(files...)
	if err := t.Commit(); err != nil {
		return err
	}
	for _, path := range paths {
		t.Prune(filepath.Dir(path))
	}
	if ownFolder {
		t.Prune(filepath.Dir(h.Target.File))
	}
	return t.End()
}
