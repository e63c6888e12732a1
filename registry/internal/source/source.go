// Package source reads the address of a bundle, and picks the commit that a ref means.
package source

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// disk tells a local path from an address that only looks like one.
var disk vfs.FS

// A Source is a place that holds bundles. One of Builtin, Folder and URL is set.
type Source struct {
	Builtin string // a name, which may be no bundle's
	Folder  string // absolute
	URL     string // as git takes it

	Base string // the text up to the subfolder
	Sub  string // a slash-separated folder or file inside; "" for all
	Ref  string

	// Plugin is the bundle whose NAME--v1.2.0 tags a range covers. If it is empty,
	// those of every name count.
	Plugin string

	// browsed is the REF/PATH of an address from the browser. A ref may hold
	// slashes, so only the repository can tell where it ends.
	browsed string
	// project is the folder in whose lock Base stands, if it comes from one.
	project string
}

// Location returns the source without its ref, as a lock records it.
func (s Source) Location() string {
	if s.Sub == "" {
		return s.Base
	}
	return s.Base + "//" + s.Sub
}

// Unresolved reports whether only the repository can tell the source's ref from its folder.
func (s Source) Unresolved() bool { return s.browsed != "" }

// Local reports whether the source is a path of this machine.
func (s Source) Local() bool {
	return s.Folder != "" || strings.HasPrefix(s.URL, "file://") || filepath.IsAbs(s.URL)
}

// Parse reads a source as a user gives it. Relative paths start at dir.
func Parse(text, dir string) (Source, error) {
	if err := checkText(text); err != nil {
		return Source{}, err
	}
	if s, ok, err := parseBrowsed(text, dir); ok {
		return s, err
	}
	location, ref, err := cutRef(text, dir)
	if err != nil {
		return Source{}, err
	}
	if base, _ := cutSub(location); !isPath(base) && disk.Exists(filepath.Join(dir, base)) {
		location = "./" + location
	}
	if base, sub := cutSub(location); isPath(base) && sub == "" && disk.IsFile(absolute(base, dir)) {
		folder, file := path.Split(filepath.ToSlash(base))
		location = folder + "/" + file
	}
	return Locate(location, ref, dir)
}

// ParseAddress reads a source that a bundle names, which has no folder to start from.
func ParseAddress(text string) (Source, error) { return Parse(text, filepath.Join(os.DevNull, "none")) }

// Locate reads a location and a ref that are already apart, as in a lock or a
// marketplace. A path must be absolute, or start with a dot.
func Locate(location, ref, dir string) (Source, error) {
	if err := checkText(location + ref); err != nil {
		return Source{}, err
	}
	s := Source{Ref: ref}
	s.Base, s.Sub = cutSub(location)
	if s.Sub = path.Clean("./" + s.Sub); s.Sub == "." {
		s.Sub = ""
	} else if !filepath.IsLocal(s.Sub) {
		return Source{}, fmt.Errorf("the subfolder %q is outside the source", s.Sub)
	}
	address := s.address()
	switch parts := strings.Split(strings.TrimSuffix(address, "/"), "/"); {
	case isPath(address):
		s.setPath(address, dir)
	case strings.Contains(address, "::") && !strings.Contains(address, "["), strings.HasPrefix(address, "-"):
		return Source{}, fmt.Errorf("%q is not a git address; a source must be a git repository or a folder", s.Base)
	case strings.Contains(address, "://"):
		s.URL = address
		return s, checkURL(address)
	case strings.Contains(parts[0], ":"): // user@host:path
		s.URL = address
	case len(parts) > 2 && strings.Contains(parts[0], "."):
		s.URL = "https://" + address
	case len(parts) == 2 && isName(parts[0]) && isName(parts[1]):
		s.URL = "https://github.com/" + strings.Join(parts, "/")
	case len(parts) > 2 && isName(parts[0]) && isName(parts[1]):
		return Source{}, fmt.Errorf("there is no folder %s; for a folder of a repository, write %s/%s//%s",
			address, parts[0], parts[1], path.Join(parts[2:]...))
	case isName(address) && s.Sub == "" && ref == "":
		s.Builtin = address
	default:
		return Source{}, fmt.Errorf("%q is not a built-in bundle, owner/repo, git URL or folder", location)
	}
	return s, nil
}

