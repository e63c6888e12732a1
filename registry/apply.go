package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/registry/internal/txn"
	"github.com/hookpkg/hookpkg/settings"
)

var errMeanwhile = refuse("the bundles were changed by another program meanwhile; run the command again")

// Apply makes the change. It waits for other writers and then plans afresh, so
// whatever was saved since the preview is kept.
func (p *Plan) Apply(ctx context.Context) (err error) {
	if p.Refusal != nil {
		return p.Refusal
	}
	// The client and editors take no lock, so a save may fall between the plan and the write.
	const attempts = 3
	for range attempts {
		if err = p.attempt(ctx); !errors.Is(err, safefile.ErrChanged) {
			break
		}
	}
	return err
}

func (p *Plan) attempt(ctx context.Context) error {
	fresh, unlock, err := p.registry.planLocked(ctx, p.requests)
	if err != nil {
		return err
	}
	defer unlock()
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
	sites := slices.DeleteFunc(slices.Clone(p.sites), func(s *site) bool { return len(s.steps) == 0 })
	var own []*plannedFile
	for _, file := range p.files {
		if !slices.ContainsFunc(sites, func(s *site) bool { return file.path == s.File || file.path == parkedPath(s.Target) }) {
			own = append(own, file)
		}
	}
	if len(sites) == 0 {
		t := new(txn.Txn)
		writeFiles(t, own)
		return t.Commit()
	}
	for _, s := range sites {
		if err := p.transact(s, own); err != nil {
			return err
		}
		own = nil
	}
	return nil
}

func writeFiles(t *txn.Txn, files []*plannedFile) {
	for _, file := range files {
		if !sameContent(file.old, file.content) {
			t.Write(file.path, file.old, file.content, file.perm)
		}
	}
}

// transact adds files, then replaces the settings, and only then deletes. So the
// settings never name a script that is absent, which could block every call.
func (p *planner) transact(s *site, others []*plannedFile) error {
	settingsFile, err := p.file(s.File)
	if err != nil {
		return err
	}
	parked, err := p.file(parkedPath(s.Target))
	if err != nil {
		return err
	}
	t := p.area(s.Target).Begin(s.staged(), jsondoc.Format(s.intent(settingsFile.old, parked.old)))
	t.Place(ignoreFile)
	for _, st := range s.steps {
		t.Place(st.name)
		if st.to != nil && st.to.Created.Excluded && settingsFile.old == nil {
			p.exclude(t, s.File)
		}
		if st.link {
			p.link(t, s, st.name)
		}
	}
	writeFiles(t, append(others, settingsFile, parked))
	if err := t.Commit(); err != nil {
		return err
	}

	for _, st := range s.steps {
		s.clear(t, st)
	}
	p.tidy(t, s, settingsFile.content == nil)
	if err := t.End(); err != nil {
		return fmt.Errorf("the settings are saved, but clearing up failed, and hookpkg install finishes it: %w", err)
	}
	return nil
}

// The local store keeps itself out of git.
const (
	ignoreFile       = ".gitignore"
	ignoreEverything = "*\n"
)

// staged returns the files to put into the store, by their paths there.
func (s *site) staged() tree.Files {
	files := tree.Files{}
	for _, st := range s.steps {
		for name, file := range st.put {
			files[st.name+"/"+name] = file
		}
	}
	if s.Scope == settings.Local && len(files) > 0 && absent(filepath.Join(s.Store.Dir, ignoreFile)) {
		files[ignoreFile] = tree.File{Content: []byte(ignoreEverything), Mode: tree.Plain}
	}
	return files
}

func (p *planner) link(t *txn.Txn, s *site, name string) {
	if s.Scope == settings.Local {
		p.exclude(t, s.linkPath(name))
	}
	target, err := s.linkTarget(name)
	t.Fail(err)
	t.Link(s.linkPath(name), target)
}

func (p *planner) exclude(t *txn.Txn, path string) {
	added := false
	t.Do(func() (err error) {
		added, err = git.Exclude(p.ctx, path)
		return err
	}, func() error {
		if !added {
			return nil
		}
		return git.Unexclude(path)
	})
}

// clear deletes what a step no longer needs.
func (s *site) clear(t *txn.Txn, st *step) {
	if st.unlink {
		t.Finish(func() error { return os.Remove(s.linkPath(st.name)) })
	}
	if s.Scope == settings.Local && st.from != nil && st.from.Linked && (st.to == nil || !st.to.Linked) {
		t.Finish(func() error { return git.Unexclude(s.linkPath(st.name)) })
	}
	if st.to == nil {
		t.Delete(st.name)
	}
	for _, name := range st.obsolete {
		t.Delete(filepath.Join(st.name, name))
	}
}

// tidy removes the folders that hookpkg created, as far as they are empty.
func (p *planner) tidy(t *txn.Txn, s *site, settingsGone bool) {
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
		t.Finish(func() error { return git.Unexclude(s.File) })
	}
	if created.Skills {
		t.Prune(s.skills())
	}
	if ignore, _ := readOrNil(filepath.Join(s.Store.Dir, ignoreFile)); string(ignore) == ignoreEverything && t.HoldsOnly(s.Store.Dir, ignoreFile) {
		t.Delete(ignoreFile)
	}
	t.Prune(s.Store.Dir)
	if created.Folder {
		t.Prune(s.folder())
	}
}
