package settings

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// ParkedFile is the file in a scope's store that holds its disabled handlers.
// docs/settings.md describes the format.
const ParkedFile = "parked.json"

const parkedVersion = 1

// A cutLevel says how much was cut from the settings file together with a handler.
type cutLevel string

const (
	cutHandler cutLevel = "handler"
	cutGroup   cutLevel = "group"
	cutEvent   cutLevel = "event"
	cutHooks   cutLevel = "hooks"
)

// A parkedEntry is one handler. ID, Event and Group say what it is, and Copies
// whether it is still disabled; the rest only serves to put the same bytes back in the same place.
type parkedEntry struct {
	ID         string          `json:"id,omitempty"` // the one that it had in the listing
	Event      string          `json:"event"`
	Group      json.RawMessage `json:"group"`            // with this handler alone
	Copies     int             `json:"copies,omitempty"` // the equal handlers that stayed in the settings file
	GroupIndex int             `json:"groupIndex"`
	Cut        cutLevel        `json:"cut"`
	jsondoc.Cutting

	group *jsondoc.Node // Group, in parked.json
}

func (e parkedEntry) handler() *schema.Handler {
	return schema.NewHandler(e.Event, e.group, e.group.Find("hooks", "0"))
}

// stillParked returns the entries whose handlers are not among those of the settings
// file. One is in both after a kill between the two writes, or a checkout of the
// settings file alone; Claude Code runs it then, so it is not disabled.
func stillParked(entries []parkedEntry, present []*schema.Handler) []parkedEntry {
	var out []parkedEntry
	var back []*schema.Handler
	for _, entry := range entries {
		if h := entry.handler(); countSame(present, h)-countSame(back, h) > max(entry.Copies, 0) {
			back = append(back, h)
		} else {
			out = append(out, entry)
		}
	}
	return out
}

// parseParked reads the bytes of a parked.json, or nil if there is none.
func parseParked(path string, raw []byte) ([]parkedEntry, error) {
	if raw == nil {
		return nil, nil
	}
	root, err := jsondoc.ParseStrict(textfile.Decode(path, raw))
	switch {
	case err != nil && bytes.Contains(raw, []byte("\n=======")):
		return nil, fmt.Errorf("%s: the file has a merge conflict; resolve it with either version, as %s keeps the hooks of both", path, ParkedCopies)
	case err != nil:
		return nil, err
	case root.Get("version").Float() > parkedVersion:
		return nil, fmt.Errorf("%s: a newer hookpkg wrote this file, in format %s; upgrade hookpkg", path, root.Get("version").Text)
	case root.Get("version").Float() != parkedVersion || !root.Get("handlers").Is(jsondoc.Array):
		return nil, fmt.Errorf(`%s: the file lacks "version": %d or a "handlers" list`, path, parkedVersion)
	}
	var entries []parkedEntry
	for _, n := range root.Get("handlers").Items() {
		entry := parkedEntry{group: n.Get("group")}
		err := json.Unmarshal([]byte(n.Raw()), &entry)
		if err != nil || !n.Get("event").Is(jsondoc.String) || len(entry.group.Get("hooks").Items()) != 1 {
			return nil, fmt.Errorf(`%s: this is not a valid disabled handler: it needs an "event" and a "group" with one handler`, n.Pos())
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// formatParked returns the bytes of a parked.json, or nil if there is nothing to keep.
func formatParked(entries []parkedEntry) []byte {
	if len(entries) == 0 {
		return nil
	}
	return jsondoc.Format(jsondoc.Ordered{{Key: "version", Value: parkedVersion}, {Key: "handlers", Value: entries}})
}
