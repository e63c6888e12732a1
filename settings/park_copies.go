package settings

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// ParkedCopies is the folder in a scope's store that has a copy of each disabled
// handler. Two branches that each disable one conflict in parked.json, and taking
// either side drops the other's. A copy is a file of its own that never changes,
// so git merges all of them. No bundle's name starts with an underscore.
const ParkedCopies = "_parked"

// A parkedCopy is a parkedEntry without its place, which changes as its neighbours do.
type parkedCopy struct {
	ID     string          `json:"id,omitempty"`
	Event  string          `json:"event"`
	Group  json.RawMessage `json:"group"`
	Copies int             `json:"copies,omitempty"`
}

// ReadParked returns the bytes of the target's parked.json for [Draft.Unpark], with
// any handlers that a merge has dropped from it. It returns nil if none is disabled.
func (t Target) ReadParked(files schema.FS) ([]byte, error) {
	raw, entries, dropped, err := t.readParked(files)
	if len(dropped) > 0 {
		raw = formatParked(append(entries, dropped...))
	}
	return raw, err
}

// readParked returns parked.json, its entries, and those that only have a copy.
func (t Target) readParked(files schema.FS) (raw []byte, entries, dropped []parkedEntry, err error) {
	read := func(path string) ([]byte, []parkedEntry, error) {
		raw, err := files.ReadFile(path)
		if textfile.Absent(err) {
			return nil, nil, nil
		} else if err != nil {
			return nil, nil, err
		}
		entries, err := parseParked(path, append([]byte{}, raw...))
		return raw, entries, err
	}
	if raw, entries, err = read(t.parkedFile()); err != nil {
		return nil, nil, nil, err
	}
	paths, err := t.parkedCopies(files)
	if err != nil {
		return nil, nil, nil, err
	}
	// An id also finds an entry whose group has been edited.
	listed := map[string]int{}
	key := func(e parkedEntry) string {
		if e.ID != "" {
			return e.ID
		}
		return jsondoc.Compact([]any{e.Event, e.group.Value()})
	}
	for _, entry := range entries {
		listed[key(entry)]++
	}
	for _, path := range paths {
		_, copied, err := read(path)
		if err != nil {
			return nil, nil, nil, err
		}
		for _, entry := range copied {
			switch k := key(entry); {
			case listed[k] == 0:
				if dropped = append(dropped, entry); entry.ID != "" {
					listed[k]++
				}
			case entry.ID == "":
				listed[k]--
			}
		}
	}
	return raw, entries, dropped, nil
}

func (t Target) parkedCopies(files schema.FS) (paths []string, err error) {
	dir := filepath.Join(t.Store.Dir, ParkedCopies)
	if info, err := files.Lstat(dir); err == nil && !info.IsDir() {
		return nil, refuse("%s should be a folder, but is a link or a file; hookpkg does not follow it", dir)
	}
	entries, err := files.ReadDir(dir)
	if textfile.Absent(err) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && filepath.Ext(entry.Name()) == ".json" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// ParkedCopyFiles returns what the files in [ParkedCopies] must hold, by path, once
// parked.json has these bytes. Nil stands for a file to delete.
func (t Target) ParkedCopyFiles(parked []byte) (map[string][]byte, error) {
	if t.Scope == Local {
		return nil, nil // git never sees that store
	}
	entries, err := parseParked(t.parkedFile(), parked)
	if err != nil {
		return nil, err
	}
	old, err := t.parkedCopies(disk)
	files := map[string][]byte{}
	for _, path := range old {
		files[path] = nil
	}
	equal := map[string]int{}
	for _, e := range entries {
		// On one line, so that git does not take a similar copy for this one renamed.
		line := jsondoc.Compact(jsondoc.Ordered{
			{Key: "version", Value: parkedVersion},
			{Key: "handlers", Value: []parkedCopy{{e.ID, e.Event, e.Group, e.Copies}}},
		}) + "\n"
		equal[line]++
		sum := sha256.Sum256(fmt.Append(nil, line, equal[line]))
		files[filepath.Join(t.Store.Dir, ParkedCopies, fmt.Sprintf("%x.json", sum[:6]))] = []byte(line)
	}
	return files, err
}
