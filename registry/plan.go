package registry

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/settings"
)

// A Request is one part of a plan: an [Install], a [Configure], a [Remove], a [Switch],
// an [Edit], or one of those that [Registry.Repairs] returns.
type Request interface {
	scope() settings.Source // empty if it touches no store
	plan(*planner) error
}

// A Plan is all that some requests would change. None of it is written before [Plan.Apply].
type Plan struct {
	Changes  []*Change
	Edits    []FileChange // of the Edit requests, by absolute path
	Warnings []string
	// Recovered lists the files of the killed changes that the registry has finished so far.
	Recovered []string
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
	Settings []SettingChange
	Files    []FileChange // by their paths in the bundle's folder, the lock aside
	Link     string       // the skills link, if it is added or removed
	Secrets  []string     // the sensitive options that get a new value
	KeptData string       // the data folder that a removal leaves in place, if the hooks wrote to it

	// These come with a fetched bundle.
	Log      []string // the subjects of the commits that an update brings, newest first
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
// Files are written in the order of their last edits.
type Edit struct {
	Path string
	Perm fs.FileMode // if the file is new
	// Executable adds the execute bits, to an existing file too.
	Executable bool
	// Change, if set, returns the new content for the old, which is nil if there is no file.
	// It sees what earlier requests did, and is called again when the plan is applied.
	Change func(old []byte) ([]byte, error)
}

func (Edit) scope() settings.Source { return "" }

func (e Edit) plan(p *planner) error {
	change := FileChange{Path: e.Path, NewMode: cmp.Or(e.Perm, 0o666)}
	if info, err := (vfs.FS{}).Stat(e.Path); err == nil {
		change.OldMode, change.NewMode = info.Mode().Perm(), info.Mode().Perm()
	}
	if e.Executable {
		change.NewMode = txn.WithExecuteBits(change.NewMode)
		p.executables = append(p.executables, e.Path)
	}
	if e.Change != nil {
		file, err := p.file(e.Path)
		if err != nil {
			return err
		}
		change.Old = file.New
		if change.New, err = e.Change(change.Old); err != nil {
			return err
		}
		file.New, file.Perm = change.New, cmp.Or(e.Perm, file.Perm)
		p.files = append(slices.DeleteFunc(p.files, func(other *txn.File) bool { return other == file }), file)
	}
	if !txn.SameContent(change.Old, change.New) || e.Executable && change.OldMode != change.NewMode {
		p.plan.Edits = append(p.plan.Edits, change)
	}
	return nil
}

// Plan works out what the requests would change, each on top of those before it.
func (r *Registry) Plan(ctx context.Context, requests ...Request) (*Plan, error) {
	p, err := r.planLocked(ctx, requests)
	if err != nil {
		return nil, err
	}
	p.lock.Release()
	p.warnOfSurroundings()
	return p.plan, nil
}

// planLocked plans under the lock of every file that is named, which the caller must release.
func (r *Registry) planLocked(ctx context.Context, requests []Request) (*planner, error) {
	p := r.newPlanner(ctx)
	p.plan.requests = requests
	var paths []string
	for _, request := range requests {
		if edit, ok := request.(Edit); ok {
			paths = append(paths, edit.Path)
		} else if _, err := p.scopePlan(request.scope()); err != nil {
			return nil, err
		}
	}
	var targets []settings.Target
	for _, s := range p.scopes {
		targets = append(targets, s.Target)
	}
	if _, err := p.acquire(targets, paths...); err != nil {
		return nil, err
	}
	if err := p.planRequests(requests); err != nil {
		p.lock.Release()
		return nil, err
	}
	return p, nil
}

func (p *planner) planRequests(requests []Request) error {
	for _, request := range requests {
		if err := request.plan(p); err != nil {
			return err
		}
	}
	for _, s := range p.scopes {
		if err := p.settleRequirements(s); err != nil {
			return err
		}
	}
	return nil
}

// A planner holds the files as they will be after the requests planned so far.
type planner struct {
	*Registry
	ctx    context.Context
	lock   *txn.Lock
	plan   *Plan
	scopes []*scopePlan
	files  []*txn.File // outside the bundles' folders, in the order in which they are written

	incoming    tree.Files // of the last bundle to install, whose memory the unchanged files on disk can share
	executables []string   // kept apart from files, since a program may be too large to read
}

func (r *Registry) newPlanner(ctx context.Context) *planner {
	return &planner{Registry: r, ctx: ctx, plan: &Plan{registry: r}}
}

func (p *planner) file(path string) (*txn.File, error) {
	if i := slices.IndexFunc(p.files, func(f *txn.File) bool { return f.Path == path }); i >= 0 {
		return p.files[i], nil
	}
	old, err := readOrNil(path)
	if err != nil {
		return nil, err
	}
	file := &txn.File{Path: path, Old: old, New: old}
	p.files = append(p.files, file)
	return file, nil
}

func (p *planner) read(path string) ([]byte, error) {
	file, err := p.file(path)
	if err != nil {
		return nil, err
	}
	return file.New, nil
}

func (p *planner) write(path string, content []byte) error {
	file, err := p.file(path)
	if err == nil {
		file.New = content
	}
	return err
}

func (p *planner) warn(format string, args ...any) {
	p.plan.Warnings = message.AppendOnce(p.plan.Warnings, format, args...)
}
