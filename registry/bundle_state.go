package registry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A bundleState is everything that a scope has under one bundle's name, which may be nothing.
type bundleState struct {
	*Installed
	scope *scopePlan

	disk     tree.Files // the bundle's folder
	litter   []string
	incoming tree.Files // the plugin that may replace it

	discarded []string // the files that are not in the lock, if a repair is to delete them

	settingsOnly bool // the change leaves the handlers and the plugin's files as they are, even if they have drifted
	savedSince   bool // the change was interrupted, and the settings file has changed since it was planned

	draft   *settings.Draft
	owned   []*schema.Handler // in the draft
	unowned []*schema.Handler // that no bundle owns
}

func (p *planner) readBundle(scope settings.Source, name string) (*bundleState, error) {
	s, err := p.scopePlan(scope)
	if err != nil {
		return nil, err
	}
	if err := plugin.CheckName(name); err != nil {
		return nil, message.Usagef("%w", err)
	}
	h := &bundleState{Installed: open(s.Target, name), scope: s, incoming: p.incoming}
	if err := h.readFolder(); err != nil {
		return nil, err
	}
	return h, p.readHandlers(h)
}

func (h *bundleState) readFolder() (err error) {
	if info, err := (vfs.FS{}).Lstat(h.path(".")); err == nil && !info.IsDir() {
		return message.Refusef("%s should be a bundle's folder, but is a link or a file; hookpkg does not follow it", h.path("."))
	}
	h.disk, h.litter, err = tree.Rescan(h.path("."), func(name string) []byte { return h.incoming[strings.TrimPrefix(name, pluginPrefix)].Content })
	return err
}

// A claimedDraft is a settings file with its handlers by the names of their bundles.
type claimedDraft struct {
	draft *settings.Draft
	owned map[string][]*schema.Handler
}

func (p *planner) readHandlers(h *bundleState) error {
	h.scope.claimed = nil // the last reader may have edited it
	return p.shareHandlers(h)
}

// shareHandlers is readHandlers for a caller that edits nothing.
func (p *planner) shareHandlers(h *bundleState) error {
	if h.scope.claimed == nil {
		draft, err := h.scope.draft(p.read)
		if err != nil {
			return err
		}
		handlers := draft.Handlers()
		owners, owned := h.Target.Store.Claim(handlers, h.scope.readable()), map[string][]*schema.Handler{}
		for _, handler := range handlers {
			owned[owners[handler]] = append(owned[owners[handler]], handler)
		}
		h.scope.claimed = &claimedDraft{draft, owned}
	}
	h.draft, h.owned, h.unowned = h.scope.claimed.draft, h.scope.claimed.owned[h.Name], h.scope.claimed.owned[""]
	return nil
}

// A Drift is one way in which a bundle's files or handlers differ from its lock.
type Drift struct {
	Name    string
	Scope   settings.Source
	File    string
	Message string
	Remedy  string // a sentence that says how to fix it
	// Harmless marks a remark that does not count as drift.
	Harmless bool

	edit    bool   // someone made it on purpose, and a repair would undo it
	unknown string // for a file that the lock does not know, its path in the bundle's folder
}

func (i *Installed) drift(file, format string, args ...any) Drift {
	return Drift{Name: i.Name, Scope: i.Target.Scope, File: file, Message: fmt.Sprintf(format, args...), Remedy: byRepair}
}

// The remedies that name no bundle.
const (
	byRepair  = "Run 'hookpkg install' to restore what the locks record."
	byForce   = "Move your own files out of the bundle's folder, or run 'hookpkg install --force' to delete them."
	byUpdate  = "Run 'hookpkg update NAME' to replace a bundle with the version in its source."
	byEditing = "Fix the settings file, then run 'hookpkg install'. If bundles' hooks are in a merge conflict, resolve it with either version."
)

func (d Drift) withRemedy(remedy string) Drift {
	d.Remedy = remedy
	return d
}

func (h *bundleState) fileDrift() []Drift {
	var drift []Drift
	statuses, fromWindows := compareFiles(h.Lock, h.disk), lacksAllModes(h.disk)
	for _, name := range slices.Sorted(maps.Keys(statuses)) {
		d := h.drift(h.path(name), "the file %s", statuses[name])
		if statuses[name] == fileNotExecutable && fromWindows {
			if name != plugin.LauncherFile {
				continue
			}
			d.Harmless, d.Message = true, "it is not executable, as in a checkout made on Windows; run 'hookpkg install' so that the hooks can run here"
		}
		if d.edit = statuses[name] == fileEdited; statuses[name] == fileUnknown {
			d.edit, d.unknown, d.Remedy = true, name, byForce
		}
		drift = append(drift, d)
	}
	return drift
}

func (h *bundleState) handlerDrift() []Drift {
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
			// A second copy of a locked handler, as a merge leaves, is not a deliberate edit.
			what, edit = "is not in the lock", !isWanted[store.Identity(c.Old)]
		case store.Identity(c.Old) == store.Identity(c.New):
			what, edit = "uses the project's old path", false
		}
		handler := cmp.Or(c.New, c.Old)
		d := h.drift(h.Target.File, "a handler for %s %s: %s", handler.Event, what, shown(store, handler).Text())
		d.edit = edit
		drift = append(drift, d)
	}
	return drift
}

// lookalike returns what may be a missing handler after an edit. Only a command
// stays recognisable through one, as long as it starts its launcher.
func (h *bundleState) lookalike(missing *schema.Handler) *schema.Handler {
	for _, other := range h.unowned {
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
func (h *bundleState) mentionedBy(handler *schema.Handler) bool {
	store := h.Target.Store.Dir[len(h.scope.folder())+1:]
	return strings.Contains(handler.Text(), "/"+store+"/"+h.Name+"/")
}

// checkUnedited refuses to undo someone's edits. Files that are not in the lock
// count as edits unless they are kept.
func (h *bundleState) checkUnedited(kept func(name string) bool) error {
	if h.Lock == nil {
		if len(h.disk) > 0 {
			return message.Refusef("%w; --force discards everything in the folder of %s", h.Err, h.Name)
		}
		return nil
	}
	var edits []string
	for _, d := range append(h.handlerDrift(), h.fileDrift()...) {
		if d.edit && (d.unknown == "" || !kept(d.unknown)) {
			edits = append(edits, d.File+": "+d.Message)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return message.Refusef("%s has edits that would be lost; --force discards them%s", h.Name, message.Lines(message.FirstFew(edits)))
}
