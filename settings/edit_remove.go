package settings

import (
	"context"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// RemoveHooks deletes hooks of one event from the editor's file, disabled or not, with the containers
// that were created for them. It reports whether hookpkg created the file's folder too.
func (e Editor) RemoveHooks(ctx context.Context, c *Config, hooks []*Hook) (ownFolder bool, err error) {
	ownFolder = e.Creations(e.locks()).Folder
	if len(hooks) == 0 {
		return ownFolder, nil
	}
	// A disabled hook is put back first, and what that has to create goes again with it.
	key := Key{"hooks", hooks[0].Event}
	d, err := e.open()
	if err != nil {
		return false, err
	}
	_, created, err := d.container(key, jsondoc.Array)
	if err != nil {
		return false, err
	}
	if _, err := e.SetParked(ctx, c, hooks, false); err != nil {
		return false, err
	}
	e.Remember(key, created, ownFolder)
	_, err = e.EditValue(ctx, key, func(d *Draft) ([]Created, error) {
		return nil, d.RemoveHandler(slices.DeleteFunc(d.Handlers(), func(other *schema.Handler) bool {
			return !slices.ContainsFunc(hooks, func(h *Hook) bool { return sameHandler(h.Handler, other) })
		})...)
	})
	return ownFolder, err
}

// Remember notes what another writer has created at a key of the editor's file,
// so that a later edit can remove it again.
func (e Editor) Remember(key Key, created []Created, folder bool) {
	if d, err := e.open(); err == nil { // without the note, an emptied container merely stays
		note, _ := e.noteAfter(d, key, created)
		note.Folder = note.Folder || folder
		e.writeNote(note)
	}
}
