package templates

import (
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A Plan is all that adding one hook to a place would write: create the Files,
// and then pass the content of Place.File through [Plan.Register].
type Plan struct {
	Hook  Hook // with its defaults filled in
	Place Place

	Files        []File // named by absolute path
	Script, Test string // the paths of two of the Files; only a command has a script

	group   any
	created []settings.Created // by the last call of Register
	folder  bool               // the folder of Place.File did not exist
}

// An ExistsError reports that a file of a scaffold is already there. It wraps [settings.ErrRefused].
type ExistsError struct{ Path string }

func (e *ExistsError) Error() string {
	return e.Path + " already exists, and hookpkg will not overwrite it; give the hook another name"
}

func (e *ExistsError) Unwrap() error { return settings.ErrRefused }

// Plan works out the hook's files in a place, and writes nothing. It fails only
// where [Hook.Scaffold] does.
func (h Hook) Plan(place Place) (*Plan, error) {
	h.Folder, h.InBundle = place.scriptsInShell, place.Bundle != ""
	scaffold, err := h.Scaffold()
	if err != nil {
		return nil, err
	}
	p := &Plan{Hook: h.WithDefaults(), Place: place, group: scaffold.Group, folder: !disk.Exists(filepath.Dir(place.File))}
	files := scaffold.Library
	for _, file := range files {
		p.add(place.scripts, file)
	}
	if scaffold.Script.Name != "" {
		p.Script, files = p.add(place.scripts, scaffold.Script), append(files, scaffold.Script)
	}
	if place.Bundle == "" {
		group, err := jsondoc.ParseStrict(textfile.Decode("", jsondoc.Format(scaffold.Group)))
		if err != nil {
			return nil, err
		}
		scaffold.Test = withRecord(scaffold.Test, schema.NewHandler(h.Event.Name, group, group.Get("hooks").Items()[0]), files)
	}
	p.Test = p.add(place.tests, scaffold.Test)
	for _, file := range place.starter {
		p.add(place.Bundle, file)
	}
	return p, nil
}

// CheckAbsent returns an [*ExistsError] if one of the Files is already there.
func (p *Plan) CheckAbsent() error {
	for _, file := range p.Files {
		if disk.Occupied(file.Name) {
			return &ExistsError{file.Name}
		}
	}
	return nil
}

// Remember notes, once the hook is written, what its removal should take away again.
func (p *Plan) Remember(editor settings.Editor) {
	editor.Remember(settings.Key{"hooks", p.Hook.Event.Name}, p.created, p.folder)
}

// add plans a file in dir, and returns its path.
func (p *Plan) add(dir string, file File) string {
	file.Name = filepath.Join(dir, file.Name)
	p.Files = append(p.Files, file)
	return file.Name
}

// Register returns the content of Place.File with the hook in it. Old is the
// present content, or nil if there is no such file. A handler that is already
// there, because only its files were deleted, is not added again.
func (p *Plan) Register(old []byte) ([]byte, error) {
	if p.Script != "" && !utf8.ValidString(p.Place.scriptsInShell) {
		return nil, fmt.Errorf("%w: the path %q is not valid UTF-8, so a hook at %s scope cannot name it", settings.ErrRefused, p.Place.scripts, p.Place.Scope)
	}
	draft, err := settings.NewDraft(p.Place.File, old)
	if err != nil {
		return nil, err
	}
	if p.created, err = draft.AddGroup(p.Hook.Event.Name, p.group); err != nil {
		return nil, err
	}
	handlers := slices.DeleteFunc(draft.Handlers(), func(h *schema.Handler) bool { return h.Event != p.Hook.Event.Name })
	earlier, added := handlers[:len(handlers)-1], handlers[len(handlers)-1]
	if slices.ContainsFunc(earlier, func(h *schema.Handler) bool {
		return h.Matcher == added.Matcher && hook.Identity(h) == hook.Identity(added)
	}) {
		return old, nil
	}
	saved, err := draft.Result()
	return saved.Settings, err
}
