package registry

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A holding is all that a site holds under one bundle's name, which may be nothing.
type holding struct {
	*Installed
	site *site

	disk   tree.Files // the bundle's folder
	litter []string

	draft     *settings.Draft
	owned     []*schema.Handler // in the draft
	strangers []*schema.Handler // that no bundle owns
}

func (p *planner) examine(scope settings.Source, name string) (*holding, error) {
	s, err := p.site(scope)
	if err != nil {
		return nil, err
	}
	if err := plugin.CheckName(name); err != nil {
		return nil, message.Usagef("%w", err)
	}
	h := &holding{Installed: open(s.Target, name), site: s}
	if err := h.readFolder(); err != nil {
		return nil, err
	}
	return h, p.readHandlers(h)
}

func (h *holding) readFolder() (err error) {
	if info, err := os.Lstat(h.path(".")); err == nil && !info.IsDir() {
		return message.Refusef("%s is a link or a file, where a bundle's folder belongs; it is not followed", h.path("."))
	}
	h.disk, h.litter, err = tree.Scan(h.path("."))
	return err
}

func (p *planner) readHandlers(h *holding) (err error) {
	if h.draft, err = draftOf(h.Target, p.read); err != nil {
		return err
	}
	handlers := h.draft.Handlers()
	owners := h.Target.Store.Claim(handlers, h.site.readable())
	for _, handler := range handlers {
		switch owners[handler] {
		case h.Name:
			h.owned = append(h.owned, handler)
		case "":
			h.strangers = append(h.strangers, handler)
		}
	}
	return nil
}

// A Drift is one way in which a bundle's files or handlers differ from its lock.
type Drift struct {
	Name    string
	Scope   settings.Source
	File    string
	Message string
	Remedy  string // a sentence that says what mends it
	// Harmless marks what is worth a word and is no drift.
	Harmless bool

	edit    bool   // it is someone's work, which a repair would undo
	unknown string // for a file that the lock does not know, its path in the bundle's folder
}

func (i *Installed) drift(file, format string, args ...any) Drift {
	return Drift{Name: i.Name, Scope: i.Target.Scope, File: file, Message: fmt.Sprintf(format, args...), Remedy: byRepair}
}

// The remedies that name no bundle.
const (
	byRepair  = "'hookpkg install' restores what the locks say."
	byUpdate  = "'hookpkg update NAME' replaces a bundle with its source's."
	byEditing = "Mend the settings file, and then run 'hookpkg install'. Of bundles' hooks in a merge conflict, either side will do."
)

func (d Drift) mended(remedy string) Drift {
	d.Remedy = remedy
	return d
}

func (h *holding) fileDrift() []Drift {
	var drift []Drift
	flaws, fromWindows := compareFiles(h.Lock, h.disk), lacksAllModes(h.disk)
	for _, name := range slices.Sorted(maps.Keys(flaws)) {
		d := h.drift(h.path(name), "the file %s", flaws[name])
		if flaws[name] == fileNotExecutable && fromWindows {
			if name != plugin.LauncherFile {
				continue
			}
			d.Harmless, d.Message = true, "it is not executable, as in a checkout made on Windows; to run the hooks here, use hookpkg install"
		}
		if d.edit = flaws[name] == fileEdited; flaws[name] == fileUnknown {
			d.edit, d.unknown = true, name
		}
		drift = append(drift, d)
	}
	return drift
}

func (h *holding) handlerDrift() []Drift {
	var drift []Drift
	store := h.Target.Store
	want, isWanted := wanted(store, h.Lock), map[string]bool{}
	for _, handler := range want {
		isWanted[store.Identity(handler)] = true
	}
	for _, c := range pair(store, h.owned, want, inPlace(h.Target)).changes {
		if c.Old == nil {
			c.Old = h.lookalike(c.New)
		}
		what, edit := "was edited", true
		switch {
		case c.Old == nil:
			what, edit = "is missing", false
		case c.New == nil:
			// A second copy of a locked handler, as a merge leaves, is no one's work.
			what, edit = "is not in the lock", !isWanted[store.Identity(c.Old)]
		case store.Identity(c.Old) == store.Identity(c.New):
			what, edit = "names the project's former folder", false
		}
		handler := cmp.Or(c.New, c.Old)
		d := h.drift(h.Target.File, "a handler of %s %s: %s", handler.Event, what, shown(store, handler).Text())
		d.edit = edit
		drift = append(drift, d)
	}
	return drift
}

// lookalike returns what may be a missing handler after an edit. Only a command
// stays recognisable through one, by its launcher, and not if that is wrapped.
func (h *holding) lookalike(missing *schema.Handler) *schema.Handler {
	for _, other := range h.strangers {
		alike := other.Matcher == missing.Matcher || other.Text() == missing.Text()
		if missing.Type == schema.Command {
			alike = h.mentionedBy(other)
		}
		if alike && other.Event == missing.Event && other.Type == missing.Type {
			return other
		}
	}
	return nil
}

// mentionedBy reports whether a handler names a path in the bundle's folder.
func (h *holding) mentionedBy(handler *schema.Handler) bool {
	store := h.Target.Store.Dir[len(h.site.folder())+1:]
	return strings.Contains(handler.Text(), "/"+store+"/"+h.Name+"/")
}

// checkUnedited refuses to undo someone's work. Files that the lock does not know
// count unless they are spared.
func (h *holding) checkUnedited(spared func(name string) bool) error {
	if h.Lock == nil {
		if len(h.disk) > 0 {
			return message.Refusef("%w; --force discards all that is in the folder of %s", h.Err, h.Name)
		}
		return nil
	}
	var edits []string
	for _, d := range append(h.handlerDrift(), h.fileDrift()...) {
		if d.edit && (d.unknown == "" || !spared(d.unknown)) {
			edits = append(edits, d.File+": "+d.Message)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return message.Refusef("%s has edits that would be lost; --force discards them%s", h.Name, message.Lines(message.FirstFew(edits)))
}