// setPath makes a folder of a path, or a repository where a commit is asked for
// or there are no files to read but git's own.
func (s *Source) setPath(address, dir string) {
	abs := absolute(address, dir)
	bare := disk.Exists(filepath.Join(abs, "HEAD")) && disk.Exists(filepath.Join(abs, "objects"))
	if bare || s.Ref != "" || address != s.Base {
		s.URL = abs
	} else {
		s.Folder = abs
	}
}

// checkText refuses what must not reach a committed file. It never repeats the text.
func checkText(text string) error {
	_, rest, isURL := strings.Cut(text, "://")
	authority, _, _ := strings.Cut(rest, "/")
	user, _, hasUser := strings.Cut(authority, "@")
	switch {
	case text == "":
		return errors.New("the source is empty")
	case strings.ContainsFunc(text, unicode.IsControl):
		return errors.New("the source contains a control character")
	case strings.Contains(text, "sshkey="):
		return errors.New("sshkey= is not allowed, because the source is saved in the lock file; add the key to ssh-agent instead")
	case isURL && hasUser && (strings.Contains(user, ":") || len(secret.Find(user)) > 0):
		return errors.New("a password or token in the URL is not allowed, because the source is saved in the lock file; " +
			"use a git credential helper or an SSH key instead")
	}
	return nil
}

func checkURL(address string) error {
	scheme, rest, _ := strings.Cut(address, "://")
	switch {
	case !slices.Contains([]string{"https", "http", "ssh", "git", "file", "git+ssh"}, scheme):
		return fmt.Errorf("%s:// is not a git address: use https://, ssh:// or file://", scheme)
	case rest == "" || strings.HasPrefix(rest, "-"):
		return fmt.Errorf("%q does not name a repository", address)
	}
	return nil
}

// cutRef takes "?ref=REF", "@REF" or "#REF" off the end.
func cutRef(text, dir string) (location, ref string, err error) {
	if location, query, ok := strings.Cut(text, "?"); ok {
		for pair := range strings.SplitSeq(query, "&") {
			switch key, value, _ := strings.Cut(pair, "="); key {
			case "ref":
				ref, err = url.PathUnescape(value)
			case "depth": // go-getter's; the depth is chosen for each fetch
			default:
				return "", "", fmt.Errorf("the source has the unknown parameter %q; only ?ref= is supported", key)
			}
		}
		return location, ref, err
	}
	for i := pathStart(text); i < len(text); i++ {
		if text[i] != '@' && text[i] != '#' || i == 0 || text[i-1:i+1] == "/@" || namesFolder(text, i, dir) {
			continue
		}
		ref, sub, swapped := strings.Cut(text[i+1:], "//")
		switch {
		case ref == "":
			return "", "", fmt.Errorf("a branch, tag, commit or version range must follow the %c", text[i])
		case swapped:
			return text[:i] + "//" + sub, ref, nil
		}
		return text[:i], ref, nil
	}
	return text, "", nil
}

// namesFolder reports whether the @ or # at i is part of the name of a local folder.
func namesFolder(text string, i int, dir string) bool {
	if end := strings.IndexAny(text[i+1:], "/@#"); end >= 0 {
		text = text[:i+1+end]
	}
	return disk.Exists(absolute(strings.TrimPrefix(strings.TrimPrefix(text, "git::"), "file://"), dir))
}

func cutSub(location string) (base, sub string) {
	start := pathStart(location)
	base, sub, _ = strings.Cut(location[start:], "//")
	return location[:start] + base, sub
}

// pathStart returns where the path begins, past any scheme, user and host.
func pathStart(text string) int {
	if scheme, rest, ok := strings.Cut(text, "://"); ok {
		host, _, _ := strings.Cut(rest, "/")
		return len(scheme) + len("://") + len(host)
	}
	first, _, _ := strings.Cut(text, "/")
	return strings.LastIndex(first, ":") + 1
}

func isPath(text string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(text), "/")
	return filepath.IsAbs(text) || first == "." || first == ".."
}

func isName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	})
}

func absolute(name, dir string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}
