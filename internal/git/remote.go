package git

import (
	"context"
	"strings"
)

// Refs is the branches and tags of a remote repository. Each name maps to a commit id.
type Refs struct {
	Head     string // the default commit; empty if there is none
	Default  string // the branch that Head is on, if any
	Branches map[string]string
	Tags     map[string]string
}

// ListRemote asks the repository at url for its branches and tags.
func (r Runner) ListRemote(ctx context.Context, dir, url string) (*Refs, error) {
	out, err := r.Output(ctx, dir, "ls-remote", "--symref", "--", url, "HEAD", "refs/heads/*", "refs/tags/*")
	if err != nil {
		return nil, err
	}
	refs := &Refs{Branches: map[string]string{}, Tags: map[string]string{}}
	for line := range strings.Lines(string(out)) {
		target, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if branch, ok := strings.CutPrefix(target, "ref: refs/heads/"); ok {
			if name == "HEAD" {
				refs.Default = branch
			}
		} else if branch, ok := strings.CutPrefix(name, "refs/heads/"); ok {
			refs.Branches[branch] = target
		} else if tag, ok := strings.CutPrefix(name, "refs/tags/"); ok {
			// An annotated tag is listed twice, the second time with its commit.
			refs.Tags[strings.TrimSuffix(tag, "^{}")] = target
		} else if name == "HEAD" {
			refs.Head = target
		}
	}
	return refs, nil
}
