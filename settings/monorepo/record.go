package monorepo

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/txn"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

const recordVersion = 1

// A record is the root's sync.json: the synced folders, and what sync has written in each.
type record struct {
	Version int `json:"version"`
	// RootName is the name of the root's folder, which rules for files outside a
	// synced folder contain. It is recorded so that every clone plans the same rules.
	RootName string              `json:"rootName"`
	Folders  map[string]*written `json:"folders"`

	path     string
	saved    []byte
	asRead   string // how the saved content is formatted, to tell whether it has changed
	position *jsondoc.Node
}

// written is what sync owns in a folder's settings, apart from command hooks,
// which it recognises by their prefix.
type written struct {
	Hooks   []string            `json:"hooks,omitempty"`  // by copiedHook.digest
	Lists   map[string][]string `json:"lists,omitempty"`  // by their key in "permissions"
	Values  []value             `json:"values,omitempty"` // in "env" and "permissions"
	Created []settings.Created  `json:"created,omitempty"`
	Folder  bool                `json:"createdFolder,omitempty"`
}

type value struct {
	Key  settings.Key `json:"key"`
	Text string       `json:"value"`
}

func recordPath(root string) string {
	return filepath.Join(plugin.ProjectStore(root).Dir, "sync.json")
}

func readRecord(files schema.FS, root string) (*record, error) {
	rec := &record{Version: recordVersion, RootName: filepath.Base(root), Folders: map[string]*written{}, path: recordPath(root)}
	var err error
	if rec.saved, err = readIfThere(files, rec.path); err != nil || rec.saved == nil {
		return rec, err
	}
	text := textfile.Decode(rec.path, rec.saved)
	if rec.position, err = jsondoc.ParseStrict(text); err != nil {
		return nil, fmt.Errorf("%w; restore the file from git, or after a merge conflict keep the folders of both sides", err)
	}
	if rec.position.Get("version").Float() > recordVersion {
		return nil, fmt.Errorf("%s was written by a newer hookpkg; upgrade to use it", rec.path)
	}
	if err := json.Unmarshal(text.Text, rec); err != nil {
		return nil, fmt.Errorf("%s: %w", rec.path, err)
	}
	if rec.Folders == nil {
		rec.Folders = map[string]*written{}
	}
	for name, w := range rec.Folders {
		if w == nil || !filepath.IsLocal(name) || filepath.Clean(name) == "." {
			return nil, fmt.Errorf("%s: %q is not a synced folder below the root", rec.path, name)
		}
	}
	rec.asRead = string(jsondoc.Format(rec))
	return rec, nil
}

// file returns the change that saves the record. It goes with its last folder.
func (rec *record) file() txn.File {
	f := txn.File{Path: rec.path, Old: rec.saved}
	if len(rec.Folders) > 0 {
		if f.New = jsondoc.Format(rec); string(f.New) == rec.asRead {
			f.New = rec.saved
		}
	}
	return f
}
