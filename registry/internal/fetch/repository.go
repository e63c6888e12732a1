package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/registry/internal/clone"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
)

const maxRepositoryFiles = 1_000_000

// A remote caches a repository's refs and commits, so that several bundles from
// it need only one fetch.
type remote struct {
	runner  git.Runner
	refs    *git.Refs
	commits map[string]*tree.Tree
}

func (f *Fetcher) readRepository(ctx context.Context, s *Snapshot, commit string) (err error) {
	timed, cancel := context.WithTimeoutCause(ctx, f.Timeout, fmt.Errorf("it took longer than the limit of %v; pass --timeout to wait longer", f.Timeout))
	defer cancel()
	// A whole commit id needs nothing from the source.
	if f.readCached(ctx, s, cmp.Or(commit, strings.ToLower(s.Source.Ref))) {
		return nil
	}
	repo, err := f.list(timed, s.Source)
	if err != nil {
		return err
	}
	if commit == "" {
		if s.Source, commit, err = s.Source.Resolve(repo.refs); err != nil {
			return err
		}
	}
	if s.Tree, s.Commit = repo.commits[commit], commit; s.Tree != nil || f.readCached(ctx, s, commit) {
		return nil
	}
	defer f.progress(repo.runner, "Fetching "+s.Source.Base)()

	// Only the tip of a branch or tag can be fetched alone, and not from every server.
	attempts := []string{""}
	if name := nameOf(commit, repo.refs); name != "" {
		attempts = []string{name, ""}
	}
	for _, ref := range attempts {
		var dir string
		if dir, err = clone.Into(timed, repo.runner, f.scratch, s.Source.URL, ref); err == nil {
			s.Tree, s.Commit, err = f.readCommit(ctx, dir, commit)
		}
		if err == nil {
			f.keep(ctx, s, dir)
		}
		if err == nil || timed.Err() != nil {
			break
		}
	}
	if err == nil {
		repo.commits[s.Commit] = s.Tree
	}
	return err
}

func (f *Fetcher) prepare() (err error) {
	if f.scratch == "" {
		f.scratch, err = os.MkdirTemp("", "hookpkg-")
		f.remotes, f.cached = map[string]*remote{}, map[string]*tree.Tree{}
	}
	return err
}

// Log returns the subjects of the commits after from up to to, newest first.
func (f *Fetcher) Log(ctx context.Context, src source.Source, from, to string) ([]string, error) {
	const depth = 100
	timed, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	repo, err := f.list(timed, src)
	if err != nil {
		return nil, err
	}
	defer f.progress(repo.runner, "Reading the history of "+src.Base)()
	dir, err := os.MkdirTemp(f.scratch, "log")
	if err != nil {
		return nil, err
	}
	// Only commits are needed. A server that cannot filter sends their files too.
	args := []string{"clone", "--quiet", "--bare", "--template=", "--filter=tree:0"}
	if name := nameOf(to, repo.refs); name != "" {
		args = append(args, fmt.Sprint("--depth=", depth), "--branch="+name)
	}
	if _, err := repo.runner.Output(timed, f.scratch, append(args, "--", src.URL, dir)...); err != nil {
		return nil, err
	}
	// Asking for an absent commit would have git fetch it, so the history is read from the newer one.
	out, err := repo.runner.Output(timed, dir, "rev-list", "--topo-order", fmt.Sprint("--max-count=", depth), "--format=%H %s", to, "--")
	var subjects []string
	for line := range strings.Lines(string(out)) {
		switch id, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); id {
		case from:
			return subjects, err
		case "commit":
		default:
			subjects = append(subjects, subject)
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("the installed commit is not among the %d before the new one", depth))
}

// list asks a repository for its refs. It lets git prompt only once that has
// proved necessary, because a fetch that can prompt is harder to cancel reliably.
func (f *Fetcher) list(ctx context.Context, src source.Source) (*remote, error) {
	if repo := f.remotes[src.URL]; repo != nil {
		return repo, nil
	}
	if err := f.prepare(); err != nil {
		return nil, err
	}
	repo := &remote{runner: f.Git, commits: map[string]*tree.Tree{}}
	if f.Project != "" {
		var err error
		if repo.runner, err = f.Git.AsIn(ctx, f.Project, f.scratch); err != nil {
			return nil, err
		}
	}
	done := f.progress(repo.runner, "Contacting "+src.Base)
	refs, err := repo.runner.ListRemote(ctx, f.scratch, src.URL)
	done()
	if needsCredentials(err) && f.Terminal {
		repo.runner.Prompt = true
		refs, err = repo.runner.ListRemote(ctx, f.scratch, src.URL)
	}
	if needsCredentials(err) {
		return nil, fmt.Errorf("%w; the repository is private or does not exist, so check that git clone can reach it", err)
	} else if err != nil {
		return nil, err
	}
	repo.refs, f.remotes[src.URL] = refs, repo
	return repo, nil
}

// NewerTag is [source.Source.NewerTag] for a repository that has been fetched, and "" for any other source.
func (f *Fetcher) NewerTag(src source.Source) string {
	if repo := f.remotes[src.URL]; repo != nil {
		return src.NewerTag(repo.refs)
	}
	return ""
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
func (f *Fetcher) readCommit(ctx context.Context, dir, commit string) (*tree.Tree, string, error) {
	objects, err := f.Git.OpenObjects(ctx, dir)
	if err != nil {
		return nil, "", err
	}
	f.open = append(f.open, objects)
	id, _, err := objects.Read(commit + "^{commit}")
	if errors.Is(err, git.ErrNoObject) {
		return nil, "", message.WithCause(fmt.Errorf("no branch or tag contains the commit %s", commit), err)
	} else if err != nil {
		return nil, "", err
	}
	listing, err := f.Git.ListTree(ctx, dir, id, maxRepositoryFiles)
	if err != nil {
		return nil, "", err
	}
	return tree.New(git.CommitFiles(listing, objects)), id, nil
}

// progress shows an activity, unless git may need the terminal for a question.
func (f *Fetcher) progress(runner git.Runner, activity string) (done func()) {
	if f.Progress == nil || runner.Prompt {
		return func() {}
	}
	return f.Progress(activity)
}
