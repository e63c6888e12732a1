package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/settings"
)

var errMeanwhile = message.Refusef("another program changed the bundles meanwhile; run the command again")

// Apply makes the change. It waits for other writers and then plans afresh, so
// whatever was saved since the preview is kept.
func (p *Plan) Apply(ctx context.Context) (err error) {
	if p.Refusal != nil {
		return p.Refusal
	}
	// Claude Code and editors take no lock, so a save may fall between the plan and the write.
	const attempts = 3
	for range attempts {
		if err = p.attempt(ctx); !errors.Is(err, txn.ErrChanged) {
			break
		}
	}
	return err
}

func (p *Plan) attempt(ctx context.Context) error {
	clear(p.registry.verified)
	fresh, err := p.registry.planLocked(ctx, p.requests)
	if err != nil {
		return err
	}
	defer fresh.lock.Release()
	for _, c := range fresh.plan.Changes {
		if !slices.ContainsFunc(p.Changes, c.installsSameAs) {
			return errMeanwhile
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// Once begun, the change is quick and better finished than undone.
	fresh.ctx = context.WithoutCancel(ctx)
	return fresh.execute()
}

// installsSameAs reports whether two changes leave the same code to run.
func (c *Change) installsSameAs(other *Change) bool {
	if c.Name != other.Name || c.Target.File != other.Target.File || (c.To == nil) != (other.To == nil) {
		return false
	}
	return c.To == nil || len(differingFiles(c.To, other.To))+len(differingParts(c.Target.Store, c.To, other.To)) == 0
}

// execute runs one transaction for each store. The first also writes the files
// that belong to none, before the settings that may name them.
func (p *planner) execute() error {
	scopes := slices.DeleteFunc(slices.Clone(p.scopes), func(s *scopePlan) bool { return len(s.steps) == 0 })
	var own []txn.File
	for _, path := range p.executables {
		if i := slices.IndexFunc(p.files, func(f *txn.File) bool { return f.Path == path }); i >= 0 {
			p.files[i].Executable = true
		} else {
			own = append(own, txn.File{Path: path, Executable: true})
		}
	}
	for _, file := range p.files {
		if !slices.ContainsFunc(scopes, func(s *scopePlan) bool { return file.Path == s.File || file.Path == parkedPath(s.Target) }) {
			own = append(own, *file)
		}
	}
	if len(scopes) == 0 {
		t := p.lock.Begin()
		p.writeFiles(t, own...)
		return t.Commit()
	}
	for _, s := range scopes {
		if err := p.transact(s, own); err != nil {
			return err
		}
		own = nil
	}
	return nil
}

// writeFiles keeps a local settings file that it creates out of git, as Claude Code does.
func (p *planner) writeFiles(t *txn.Txn, files ...txn.File) {
	local, _ := p.config.Paths.Target(settings.Local) // only the other scopes can fail
	if slices.ContainsFunc(files, func(f txn.File) bool { return f.Path == local.File && f.Old == nil && f.New != nil }) {
		t.Exclude(p.ctx, local.File)
	}
	t.Write(files...)
}

// transact adds files, then replaces the settings, and only then deletes. So the
// settings never name a script that is absent, which could block every call.
func (p *planner) transact(s *scopePlan, others []txn.File) error {
	settingsFile, err := p.file(s.File)
	if err != nil {
		return err
	}
	parked, err := p.file(parkedPath(s.Target))
	if err != nil {
		return err
	}
	t := p.lock.Begin()
	t.Stage(storeOf(s.Target), s.staged().Write, jsondoc.Format(s.intent(settingsFile.Old, parked.Old)))
	t.Place(txn.IgnoreFile)
	for _, st := range s.steps {
		t.Place(st.name)
		if st.link {
			p.link(t, s, st.name)
		}
	}
	p.writeFiles(t, append(others, *settingsFile, *parked)...)
	if err := t.Commit(); err != nil {
		return err
	}

	for _, st := range s.steps {
		s.deleteObsolete(t, st)
	}
	p.pruneFolders(t, s, settingsFile.New == nil)
	p.editor(s).ForgetRemoved()
	if err := t.End(); err != nil {
		return fmt.Errorf("the settings are saved, but cleaning up failed: %w; run 'hookpkg install' to finish", err)
	}
	return nil
}

// staged returns the files to put into the store, by their paths there.
func (s *scopePlan) staged() tree.Files {
	files := tree.Files{}
	for _, st := range s.steps {
		for name, file := range st.put {
			files[st.name+"/"+name] = file
		}
	}
	if s.Scope == settings.Local && len(files) > 0 && absent(filepath.Join(s.Store.Dir, txn.IgnoreFile)) {
		files[txn.IgnoreFile] = tree.File{Content: []byte(txn.IgnoreAll), Mode: tree.Plain}
	}
	return files
}

func (p *planner) link(t *txn.Txn, s *scopePlan, name string) {
	if s.Scope == settings.Local {
		t.Exclude(p.ctx, s.linkPath(name))
	}
	t.Create(s.linkPath(name), func() error {
		target, err := s.linkTarget(name)
		if err != nil {
			return err
		}
		return tree.File{Content: []byte(target), Mode: tree.Link}.Write(s.linkPath(name))
	})
}

// deleteObsolete deletes what a step no longer needs.
func (s *scopePlan) deleteObsolete(t *txn.Txn, st *step) {
	if st.unlink {
		t.Do(func() error { return os.Remove(s.linkPath(st.name)) })
	}
	if s.Scope == settings.Local && st.from != nil && st.from.Linked && (st.to == nil || !st.to.Linked) {
		t.Unexclude(s.linkPath(st.name))
	}
	if st.to == nil {
		t.Delete(st.name)
	}
	for _, name := range st.obsolete {
		t.Delete(filepath.Join(st.name, name))
	}
}

// pruneFolders removes the folders that hookpkg created, as far as they are empty.
func (p *planner) pruneFolders(t *txn.Txn, s *scopePlan, settingsGone bool) {
	var created plugin.Created
	for _, st := range s.steps {
		if st.from == nil {
			continue
		}
		created.Folder = created.Folder || st.from.Created.Folder
		created.Skills = created.Skills || st.from.Created.Skills
		created.Excluded = created.Excluded || st.from.Created.Excluded
		if data := st.from.DataDir(p.config.Paths.Config); st.to == nil && len(st.from.Secrets) > 0 && p.config.Paths.Config != "" {
			t.Prune(data)
			t.Prune(filepath.Dir(data))
			t.Prune(filepath.Dir(filepath.Dir(data)))
		}
	}
	if created.Excluded && settingsGone {
		t.Unexclude(s.File)
	}
	if created.Skills {
		t.Prune(s.skills())
	}
	if ignore, _ := readOrNil(filepath.Join(s.Store.Dir, txn.IgnoreFile)); string(ignore) == txn.IgnoreAll && t.HoldsOnly(s.Store.Dir, txn.IgnoreFile) {
		t.Delete(txn.IgnoreFile)
	}
	t.Prune(filepath.Join(s.Store.Dir, settings.ParkedCopies))
	t.Prune(s.Store.Dir)
	if created.Folder {
		t.Prune(s.folder())
	}
}
