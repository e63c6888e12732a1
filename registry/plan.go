package registry

import (
	"bytes"
	"context"
	"io/fs"
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/settings"
)

// A Request is one part of a plan: an [Install], a [Configure], a [Remove], an
// [Edit], or one of those that [Registry.Repairs] returns.
type Request interface {
	scope() settings.Source // empty if it touches no store
	plan(*planner) error
}

// A Plan is all that some requests would change. Nothing is written before [Plan.Apply].
type Plan struct {
	Changes  []*Change
	Edits    []FileChange // of the Edit requests, by absolute path
	Warnings []string
	// Refusal is why the plan cannot be applied, where it is worth showing all the same.
	Refusal error

	registry *Registry
	requests []Request
}

// Empty reports whether everything is already as the requests want it.
func (p *Plan) Empty() bool { return len(p.Changes) == 0 && len(p.Edits) == 0 }

// An Action is what a change does to a bundle.
type Action string

// The actions.
const (
	Installs   Action = "install"
	Updates    Action = "update"
	Configures Action = "configure"
	Repairs    Action = "repair"
	Removes    Action = "remove"
)

// A Change is what happens to one bundle.
type Change struct {
	Action   Action
	Name     string
	Target   settings.Target
	From, To *plugin.Lock // nil where the bundle is not installed

	Handlers []HandlerChange
	Files    []FileChange // by their paths in the bundle's folder, the lock aside
	Link     string       // the skills link, if it is added or removed
	Secrets  []string     // the sensitive options that get a new value

	// These come with a fetched bundle.
	Extras   []Extra
	Missing  []string // programs that it needs, and that are not on the PATH
	Findings []Finding
}

// A FileChange is a file's content before and after. Nil stands for no file.
type FileChange struct {
	Path             string
	Old, New         []byte
	OldMode, NewMode fs.FileMode
}

// An Edit changes any file, in the same transaction as the bundles of its plan.
type Edit struct {
	Path string
	Perm fs.FileMode // if the file is new
	// Change returns the new content for the old, which is nil if there is no file.
	// It sees what earlier requests did, and is called again when the plan is applied.
	Change func(old []byte) ([]byte, error)
}

func (Edit) scope() settings.Source { return "" }

func (e Edit) plan(p *planner) error {
	file, err := p.file(e.Path)
	if err != nil {
		return err
	}
	content, err := e.Change(file.content)
	if err != nil || sameContent(file.content, content) {
		return err
	}
	if e.Perm != 0 {
		file.perm = e.Perm
	}
	p.plan.Edits = append(p.plan.Edits, FileChange{Path: e.Path, Old: file.content, New: content, NewMode: file.perm})
	file.content = content
	return nil
}

// Plan works out what the requests would change, each on top of those before it.
func (r *Registry) Plan(ctx context.Context, requests ...Request) (*Plan, error) {
	p, unlock, err := r.planLocked(ctx, requests)
	if err != nil {
		return nil, err
	}
	unlock()
	p.warnOfSurroundings()
	return p.plan, nil
}

// planLocked plans under the lock of every file that is named, and keeps holding it.
func (r *Registry) planLocked(ctx context.Context, requests []Request) (p *planner, unlock func(), err error) {
	p = r.newPlanner(ctx)
	p.plan.requests = requests
	var paths []string
	for _, request := range requests {
		if edit, ok := request.(Edit); ok {
			paths = append(paths, edit.Path)
		} else if _, err := p.site(request.scope()); err != nil {
			return nil, nil, err
		}
	}
	var targets []settings.Target
	for _, s := range p.sites {
		targets = append(targets, s.Target)
	}
	if _, unlock, err = r.acquire(ctx, targets, paths...); err != nil {
		return nil, nil, err
	}
	for _, request := range requests {
		if err := request.plan(p); err != nil {
			unlock()
			return nil, nil, err
		}
	}
	return p, unlock, nil
}

// A planner is the disk as it will be.
type planner struct {
	*Registry
	ctx   context.Context
	plan  *Plan
	sites []*site
	files []*plannedFile // outside the bundles' folders
}

// A plannedFile is a file that is replaced only if it is still as it was read.
type plannedFile struct {
	path         string
	old, content []byte // nil stands for no file
	perm         fs.FileMode
}

func (r *Registry) newPlanner(ctx context.Context) *planner {
	return &planner{Registry: r, ctx: ctx, plan: &Plan{registry: r}}
}

func (p *planner) file(path string) (*plannedFile, error) {
	if i := slices.IndexFunc(p.files, func(f *plannedFile) bool { return f.path == path }); i >= 0 {
		return p.files[i], nil
	}
	old, err := readOrNil(path)
	if err != nil {
		return nil, err
	}
	file := &plannedFile{path: path, old: old, content: old, perm: 0o666}
	p.files = append(p.files, file)
	return file, nil
}

func (p *planner) read(path string) ([]byte, error) {
	file, err := p.file(path)
	if err != nil {
		return nil, err
	}
	return file.content, nil
}

func (p *planner) write(path string, content []byte) error {
	file, err := p.file(path)
	if err == nil {
		file.content = content
	}
	return err
}

func (p *planner) warn(format string, args ...any) {
	p.plan.Warnings = appendOnce(p.plan.Warnings, format, args...)
}

func sameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }
