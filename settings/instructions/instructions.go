// Package instructions works out which instruction files (CLAUDE.md, rules,
// AGENTS.md, MEMORY.md and their imports) Claude Code loads, when, and about how
// many tokens they cost. docs/context.md states the rules.
//
// The entry point is [Load]. [Total] adds up the tokens of its result.
package instructions

import (
	"github.com/hookpkg/hookpkg/internal/tokens"
	"github.com/hookpkg/hookpkg/schema"
)

// Loads says when a file reaches Claude.
type Loads string

// The moments at which a file loads.
const (
	AtStart Loads = "start"
	Later   Loads = "lazy" // once Claude touches a certain file; it is not reloaded after /compact
	Never   Loads = "never"
)

// A Scope says whose instructions a file holds. An import has its importer's.
type Scope string

// The scopes.
const (
	Managed Scope = "managed"
	User    Scope = "user"
	Project Scope = "project"
	Local   Scope = "local"
	Memory  Scope = "memory" // the notes that Claude Code keeps for itself
)

// A Cause is the kind of reason for which a file never loads.
type Cause int

// The causes.
const (
	LeftOut    Cause = iota + 1 // by a setting, a flag or another file: someone's choice
	Misnamed                    // its name or place only resembles one that is read
	Empty                       // nothing is left without frontmatter and comments
	Unreadable                  // a folder, too large, or of a kind that is not imported
	Missing                     // an import of a file that is not there
	Miswritten                  // the file is there, but the text does not import it
	TooDeep                     // an import past the last hop
	Outside                     // outside the start folder, without approval
)

// managedSetting is the Path of the instructions in the managed claudeMd setting.
const managedSetting = "<managed-settings>"

// A File is one instruction file, or one import that leads to none.
type File struct {
	Path  string
	Scope Scope
	Loads Loads
	Why   string // when it loads, or why it does not
	Cause Cause  // set if it never loads
	Sent  string // the text that reaches Claude, or would; empty if the file is not read

	Importer *File // nil unless it is imported
	Import   Text  // where, and as what

	Patterns []Pattern // the `paths` that it waits for
	base     string    // the folder from which they match
	fs       schema.FS // where that folder is

	Flaw *Flaw // nil unless it loads in a way that its author cannot have meant
}

// A Flaw is a mistake in a file that still loads.
type Flaw struct {
	Pos           schema.Pos
	Message, Hint string
}

// A Text is a piece of an instruction file.
type Text struct {
	Text string
	Pos  schema.Pos
	End  int
}

// Tokens returns an estimate of what the file costs on each turn once it is loaded.
func (f *File) Tokens() int { return tokens.Estimate(f.Sent) }

// depth returns the number of imports that lead to the file.
func (f *File) depth() int {
	if f.Importer == nil {
		return 0
	}
	return 1 + f.Importer.depth()
}

// Total returns the estimated tokens of the files that load at this moment.
func Total(files []*File, loads Loads) int {
	sum := 0
	for _, f := range files {
		if f.Loads == loads {
			sum += f.Tokens()
		}
	}
	return sum
}
