package instructions

import (
	"path/filepath"
	"slices"
	"strings"
)

// The names of instruction files. Claude Code takes them exactly.
const (
	claudeFile = "CLAUDE.md"
	localFile  = "CLAUDE.local.md"
	agentsFile = "AGENTS.md"
)

// resembled returns the name that people would take this one for, or "".
func resembled(name string) string {
	for _, known := range []string{claudeFile, localFile, agentsFile, "AGENTS.local.md"} {
		if strings.EqualFold(name, known) {
			return known
		}
	}
	return ""
}

// lookalikes notes the files in dir that seem to be instructions and have none of the names that are read there.
func (l *loader) lookalikes(dir string, scope Scope, read ...string) {
	for _, name := range l.namesIn(dir) {
		known := resembled(name)
		f := &File{Path: filepath.Join(dir, name), Scope: scope}
		switch {
		case known == "" || slices.Contains(read, name) || !l.fs.IsFile(f.Path):
		case known == agentsFile && dir != l.paths.Start && dir != l.paths.Config: // docs/agents.md is a page about agents
		case !slices.Contains(read, known):
			l.never(f, Misnamed, "Claude Code does not read "+known+" in this folder")
		case !l.fs.Same(f.Path, filepath.Join(dir, known)): // where the disk ignores case, it loads
			l.never(f, Misnamed, "the name is in the wrong case: Claude Code reads "+known)
		}
	}
}
