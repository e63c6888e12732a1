package source

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/git"
)

func TestParse(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, map[string]string{"plugins/a/x": "", "me@home/b/x": "", "bare/HEAD": "", "bare/objects/x": ""})
	in := func(name string) string { return filepath.Join(dir, name) }
	const github = "https://github.com/o/r"
	for text, want := range map[string]Source{
		"block-dangerous":                   {Builtin: "block-dangerous"},
		"o/r":                               {URL: github},
		"o/r@feature/x":                     {URL: github, Ref: "feature/x"},
		"o/r//a/b@^1.2":                     {URL: github, Sub: "a/b", Ref: "^1.2"},
		"o/r//@scope/b@pkg@1.0":             {URL: github, Sub: "@scope/b", Ref: "pkg@1.0"},
		"o/r#v1":                            {URL: github, Ref: "v1"},
		github + ".git//a#b--v1.2.0":        {URL: github + ".git", Sub: "a", Ref: "b--v1.2.0"},
		github + "#feature/x":               {URL: github, Ref: "feature/x"},
		"https://host.test/group/sub/src/r": {URL: "https://host.test/group/sub/src/r"},
		github + "@feature/tree/x":          {URL: github, Ref: "feature/tree/x"},
		"o/r@v1//a":                         {URL: github, Sub: "a", Ref: "v1"},
		"github.com/o/r":                    {URL: github},
		"git::" + github + "//a?ref=v1":     {URL: github, Sub: "a", Ref: "v1"},
		github + "?depth=1&ref=a%2Fb+c":     {URL: github, Ref: "a/b+c"},
		"https://me@host/r.git@v1":          {URL: "https://me@host/r.git", Ref: "v1"},
		"ssh://git@host:2222/r.git//a":      {URL: "ssh://git@host:2222/r.git", Sub: "a"},
		"git@host:o/r.git":                  {URL: "git@host:o/r.git"},
		"git::git@host:o/r.git//a@v1":       {URL: "git@host:o/r.git", Sub: "a", Ref: "v1"},
		"file:///srv/my repo//a@v1":         {URL: "file:///srv/my repo", Sub: "a", Ref: "v1"},
		"file://" + in("me@home/b"):         {URL: "file://" + in("me@home/b")},
		".":                                 {Folder: dir},
		"plugins/a":                         {Folder: in("plugins/a")},
		"./plugins//a":                      {Folder: in("plugins"), Sub: "a"},
		"./me@home/b":                       {Folder: in("me@home/b")},
		"./me@home/b@v1":                    {URL: in("me@home/b"), Ref: "v1"},
		"plugins/a/x":                       {Folder: in("plugins/a"), Sub: "x"},
		"./bare":                            {URL: in("bare")},
		github + "/tree/main/a#readme":      {URL: github},
		github + "/blob/v1/a.json?x=1#y":    {URL: github},
	} {
		got, err := Parse(text, dir)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Source{}, "Base", "browsed", "project")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "empty",
		"https://me:hunter2@host/r":         "password",
		"git@host:r?sshkey=hunter2":         "sshkey",
		"o/r//../x":                         "outside the source",
		"o/r@":                              "must follow the @",
		"https://github.com/o/r/pull/3":     "use https://github.com/o/r, followed by",
		"https://github.com/o/r/releases":   "use https://github.com/o/r, followed by",
		"https://git.test/o/r/pull/3/files": "use https://git.test/o/r, followed by",
		"https://git.test/g/s/r/-/merge_requests/1": "use https://git.test/g/s/r, followed by",
		"https://bitbucket.org/o/r/pull-requests/1": "use https://bitbucket.org/o/r, followed by",
		"o/r?archive=zip":               "unknown parameter",
		"o/r/plugins/a":                 "write o/r//plugins/a",
		"ext::sh -c id":                 "not a git address",
		"s3::https://bucket/key":        "not a git address",
		"ftp://host/r":                  "not a git address",
		"--upload-pack=x:y":             "not a git address",
		"ssh://-oProxyCommand=x/r":      "does not name a repository",
		"o/r\x1b[2J":                    "control character",
		"https://host/r?token=hunter2x": "unknown parameter",
	} {
		_, err := Parse(text, t.TempDir())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want an error with %q and no secret", text, err, want)
		}
	}
}

