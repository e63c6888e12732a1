package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/clone"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/templates"
)

// DefaultTimeout is how long one fetch may take, unless [Config] says otherwise.
const DefaultTimeout = 5 * time.Minute

const maxRepositoryFiles = 1_000_000

// A snapshot is the files of a source at one moment.
type snapshot struct {
	*tree.Tree
	source source.Source
	commit string // none for a built-in bundle or a folder
	at     string // the folder or file in the tree that the source names
}

func (s *snapshot) pin() plugin.Pin {
	return plugin.Pin{Source: s.source.Location(), Ref: s.source.Ref, Commit: s.commit}
}

// A remote is what one run has learnt of a repository, so that bundles which
// share it share the fetch.
type remote struct {
	runner  git.Runner
	refs    *git.Refs
	commits map[string]*tree.Tree
}

// fetch reads a source at a commit, or else at the newest that its ref allows.
func (r *Registry) fetch(ctx context.Context, src source.Source, commit string) (s *snapshot, err error) {
	s = &snapshot{source: src, at: "."}
	switch {
	case src.Builtin != "":
		files, ok := templates.Bundle(src.Builtin)
		if !ok {
			hint := cmp.Or(suggest.DidYouMean(src.Builtin, templates.Bundles()), "; hookpkg bundles lists the built-in ones")
			return nil, misuse("there is no built-in bundle or folder %q%s", src.Builtin, hint)
		}
		s.Tree, err = tree.FromMemory(files, templates.Mode)
	case src.Folder != "":
		err = r.readFolder(ctx, s)
	default:
		err = r.readRepository(ctx, s, commit)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot fetch %s: %w", src.Base, err)
	}
	if s.at = path.Join(s.at, s.source.Sub); s.at != "." && !s.IsDir(s.at) && !s.IsFile(s.at) {
		return nil, misuse("%s has no folder or file %s%s", src.Base, s.source.Sub, s.didYouMean(s.at))
	}
	return s, nil
}

// didYouMean suggests a neighbour of a path that is not there.
func (s *snapshot) didYouMean(name string) string {
	var neighbours []string
	for _, file := range s.List(path.Dir(name)) {
		first, _, _ := strings.Cut(file, "/")
		neighbours = append(neighbours, first)
	}
	return suggest.DidYouMean(path.Base(name), slices.Compact(neighbours))
}

func (r *Registry) readFolder(ctx context.Context, s *snapshot) error {
	info, err := os.Stat(s.source.Folder)
	switch {
	case textfile.Absent(err):
		return fmt.Errorf("there is no folder %s", s.source.Folder)
	case err != nil:
		return textfile.Cause(err)
	case !info.IsDir():
		return misuse("it is a file, not a folder")
	}
	s.Tree, s.at, err = tree.FromFolder(ctx, r.runner(), s.source.Folder)
	return err
}

func (r *Registry) readRepository(ctx context.Context, s *snapshot, commit string) (err error) {
	limit := cmp.Or(r.config.Timeout, DefaultTimeout)
	timed, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it took longer than the limit of %v; --timeout changes that", limit))
	defer cancel()
	repo, err := r.list(timed, s.source)
	if err != nil {
		return err
	}
	if commit == "" {
		if s.source, commit, err = s.source.Resolve(repo.refs); err != nil {
			return err
		}
	}
	if s.Tree, s.commit = repo.commits[commit], commit; s.Tree != nil {
		return nil
	}
	defer r.progress(repo.runner, "Fetching "+s.source.Base)()

	// Only the tip of a branch or tag can be fetched alone, and not from every server.
	attempts := []string{""}
	if name := nameOf(commit, repo.refs); name != "" {
		attempts = []string{name, ""}
	}
	for _, ref := range attempts {
		var dir string
		if dir, err = clone.Into(timed, repo.runner, r.scratch, s.source.URL, ref); err == nil {
			s.Tree, s.commit, err = r.readCommit(ctx, dir, commit)
		}
		if err == nil || timed.Err() != nil {
			break
		}
	}
	if err == nil {
		repo.commits[s.commit] = s.Tree
	}
	return err
}

// list asks a repository for its refs. It lets git prompt only once that has
// proved necessary, since a fetch that may prompt cannot be ended as surely.
func (r *Registry) list(ctx context.Context, src source.Source) (*remote, error) {
	if repo := r.remotes[src.URL]; repo != nil {
		return repo, nil
	}
	if err := r.makeScratch(); err != nil {
		return nil, err
	}
	repo := &remote{runner: r.runner(), commits: map[string]*tree.Tree{}}
	done := r.progress(repo.runner, "Contacting "+src.Base)
	refs, err := repo.runner.ListRemote(ctx, r.scratch, src.URL)
	done()
	if needsCredentials(err) && r.config.Terminal {
		repo.runner.Prompt = true
		refs, err = repo.runner.ListRemote(ctx, r.scratch, src.URL)
	}
	if needsCredentials(err) {
		return nil, fmt.Errorf("%w; the repository is private or does not exist, so check that git clone can reach it", err)
	} else if err != nil {
		return nil, err
	}
	repo.refs, r.remotes[src.URL] = refs, repo
	return repo, nil
}

func needsCredentials(err error) bool {
	return err != nil && slices.ContainsFunc(
		[]string{"terminal prompts disabled", "Authentication failed", "Permission denied (", "Host key verification failed"},
		func(sign string) bool { return strings.Contains(err.Error(), sign) })
}

// nameOf returns a branch or tag that is at the commit, or "".
func nameOf(commit string, refs *git.Refs) string {
	if refs.Branches[refs.Default] == commit {
		return refs.Default
	}
	for _, named := range []map[string]string{refs.Tags, refs.Branches} {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			if named[name] == commit {
				return name
			}
		}
	}
	return ""
}

// readCommit opens a commit of a clone. One that no branch or tag leads to is
// not asked for by its id: a host may serve any fork's commits that way.
func (r *Registry) readCommit(ctx context.Context, dir, commit string) (*tree.Tree, string, error) {
	objects, err := r.runner().OpenObjects(ctx, dir)
	if err != nil {
		return nil, "", err
	}
	r.open = append(r.open, objects)
	id, _, err := objects.Read(commit + "^{commit}")
	if errors.Is(err, git.ErrNoObject) {
		return nil, "", classed{fmt.Errorf("no branch or tag of it leads to a commit %s", commit), err}
	} else if err != nil {
		return nil, "", err
	}
	listing, err := r.runner().ListTree(ctx, dir, id, maxRepositoryFiles)
	if err != nil {
		return nil, "", err
	}
	files, err := tree.FromCommit(listing, objects)
	return files, id, err
}

func (r *Registry) runner() git.Runner { return git.Runner{Environ: r.config.Environ} }

// progress shows an activity, unless git may need the terminal for a question.
func (r *Registry) progress(runner git.Runner, activity string) (done func()) {
	if r.config.Progress == nil || runner.Prompt {
		return func() {}
	}
	return r.config.Progress(activity)
}
