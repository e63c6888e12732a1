// Package setup plans what `hookpkg init` and `hookpkg new` do to a project.
//
// Start with [Open]. A [Project] tells which bundles and which script language
// suit it, and [Project.Plan] turns the user's [Choices] into one plan, which is
// applied in one transaction.
package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

// A Project is the folder whose settings a command writes.
type Project struct {
	paths settings.Paths
	files vfs.FS
	dir   string
}

// Open returns the project for a session that starts at paths.Start.
func Open(paths settings.Paths) Project {
	target, _ := paths.Target(settings.Project) // This fails in the home folder, which is then the start.
	return Project{paths: paths, dir: cmp.Or(target.Project, paths.Start)}
}

// Choices are the changes that the user has asked for. The zero value changes nothing.
type Choices struct {
	Fixes      []*lint.Change
	Scope      settings.Source   // where the Bundles are installed
	Bundles    []string          // the names of built-in bundles
	Hook       *templates.Plan   // a hook to create, which has passed [Project.CheckHook]
	MoreHooks  []*templates.Plan // further such hooks
	DenyRules  bool              // add [Project.StarterRules]
	Bundle     string            // the folder of the bundle that gets Publishing
	Publishing templates.Publishing
	PreCommit  bool // run lint from the repository's [CommitHook]
	Gitignore  bool // add [IgnoreLine] to .gitignore
}

// Plan works out the whole change, and writes nothing.
func (p Project) Plan(ctx context.Context, r *registry.Registry, c Choices) (*registry.Plan, error) {
	// Fixes come first, since nothing can be added to a file that does not parse.
	var requests []registry.Request
	for _, change := range c.Fixes {
		requests = append(requests, fixEdit(change))
	}
	for _, name := range c.Bundles {
		bundle, err := r.Fetch(ctx, name, "")
		if err != nil {
			return nil, err
		}
		requests = append(requests, registry.Install{Bundle: bundle, Scope: c.Scope})
	}
	if c.PreCommit {
		requests = append(requests, p.CommitHook().edit())
	}
	if c.Gitignore {
		requests = append(requests, fileEdit(filepath.Join(p.dir, ".gitignore"), addIgnoreLine))
	}
	if c.DenyRules {
		target, err := p.paths.Target(c.Scope)
		if err != nil {
			return nil, err
		}
		requests = append(requests, fileEdit(target.File, p.addStarterRules))
	}
	for _, hook := range slices.DeleteFunc(append([]*templates.Plan{c.Hook}, c.MoreHooks...), func(h *templates.Plan) bool { return h == nil }) {
		// The handler comes last, so that it never names a script that does not exist.
		for _, file := range hook.Files {
			requests = append(requests, createEdit(file))
		}
		requests = append(requests, registry.Edit{Path: hook.Place.File, Change: hook.Register})
	}
	return r.Plan(ctx, append(requests, publishingEdits(c.Bundle, c.Publishing)...)...)
}

func (p Project) addStarterRules(path string, old []byte) ([]byte, error) {
	draft, err := settings.NewDraft(path, old)
	if err != nil {
		return nil, err
	}
	for _, rule := range p.StarterRules() {
		if _, err := draft.Add(settings.Key{"permissions", "deny"}, rule); err != nil {
			return nil, err
		}
	}
	saved, err := draft.Result()
	return saved.Settings, err
}

func publishingEdits(dir string, p templates.Publishing) []registry.Request {
	if p.Empty() {
		return nil
	}
	var manifest []byte
	edits := []registry.Request{fileEdit(filepath.Join(dir, plugin.ManifestFile), func(path string, old []byte) (_ []byte, err error) {
		if old == nil {
			return nil, fmt.Errorf("%w: %s does not exist; start the bundle with 'hookpkg new EVENT --into DIR'", settings.ErrRefused, path)
		}
		manifest, err = p.Manifest(path, old)
		return manifest, err
	})}
	if !p.Marketplace {
		return edits
	}
	return append(edits, fileEdit(filepath.Join(dir, plugin.MarketplaceFile), func(_ string, old []byte) ([]byte, error) {
		if old != nil {
			return old, nil
		}
		return p.MarketplaceFile(dir, manifest).Content, nil
	}))
}

// CheckHook returns a [*templates.ExistsError] if the hook's name is taken. It
// first finishes an interrupted change in the hook's place. If that change was
// creating this hook, its files do not count, so repeating a killed command succeeds.
func (p Project) CheckHook(ctx context.Context, r *registry.Registry, hook *templates.Plan) error {
	plan, err := r.Plan(ctx, registry.Edit{Path: hook.Place.File})
	if err != nil || slices.ContainsFunc(plan.Recovered, func(path string) bool { return p.files.Same(path, hook.Test) }) {
		return err
	}
	return hook.CheckAbsent()
}

func fixEdit(change *lint.Change) registry.Edit {
	edit := registry.Edit{Path: change.Path, Executable: change.Executable}
	if change.New != nil {
		edit.Change = func(old []byte) ([]byte, error) {
			if !bytes.Equal(old, change.Old) {
				return nil, fmt.Errorf("%s: %w", change.Path, txn.ErrChanged)
			}
			return change.New, nil
		}
	}
	return edit
}

// createEdit never overwrites a file, which another program may have created
// while the user was reading the plan.
func createEdit(file templates.File) registry.Edit {
	return registry.Edit{Path: file.Name, Perm: templates.Mode(file.Content), Change: func(old []byte) ([]byte, error) {
		if old != nil && !bytes.Equal(old, file.Content) {
			return nil, &templates.ExistsError{Path: file.Name}
		}
		return file.Content, nil
	}}
}

func fileEdit(path string, change func(path string, old []byte) ([]byte, error)) registry.Edit {
	return registry.Edit{Path: path, Change: func(old []byte) ([]byte, error) { return change(path, old) }}
}

// CheckWritable returns why no hook could be added to a scope's settings file
// after these fixes, or nil. It lets a wizard say so before it asks its questions.
func (p Project) CheckWritable(scope settings.Source, fixes []*lint.Change) error {
	target, err := p.paths.Target(scope)
	if err != nil {
		return err
	}
	raw, err := p.files.ReadFile(target.File)
	if err != nil && !textfile.Absent(err) {
		return err
	}
	for _, change := range fixes {
		if change.Path == target.File && change.New != nil {
			raw = change.New
		}
	}
	draft, err := settings.NewDraft(target.File, raw)
	if err != nil {
		return err
	}
	if _, err := draft.AddGroup("Stop", json.RawMessage(`{"hooks": [{"type": "command", "command": "true"}]}`)); err != nil {
		return err
	}
	_, err = draft.Result()
	return err
}
