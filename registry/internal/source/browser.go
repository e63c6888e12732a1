package source

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A route is a kind of page that shows a repository at a ref. Its address is
// REPOSITORY/MARK/REF, followed by the path of a file or a folder if it shows one.
type route struct {
	host  string // empty for any, since these servers are also self-hosted
	marks []string
}

// ownerRoutes follow OWNER/REPO.
var ownerRoutes = []route{
	{"", []string{"tree", "blob", "blame", "raw", "commit", "commits", "releases/tag"}}, // GitHub
	{"bitbucket.org", []string{"src", "branch"}},
	{"", []string{"src/branch", "src/tag", "src/commit"}}, // Gitea and Forgejo
}

// gitLabMarks follow the "/-/" that ends a project's path, which may have any depth.
var gitLabMarks = []string{"tree", "blob", "blame", "raw", "commit", "commits", "tags", "releases"}

// parseBrowsed reads an address that was copied from a browser. It is false for any other text.
func parseBrowsed(text, dir string) (s Source, ok bool, err error) {
	u := webAddress(text, dir)
	if u == nil {
		return Source{}, false, nil
	}
	parts := strings.Split(strings.Trim(path.Clean(u.Path), "/"), "/")
	repository := func(parts ...string) Source {
		address := (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/" + path.Join(parts...)}).String()
		return Source{URL: address, Base: address}
	}
	var marks []string
	length := 2 // of the repository's path
	switch dash := slices.Index(parts, "-"); {
	case len(parts) < 2 || strings.Contains(parts[1], "@"):
		return Source{}, false, nil
	case u.Host == "raw.githubusercontent.com" && len(parts) > 2:
		u.Host = "github.com"
		s = repository(parts[:2]...)
		s.browsed = path.Join(parts[2:]...)
		return s, true, nil
	case len(parts) > 3 && (parts[0] == "projects" || parts[0] == "users") && parts[2] == "repos":
		// Bitbucket Data Center serves git from another path than its pages.
		owner := parts[1]
		if parts[0] == "users" {
			owner = "~" + owner
		}
		s = repository("scm", owner, parts[3]+".git")
		if len(parts) > 4 && parts[4] != "browse" {
			return Source{}, true, errOtherPage(s)
		}
		s.Ref, s.Sub = u.Query().Get("at"), path.Join(parts[min(len(parts), 5):]...)
		return s, true, nil
	case dash >= 2:
		length, marks = dash, gitLabMarks
		parts = slices.Delete(parts, dash, dash+1)
	default:
		for _, r := range ownerRoutes {
			if r.host == "" || r.host == u.Host {
				marks = append(marks, r.marks...)
			}
		}
	}

	s = repository(parts[:length]...)
	page := path.Join(parts[length:]...)
	for _, mark := range marks {
		if s.browsed, ok = strings.CutPrefix(page, mark+"/"); ok {
			return s, true, nil
		}
	}
	s.browsed = ""
	switch {
	case u.Query().Has("tab") && page == "", u.Fragment == "readme" && page == "", page == "src" && u.Host == "bitbucket.org":
		return s, true, nil
	case page == "":
		return Source{}, false, nil
	case u.Host == "github.com", u.Host == "bitbucket.org", strings.Contains(u.Path, "/-/"), isGitHubPage(page):
		return Source{}, true, errOtherPage(s)
	}
	return Source{}, false, nil // a repository in a subgroup
}

// webAddress parses an http or https address that has none of hookpkg's own syntax, or returns nil.
func webAddress(text, dir string) *url.URL {
	if host, _, _ := strings.Cut(text, "/"); isName(host) && strings.Contains(host, ".") && !isPath(text) && !disk.Exists(filepath.Join(dir, host)) {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.User != nil ||
		strings.Contains(u.Path, "//") || strings.HasSuffix(u.Path, ".git") || u.Query().Has("ref") {
		return nil
	}
	if u.Host == "www.github.com" {
		u.Host = "github.com"
	}
	return u
}

// isGitHubPage recognises the pages of GitHub Enterprise that are too unlike a repository in a subgroup to be one.
func isGitHubPage(page string) bool {
	first, rest, _ := strings.Cut(page, "/")
	return rest != "" && slices.Contains([]string{"pull", "issues", "compare", "releases", "archive"}, first)
}

func errOtherPage(repository Source) error {
	return fmt.Errorf("this address is a page that shows no files; use %s, followed by //PATH for a folder and @REF for a branch or a tag", repository.Base)
}