func TestFrom(t *testing.T) {
	dir := testenv.TempDir(t)
	s, err := Parse("../b//c", filepath.Join(dir, "a"))
	if err != nil {
		t.Fatal(err)
	}
	for from, want := range map[string]string{
		filepath.Join(dir, "a"): "../b//c",
		dir:                     "./b//c",
		"":                      filepath.Join(dir, "b") + "//c",
	} {
		if got := s.From(from).Location(); got != want {
			t.Errorf("from %q: got %q, want %q", from, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	refs := &git.Refs{
		Head:     "head",
		Branches: map[string]string{"main": "head", "feature/x": "feature", "both": "branch"},
		Tags: map[string]string{
			"v1.2.0": "120", "v1.10.0": "1100", "v1.11.0-rc.1": "rc", "2.0.0": "200", "both": "tag", "nightly": "nightly",
		},
	}
	for text, want := range map[string]string{
		"o/r":                 "head",
		"o/r@both":            "tag",
		"o/r@refs/heads/both": "branch",
		"o/r@^1.2":            "1100",
		"o/r@~1.2":            "120",
		"o/r@1.2.0":           "120",
		"o/r@>=1 <3":          "200",
		"o/r@ABCDEF1":         "abcdef1",
		"o/r@^3":              `no tag matches "^3"; the newest is 2.0.0`,
		"o/r@mian":            `it has no branch or tag "mian"; did you mean "main"?`,
	} {
		s, _ := Parse(text, t.TempDir())
		_, got, err := s.Resolve(refs)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}

	s, _ := Parse("https://github.com/o/r/tree/feature/x/plugins/my%20a", t.TempDir())
	s, commit, err := s.Resolve(refs)
	if err != nil || commit != "feature" || s.Ref != "feature/x" || s.Location() != "https://github.com/o/r//plugins/my a" {
		t.Errorf("the browser's address gave %+v at %q (%v)", s, commit, err)
	}
}

func TestAddressesFromTheBrowser(t *testing.T) {
	refs := &git.Refs{Head: "c", Branches: map[string]string{"main": "c", "a/b": "c"}, Tags: map[string]string{"v1": "c"}}
	for text, want := range map[string]string{
		"https://github.com/o/r?tab=readme-ov-file#usage":                  "https://github.com/o/r@",
		"https://github.com/o/r#readme":                                    "https://github.com/o/r@",
		"www.github.com/o/r/releases/tag/v1":                               "https://github.com/o/r@v1",
		"https://github.com/o/r/commit/abcdef1":                            "https://github.com/o/r@abcdef1",
		"https://raw.githubusercontent.com/o/r/refs/heads/main/h.json":     "https://github.com/o/r//h.json@main",
		"https://git.test/o/r/tree/a/b/c":                                  "https://git.test/o/r//c@a/b",
		"https://git.test:8443/o/r/blob/v1/h.json#L3":                      "https://git.test:8443/o/r//h.json@v1",
		"https://gitlab.com/g/s/r/-/tree/main/c?ref_type=heads":            "https://gitlab.com/g/s/r//c@main",
		"gitlab.com/g/r/-/tags/v1":                                         "https://gitlab.com/g/r@v1",
		"https://bitbucket.org/o/r/src/main/c/":                            "https://bitbucket.org/o/r//c@main",
		"https://git.test/projects/P/repos/r/browse/c?at=refs%2Ftags%2Fv1": "https://git.test/scm/P/r.git//c@refs/tags/v1",
		"https://git.test/o/r/src/branch/main/c":                           "https://git.test/o/r//c@main",
	} {
		s, err := Parse(text, t.TempDir())
		if err == nil {
			s, _, err = s.Resolve(refs)
		}
		if got := s.Location() + "@" + s.Ref; err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestVersionTags(t *testing.T) {
	refs := &git.Refs{Branches: map[string]string{"main": "<v1.0.0>"}, Tags: map[string]string{}}
	for _, tag := range strings.Fields("v1.0.0 a--v1.1.0 a--v2.0.0 a--v3.0.0-rc.1 b--v1.5.0 20240101 v20240102 2024.1.3 2024.2.1 77") {
		refs.Tags[tag] = "<" + tag + ">"
	}
	for _, c := range []struct{ plugin, ref, want, newer string }{
		{"a", "^1", "a--v1.1.0", "a--v2.0.0"},
		{"a", ">=1", "a--v2.0.0", ""},
		{"a", "v1.0.0", "v1.0.0", "a--v2.0.0"},
		{"a", "main", "v1.0.0", ""},
		{"b", ">=1", "b--v1.5.0", ""},
		{"c", "*", "v1.0.0", ""},
		{"c", "^2024.1", "2024.2.1", "v20240102"},
		{"", "^1", "b--v1.5.0", "a--v2.0.0"},
	} {
		s := Source{Plugin: c.plugin, Ref: c.ref}
		if _, got, err := s.Resolve(refs); got != "<"+c.want+">" || s.NewerTag(refs) != c.newer {
			t.Errorf("%+v: got %s (%v), and %q as newer", c, got, err, s.NewerTag(refs))
		}
	}
}

// What a lock records of a source must lead back to that source.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"o/r//a@v1", "git::https://h/r.git?ref=a", "git@h:r", "../a//b", "https://github.com/o/r/tree/a/b"} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse(text, dir)
		if err != nil {
			return
		}
		s, _, _ = s.Resolve(&git.Refs{})
		if strings.HasPrefix(s.URL, "-") || s.Sub != "" && !filepath.IsLocal(s.Sub) {
			t.Fatalf("%q gives %+v", text, s)
		}
		if again, err := Locate(s.Location(), s.Ref, dir); err != nil || again != s {
			t.Fatalf("%q gives %+v, and from a lock %+v (%v)", text, s, again, err)
		}
	})
}
