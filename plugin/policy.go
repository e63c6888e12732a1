package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// Policy is the part of a [Lock] that records settings and requirements.
type Policy struct {
	Settings []Setting     `json:"settings,omitempty"`
	Disabled bool          `json:"disabled,omitempty"` // the settings are taken out of the file
	Requires []Requirement `json:"requires,omitempty"`

	RequiredBy      []string          `json:"requiredBy,omitempty"`      // the bundles of this store that need it
	RequiredOptions map[string]string `json:"requiredOptions,omitempty"` // the values that they ask for
	Automatic       bool              `json:"automatic,omitempty"`       // it is installed only for them
}

// A Setting is one value, or one item of a list, that a bundle wants in the settings file.
type Setting struct {
	Path  []string        `json:"path"`
	Item  bool            `json:"item,omitempty"` // Path is a list, and Value one of its items
	Value json.RawMessage `json:"value"`
	User  bool            `json:"user,omitempty"` // the user had set it, and it stays theirs
	Was   int             `json:"was,omitempty"`  // while it is disabled, its place in its list or object, from 1
}

// A Requirement is another bundle that one needs.
type Requirement struct {
	Name    string            `json:"name"` // under which it is installed
	Pin                       // with a commit only if it is in the same repository
	Bundle  string            `json:"bundle,omitempty"`
	Options map[string]string `json:"options,omitempty"`
	Native  bool              `json:"native,omitempty"` // the manifest's dependencies name it
}

// Policy reads the plugin's hookpkg.json. It returns nil if there is none.
func (p *Plugin) Policy() *schema.Policy {
	return schema.ReadPolicy(p.files, filepath.Join(p.Root, schema.PolicyFile))
}

// SettingsOf splits an object of settings into its single values and items, without repeats.
func SettingsOf(object *schema.Node) (settings []Setting) {
	seen := map[string]bool{}
	var add func(path []string, n *schema.Node, item bool)
	add = func(path []string, n *schema.Node, item bool) {
		switch s := (Setting{Path: path, Item: item, Value: json.RawMessage(jsondoc.Compact(n))}); {
		// An object with a type or a source, such as statusLine, makes sense only whole.
		case !item && n.Is(jsondoc.Object) && (len(path) == 0 || path[0] == "env" || n.Get("type") == nil && n.Get("source") == nil):
			for _, member := range n.Members() {
				if member.Key != "$schema" {
					add(append(slices.Clip(path), member.Key), member, false)
				}
			}
		case !item && n.Is(jsondoc.Array):
			for _, child := range n.Children {
				add(path, child, true)
			}
		case !seen[s.ID()]:
			seen[s.ID()], settings = true, append(settings, s)
		}
	}
	if object != nil {
		add(nil, object, false)
	}
	return settings
}

// Node returns the value. It is nil only in a lock that [ParseLock] refuses.
func (s Setting) Node() *schema.Node {
	n, _ := jsondoc.ParseStrict(textfile.Decode("", s.Value))
	return n
}

// Text returns the value in a form that is equal for equal values.
func (s Setting) Text() string { return jsondoc.Compact(s.Node().Value()) }

// ID is equal for settings that take the same place: one key, or one item of one list.
func (s Setting) ID() string {
	if s.Item {
		return strings.Join(s.Path, "\x00") + "\x00\x00" + s.Text()
	}
	return strings.Join(s.Path, "\x00")
}

// HasSettingsIn reports whether the object or list at path holds one of the settings.
func (p *Policy) HasSettingsIn(path []string) bool {
	return slices.ContainsFunc(p.Settings, func(s Setting) bool {
		return (len(path) < len(s.Path) || s.Item && len(path) == len(s.Path)) && slices.Equal(path, s.Path[:len(path)])
	})
}

func (p *Policy) check() error {
	for _, s := range p.Settings {
		if len(s.Path) == 0 || s.Node() == nil {
			return errors.New(`one of its "settings" lacks its path or its value`)
		}
		if s.Path[0] == "hooks" || s.Path[0] == "disableAllHooks" {
			return fmt.Errorf("a bundle cannot set %q", s.Path[0])
		}
	}
	for _, r := range p.Requires {
		if err := CheckName(r.Name); err != nil || r.Source == "" || !isCommit(r.Commit) {
			return errors.New(`one of its "requires" lacks a valid name, source or commit`)
		}
	}
	return nil
}

// Settings returns those that the store's bundles have in the settings file now.
func (s Store) Settings() ([]Setting, error) {
	names, err := s.Names()
	var all []Setting
	for _, name := range names {
		lock, err := s.Open(name)
		if err != nil {
			return nil, err
		}
		if !lock.Disabled {
			all = append(all, lock.Settings...)
		}
	}
	return all, err
}
