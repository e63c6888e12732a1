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
	commit, err := resolve(s.Ref, refs)
	return s, commit, err
}

func resolve(ref string, refs *git.Refs) (string, error) {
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
		return newest(allowed, ref, refs.Tags)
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

// newest returns the commit of the highest version among the tags that is allowed.
func newest(allowed *semver.Constraints, ref string, tags map[string]string) (string, error) {
	var versions []*semver.Version
	for _, tag := range slices.Sorted(maps.Keys(tags)) {
		if version, err := semver.NewVersion(tag); err == nil {
			versions = append(versions, version)
		}
	}
	if len(versions) == 0 {
		return "", fmt.Errorf("no tag matches %q: the repository has no version tags", ref)
	}
	slices.SortStableFunc(versions, func(a, b *semver.Version) int { return b.Compare(a) })
	if i := slices.IndexFunc(versions, allowed.Check); i >= 0 {
		return tags[versions[i].Original()], nil
	}
	return "", fmt.Errorf("no tag matches %q; the newest is %s", ref, versions[0].Original())
}

// splitBrowsed takes the longest start of REF/PATH that is a branch or a tag.
func splitBrowsed(browsed string, refs *git.Refs) (ref, sub string) {
	parts := strings.Split(browsed, "/")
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
