package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// The formats of a lock. Each is written in the oldest one that can hold it, since
// teammates upgrade at different times. Both have the same launcher.
const (
	LockVersion       = 1
	policyLockVersion = 2 // adds all of Policy
)

// A Lock records where an installed bundle came from and what was written for it.
// It arrives with a clone, so it is trusted only as far as [ParseLock] checks it.
type Lock struct {
	LockVersion int    `json:"lockVersion"`
	Name        string `json:"name"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description,omitempty"`

	Pin
	Bundle string `json:"bundle"`          // its name in the source
	Remote Pin    `json:"remote,omitzero"` // where the files are, if the source's marketplace names another repository

	HooksOnly bool `json:"hooksOnly,omitempty"`
	Linked    bool `json:"linked,omitempty"` // the skills folder has a link to it

	Defaults map[string]string `json:"defaults,omitempty"` // the bundle's values of its options
	Options  map[string]string `json:"options,omitempty"`  // the user's values
	Secrets  []string          `json:"secrets,omitempty"`  // the options whose values stay on each machine

	Handlers []LockedHandler `json:"handlers"`
	Policy
	Created Created `json:"created,omitzero"`

	// The paths of these start in the bundle's plugin folder.
	Executables []string          `json:"executables,omitempty"`
	Links       map[string]string `json:"links,omitempty"` // their targets
	Files       map[string]string `json:"files"`           // their digests
}

// SetVersion sets LockVersion to the oldest format that can hold the lock.
func (l *Lock) SetVersion() {
	if l.LockVersion = LockVersion; len(l.Settings)+len(l.Requires)+len(l.RequiredBy) > 0 || l.Automatic {
		l.LockVersion = policyLockVersion
	}
}

// Revision returns the commit that the bundle's files come from, or else its version.
func (l *Lock) Revision() string { return cmp.Or(l.Remote.Commit, l.Commit, l.Version) }

// A Pin is a source at one moment. A built-in bundle or a folder has no commit.
type Pin struct {
	Source string `json:"source"`
	Ref    string `json:"ref,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// Created is what did not exist before this bundle, or another that shares it,
// needed it. Removal takes away as much of it as is empty.
type Created struct {
	Folder     bool        `json:"folder,omitempty"`   // the one that holds the settings file
	Skills     bool        `json:"skills,omitempty"`   // the skills folder in that
	Excluded   bool        `json:"excluded,omitempty"` // the settings file's line in .git/info/exclude
	Containers []Container `json:"containers,omitempty"`
}

// IsZero reports whether nothing was created.
func (c Created) IsZero() bool {
	return !c.Folder && !c.Skills && !c.Excluded && len(c.Containers) == 0
}

// A Container is an object or a list of the settings file, and what was there before.
type Container struct {
	Path []string `json:"path"`
	Was  string   `json:"was"`
}

// A LockedHandler is a handler as it was written into the settings file.
type LockedHandler struct {
	Event   string          `json:"event"`
	Matcher string          `json:"matcher,omitempty"`
	Handler json.RawMessage `json:"handler"`
}

// Parse reads the handler as Claude Code would. It returns nil if it is not a JSON object.
func (h LockedHandler) Parse() *schema.Handler {
	node, err := jsondoc.ParseStrict(textfile.Decode("", h.Handler))
	if err != nil || !node.Is(jsondoc.Object) {
		return nil
	}
	parsed := schema.NewHandler(h.Event, node, node)
	parsed.Matcher = h.Matcher
	return parsed
}

// ParseLock reads and checks the lock of the bundle with this name.
func ParseLock(f *schema.Text, name string) (*Lock, error) {
	lock := new(Lock)
	err := json.Unmarshal(f.Text, lock)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		if _, located := jsondoc.ParseStrict(f); located != nil {
			return nil, located
		}
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("it is not a valid lock file: %q cannot be a JSON %s", mistyped.Field, mistyped.Value)
	}
	if lock.LockVersion > policyLockVersion {
		err = fmt.Errorf("the lock has format %d, and this hookpkg reads up to %d; upgrade hookpkg", lock.LockVersion, policyLockVersion)
	}
	if err == nil {
		err = lock.check(name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	return lock, nil
}

func (l *Lock) check(name string) error {
	switch {
	case l.LockVersion < 1:
		return errors.New(`it is not a valid lock file: it has no "lockVersion"`)
	case l.Name != name:
		return fmt.Errorf("it is the lock of %q, in the folder of %q", l.Name, name)
	case !isCommit(l.Commit) || !isCommit(l.Remote.Commit):
		return errors.New(`its "commit" is not the id of a commit`)
	}
	for _, file := range slices.Concat(slices.Collect(maps.Keys(l.Files)), slices.Collect(maps.Keys(l.Links))) {
		if !fs.ValidPath(file) || !filepath.IsLocal(file) || file == "." {
			return fmt.Errorf("the path %q leaves the bundle's folder", file)
		}
	}
	for _, h := range l.Handlers {
		if h.Event == "" || h.Parse() == nil {
			return errors.New(`one of its "handlers" lacks its event or its handler`)
		}
	}
	for _, c := range l.Created.Containers {
		if holdsHooks := len(c.Path) == 0 || len(c.Path) <= 2 && c.Path[0] == "hooks"; !holdsHooks && !l.HasSettingsIn(c.Path) {
			return fmt.Errorf("it claims to have created %q, which holds no hooks or settings of the bundle", strings.Join(c.Path, "."))
		}
	}
	return cmp.Or(l.Policy.check(), CheckName(name))
}

func isCommit(id string) bool {
	return id == "" || (len(id) == 40 || len(id) == 64) && strings.Trim(id, "0123456789abcdef") == ""
}

var (
	bundleName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9_-])?$`)
	})
	// The store's own file, and the names that Windows keeps for devices.
	reservedName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(parked\.json|(con|prn|aux|nul|com\d|lpt\d)(\..*)?)$`)
	})
)

// CheckName reports whether a bundle can be installed under this name, which
// becomes a folder on every teammate's system and a bare word in a command.
func CheckName(name string) error {
	switch {
	case !bundleName().MatchString(name):
		return fmt.Errorf(`%q is not a valid bundle name: use only letters, digits, "-", "_" and "."`, name)
	case reservedName().MatchString(name):
		return fmt.Errorf("%q is not a valid bundle name: it is reserved", name)
	}
	return nil
}
