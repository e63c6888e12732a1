package source

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"

	"github.com/hookpkg/hookpkg/internal/git"
)

// A release is a tag that names a version.
type release struct {
	tag     string
	plugin  string // the NAME of NAME--v1.2.0, as "claude plugin tag" writes it
	version *semver.Version
}

func parseRelease(tag string) (r release, ok bool) {
	r.tag = tag
	if i := strings.LastIndex(tag, "--v"); i > 0 {
		r.plugin, tag = tag[:i], tag[i+len("--"):]
	}
	version, err := semver.NewVersion(tag)
	r.version = version
	// A bare number is a build or a date.
	return r, err == nil && (strings.HasPrefix(tag, "v") || strings.Contains(tag, "."))
}

// hasYear reports whether the first number of a version or a range is long enough to be a year or a date.
func hasYear(text string) bool {
	numbers := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	return len(numbers) > 0 && len(numbers[0]) >= len("2006")
}

// releases returns the source's version tags, highest first. Dates are not
// comparable with other versions, so they count only if dated is set.
func (s Source) releases(tags map[string]string, dated bool) (found []release) {
	names := slices.Sorted(maps.Keys(tags))
	if folder := path.Base(s.Sub); s.Plugin == "" && slices.ContainsFunc(names, func(tag string) bool { return strings.HasPrefix(tag, folder+"--v") }) {
		s.Plugin = folder // at another plugin's tag, the folder may not exist yet
	}
	for _, tag := range names {
		r, ok := parseRelease(tag)
		if ok && (dated || !hasYear(r.version.String())) && (r.plugin == "" || r.plugin == cmp.Or(s.Plugin, r.plugin)) {
			found = append(found, r)
		}
	}
	slices.SortStableFunc(found, func(a, b release) int {
		return cmp.Or(b.version.Compare(a.version), strings.Compare(b.plugin, a.plugin))
	})
	return found
}

// newest returns the commit of the highest version among the tags that is allowed.
func (s Source) newest(allowed *semver.Constraints, tags map[string]string) (string, error) {
	releases := s.releases(tags, hasYear(s.Ref))
	if len(releases) == 0 && s.Plugin != "" {
		return "", fmt.Errorf("no tag matches %q: the repository has no version tags, such as v1.0.0 or %s--v1.0.0", s.Ref, s.Plugin)
	} else if len(releases) == 0 {
		return "", fmt.Errorf("no tag matches %q: the repository has no version tags", s.Ref)
	}
	if i := slices.IndexFunc(releases, func(r release) bool { return allowed.Check(r.version) }); i >= 0 {
		return tags[releases[i].tag], nil
	}
	return "", fmt.Errorf("no tag matches %q; the newest is %s", s.Ref, releases[0].tag)
}

// NewerTag returns the highest release that the source's ref keeps out, or "". It
// needs a ref that leads to a release: a branch has no version to compare with.
func (s Source) NewerTag(refs *git.Refs) string {
	commit, err := s.resolve(refs)
	if err != nil || s.Ref == "" || s.Ref == "HEAD" || refs.Branches[strings.TrimPrefix(s.Ref, "refs/heads/")] == commit {
		return ""
	}
	pinned := func(r release) bool { return strings.HasPrefix(refs.Tags[r.tag], commit) }
	for _, dated := range []bool{false, true} {
		releases := s.releases(refs.Tags, dated)
		if i := slices.IndexFunc(releases, pinned); i >= 0 {
			for _, r := range releases[:i] {
				if r.version.Prerelease() == "" && r.version.GreaterThan(releases[i].version) {
					return r.tag
				}
			}
			return ""
		}
	}
	return ""
}
