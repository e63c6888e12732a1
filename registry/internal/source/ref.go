package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/suggest"
)

// Resolve returns the commit that the source's ref means now, abbreviated if the
// ref is. It also returns the source, in which an address from the browser has
// become a subfolder and a ref.
func (s Source) Resolve(refs *git.Refs) (Source, string, error) {
	if s.browsed != "" {
		s.Ref, s.Sub = splitBrowsed(s.browsed, refs)
		s.browsed = ""
	}
	commit, err := s.resolve(refs)
	return s, commit, err
}

func (s Source) resolve(refs *git.Refs) (string, error) {
	ref := s.Ref
	if ref == "" || ref == "HEAD" {
		return defaultCommit(refs)
	}
	if commit := named(ref, refs); commit != "" {
		return commit, nil
	}
	if IsCommit(ref) {
		return strings.ToLower(ref), nil
	}
	if allowed, err := semver.NewConstraint(ref); err == nil {
		return s.newest(allowed, refs.Tags)
	}
	names := slices.Concat(slices.Sorted(maps.Keys(refs.Branches)), slices.Sorted(maps.Keys(refs.Tags)))
	return "", fmt.Errorf("it has no branch or tag %q%s", ref, suggest.DidYouMean(ref, names))
}

// defaultCommit also copes with a HEAD on a branch that was never pushed.
func defaultCommit(refs *git.Refs) (string, error) {
	commit := cmp.Or(refs.Head, refs.Branches["main"], refs.Branches["master"])
	switch {
	case commit != "":
		return commit, nil
	case len(refs.Branches)+len(refs.Tags) == 0:
		return "", errors.New("it has no commits")
	default:
		return "", errors.New("it has no default branch; name one with @BRANCH")
	}
}

// named looks a name up as git does: a tag before a branch.
func named(ref string, refs *git.Refs) string {
	return cmp.Or(refs.Tags[strings.TrimPrefix(ref, "refs/tags/")], refs.Branches[strings.TrimPrefix(ref, "refs/heads/")])
}

// splitBrowsed takes the longest start of REF/PATH that is a branch or a tag.
func splitBrowsed(browsed string, refs *git.Refs) (ref, sub string) {
	parts := strings.Split(strings.TrimPrefix(strings.TrimPrefix(browsed, "refs/heads/"), "refs/tags/"), "/")
	n := len(parts)
	for n > 1 && named(strings.Join(parts[:n], "/"), refs) == "" {
		n--
	}
	return strings.Join(parts[:n], "/"), strings.Join(parts[n:], "/")
}

// IsCommit reports whether text is a commit's id, whole or abbreviated.
func IsCommit(text string) bool {
	return len(text) >= 7 && len(text) <= 64 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}
