package settings

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/schema"
)

// maxStateSize bounds ~/.claude.json, which holds history and outgrows the limit for other files.
const maxStateSize = 64 << 20

// State is what the user has approved in Claude Code for the start folder.
type State struct {
	Trusted         bool `json:"hasTrustDialogAccepted"`
	ExternalImports bool `json:"hasClaudeMdExternalIncludesApproved"`
}

// State reads the answers from ~/.claude.json, the first time that it is asked.
// Without a config folder there is no particular user, and the folder counts as
// trusted, as it is for anyone who works there.
func (c *Config) State() State { return c.state() }

func (c *Config) readState() State {
	p, files := c.Paths, c.Options.FS
	if p.Config == "" {
		return State{Trusted: true}
	}
	path := filepath.Join(p.Config, schema.StateFile)
	if !files.Exists(path) && p.Config == filepath.Join(p.Home, schema.ClaudeDir) {
		path = filepath.Join(p.Home, schema.StateFile)
	}
	if info, err := files.Stat(path); err != nil || !info.Mode().IsRegular() {
		return State{}
	}
	f, err := files.Open(path)
	if err != nil {
		return State{}
	}
	defer func() { _ = f.Close() }()
	var file struct{ Projects map[string]State }
	_ = json.NewDecoder(io.LimitReader(f, maxStateSize)).Decode(&file) // what cannot be read was not answered
	return file.Projects[filepath.ToSlash(cmp.Or(git.MainRoot(p.Start), p.Start))]
}
