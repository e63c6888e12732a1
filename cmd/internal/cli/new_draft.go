package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

// A hookDraft is a scaffold with the places that it is to be written to.
type hookDraft struct {
	hook     templates.Hook
	scaffold *templates.Scaffold
	hookPlace
	files []templates.File // by their absolute paths
}

// A hookPlace is where the hooks of a scope or a bundle are kept.
type hookPlace struct {
	scope          settings.Source // "" for a bundle
	bundle         string
	hooksFile      string
	scripts, tests string
	scriptsInShell string
}

func (a *app) placeHook(into string, scope settings.Source) (hookPlace, error) {
	if into != "" {
		dir := a.abs(into)
		if fspath.IsFile(dir) {
			return hookPlace{}, usagef("%s is a file, and a bundle is a folder", a.short(dir))
		}
		return hookPlace{
			bundle: dir, hooksFile: filepath.Join(dir, "hooks", "hooks.json"),
			scripts: filepath.Join(dir, "hooks"), tests: filepath.Join(dir, "tests"),
			scriptsInShell: `"${CLAUDE_PLUGIN_ROOT}"/hooks`,
		}, nil
	}
	target, err := a.paths.Target(cmp.Or(scope, settings.Project))
	dir := filepath.Join(filepath.Dir(target.File), "hooks")
	return hookPlace{
		scope: target.Scope, hooksFile: target.File, scripts: dir, tests: dir,
		scriptsInShell: map[settings.Source]string{
			settings.Project: `"$CLAUDE_PROJECT_DIR"/.claude/hooks`,
			settings.User:    `"${CLAUDE_CONFIG_DIR:-$HOME/.claude}"/hooks`,
			// The client also reads local settings where CLAUDE_PROJECT_DIR is a subfolder or a worktree.
			settings.Local: shell.Quote(filepath.ToSlash(dir)),
		}[target.Scope],
	}, err
}

// checkRoom returns why no hook could be added to a scope's file, once these repairs are made.
func (a *app) checkRoom(scope settings.Source, repairs []*lint.Change) error {
	target, err := a.paths.Target(scope)
	if err != nil {
		return err
	}
	raw, err := textfile.ReadBytes(target.File)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, change := range repairs {
		if change.Path == target.File && change.New != nil {
			raw = change.New
		}
	}
	if raw == nil {
		return nil
	}
	draft, err := settings.NewDraft(a.short(target.File), raw)
	if err != nil {
		return err
	}
	trial := json.RawMessage(`{"hooks": [{"type": "command", "command": "true"}]}`)
	if _, err := draft.AddGroup("Stop", trial); err != nil {
		return err
	}
	_, err = draft.Result()
	return err
}

// errTaken is the cause of the error for a scaffold whose file exists.
var errTaken = errors.New("exists already")

func takenError(name string) error {
	return &exitError{exitFinding, fmt.Errorf("%s %w, and is never overwritten; give the hook another name", name, errTaken)}
}

func (a *app) draftHook(h hookFlags, scope settings.Source) (*hookDraft, error) {
	place, err := a.placeHook(h.into, scope)
	if err != nil {
		return nil, err
	}
	h.Folder, h.InBundle = place.scriptsInShell, place.bundle != ""
	d := &hookDraft{hook: h.WithDefaults(), hookPlace: place}
	if d.scaffold, err = d.hook.Scaffold(); err != nil {
		return nil, scaffoldError(d.hook, err)
	}
	if d.scaffold.Script.Name != "" {
		d.add(place.scripts, d.scaffold.Script)
	}
	d.add(place.tests, d.scaffold.Test)
	for _, file := range d.files {
		if fspath.Taken(file.Name) {
			return nil, takenError(a.short(file.Name))
		}
	}
	return d, d.startBundle()
}

// scaffoldError names the flag that is missing, where that is what a scaffold lacks.
func scaffoldError(h templates.Hook, err error) error {
	switch {
	case errors.Is(err, templates.ErrUnsupported):
		return &exitError{exitFinding, err}
	case h.Type == schema.HTTP && h.URL == "":
		return usagef("an http handler needs --url URL")
	case h.Type == schema.MCPTool && (h.Server == "" || h.Tool == ""):
		return usagef("an mcp_tool handler needs --server SERVER and --tool TOOL")
	default:
		return usagef("%w", err)
	}
}

func (d *hookDraft) add(dir string, file templates.File) {
	d.files = append(d.files, templates.File{Name: filepath.Join(dir, file.Name), Content: file.Content})
}

// startBundle adds the files of a new bundle, unless the folder is one already.
func (d *hookDraft) startBundle() error {
	if d.bundle == "" || fspath.Taken(d.hooksFile) || fspath.Taken(d.bundle, plugin.ManifestFile) {
		return nil
	}
	files, err := templates.Starter(bundleName(d.bundle))
	if err != nil {
		return usagef("a bundle is named after its folder, and %w", err)
	}
	for _, file := range files {
		if !fspath.Taken(d.bundle, file.Name) {
			d.add(d.bundle, file)
		}
	}
	return nil
}

func bundleName(dir string) string { return strings.Join(strings.Fields(filepath.Base(dir)), "-") }

// requests returns the draft's edits. The handler comes last, so that it never names an absent script.
func (d *hookDraft) requests() []registry.Request {
	var requests []registry.Request
	for _, file := range d.files {
		requests = append(requests, registry.Edit{Path: file.Name, Perm: templates.Mode(file.Content), Change: func(old []byte) ([]byte, error) {
			if old != nil {
				return nil, takenError(file.Name)
			}
			return file.Content, nil
		}})
	}
	return append(requests, registry.Edit{Path: d.hooksFile, Change: d.register})
}

func (d *hookDraft) register(old []byte) ([]byte, error) {
	draft, err := settings.NewDraft(d.hooksFile, old)
	if err != nil {
		return nil, err
	}
	if _, err := draft.AddGroup(d.hook.Event.Name, d.scaffold.Group); err != nil {
		return nil, err
	}
	// The handler may have outlived its files.
	after := slices.DeleteFunc(draft.Handlers(), func(h *schema.Handler) bool { return h.Event != d.hook.Event.Name })
	added := after[len(after)-1]
	if slices.ContainsFunc(after[:len(after)-1], func(h *schema.Handler) bool {
		return h.Matcher == added.Matcher && hook.Identity(h) == hook.Identity(added)
	}) {
		return old, nil
	}
	saved, err := draft.Result()
	return saved.Settings, err
}

// applyWith applies a plan that may hold a draft. Like the client, it keeps
// a local settings file that it creates out of git.
func applyWith(ctx context.Context, plan *registry.Plan, d *hookDraft) error {
	createsLocal := d != nil && d.scope == settings.Local && !fspath.Taken(d.hooksFile)
	if err := plan.Apply(ctx); err != nil || !createsLocal {
		return err
	}
	_, err := git.Exclude(ctx, d.hooksFile)
	return err
}
