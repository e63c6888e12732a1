package file

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/instructions"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// Instructions holds the rules about CLAUDE.md and the files in .claude/rules.
var Instructions = check.Family{
	Title: "Instruction files",
	Rules: []*check.Rule{importNotLoaded, pathsUnmatched, instructionsIgnored, instructionsMisread},
	Check: checkInstructions,
}

var importNotLoaded = &check.Rule{
	Name: "import-not-loaded", Severity: check.Warning,
	Summary: "an @import in CLAUDE.md that loads nothing",
	Explanation: "Claude Code silently skips an import of a missing file, a folder or an unknown " +
		"file type, an import nested five levels deep, and an unapproved import from outside the start folder. A path is relative to " +
		"the importing file's folder, and ends at the next white space, so a quote or an asterisk after it is part of the name.\n\n" +
		"Words such as `@alice` or `@types/node` are not reported.",
	Wrong: check.Example{
		{Path: "CLAUDE.md", Content: "Follow @style.md in all code.\n"},
		{Path: "docs/style.md", Content: "Indent with tabs.\n"},
		{Path: ".claude/settings.json", Content: "{}\n"},
	},
	Right: check.Example{{Path: "CLAUDE.md", Content: "Follow @docs/style.md in all code.\n"}},
}

var pathsUnmatched = &check.Rule{
	Name: "paths-unmatched", Severity: check.Warning,
	Summary: "a paths pattern that matches no file",
	Explanation: "A rule with `paths` loads only when Claude reads a file that matches. Patterns work like lines of " +
		"`.gitignore`, relative to the folder that contains the rule's `.claude`, so one that starts with `./` never matches.\n\n" +
		"A pattern that could match a file that is added later is only a note. Personal and managed rules serve many projects, and are not checked.",
	Wrong: check.Example{
		{Path: ".claude/rules/api.md", Content: "---\npaths: \"./src/**\"\n---\nValidate every request.\n"},
		{Path: "src/api.ts", Content: "export {};\n"},
	},
	Right: check.Example{{Path: ".claude/rules/api.md", Content: "---\npaths: \"src/**\"\n---\nValidate every request.\n"}},
}

var instructionsIgnored = &check.Rule{
	Name: "instructions-ignored", Severity: check.Warning,
	Summary: "an instruction file that is never loaded",
	Explanation: "File names must be exact: Claude Code does not read `claude.md`, `.claude/CLAUDE.local.md` or a rule that " +
		"ends in `.mdc`. It also skips a file over 4 MiB, and a rule that is a link to a place outside the start folder.\n\n" +
		"`AGENTS.md` is read only if there is no `CLAUDE.md` or `CLAUDE.local.md`. That is reported where it is displaced by " +
		"a personal file alone, or by a `CLAUDE.md` that holds only its name.",
	Wrong: check.Example{{Path: ".claude/rules/style.mdc", Content: "Indent with tabs.\n"}},
	Right: check.Example{{Path: ".claude/rules/style.mdc"}, {Path: ".claude/rules/style.md", Content: "Indent with tabs.\n"}},
}

var instructionsMisread = &check.Rule{
	Name: "instructions-misread", Severity: check.Warning,
	Summary: "an instruction file that is misread",
	Explanation: "If `paths` is not valid YAML, or is called `globs` as in other tools, the rule always loads, and uses tokens on every turn. " +
		"A file saved as UTF-16 is read as UTF-8, so Claude sees garbled text and its imports do not load.",
	Wrong: check.Example{
		{Path: ".claude/rules/api.md", Content: "---\npaths:\n  - **/*.ts\n---\nValidate every request.\n"},
		{Path: "src/api.ts", Content: "export {};\n"},
	},
	Right: check.Example{{Path: ".claude/rules/api.md", Content: "---\npaths:\n  - \"**/*.ts\"\n---\nValidate every request.\n"}},
}

// nearestEntries bounds the search for instructions in subfolders, since lint runs on every commit.
const nearestEntries = 1000

func checkInstructions(p *check.Pass) {
	if p.Config == nil || p.Narrowed {
		return
	}
	folders, _ := instructions.FoldersFS(p.FS, p.Config.Paths.Start, nearestEntries)
	before := len(p.Findings)
	if checkInstructionsIn(p, folders); len(p.Findings) == before {
		return
	}
	// What git ignores is someone else's. Asking costs a process, so it waits for a finding.
	if excluded := p.Git.Excluded(folders); len(excluded) > 0 {
		p.Findings = p.Findings[:before]
		checkInstructionsIn(p, slices.DeleteFunc(folders, func(dir string) bool { return excluded[dir] }))
	}
}

func checkInstructionsIn(p *check.Pass, folders []string) {
	var rules []*instructions.File
	files := instructions.Load(p.Config, instructions.Options{Folders: folders})
	for _, f := range files {
		switch {
		case f.Flaw != nil:
			p.Report(instructionsMisread, f.Flaw.Pos, "%s", f.Flaw.Message).WithHint(f.Flaw.Hint)
		case f.Importer != nil && f.Loads == instructions.Never:
			reportImport(p, f)
		case displacerOf(p, f, files) != nil:
			reportDisplaced(p, f, displacerOf(p, f, files))
		case ignoredByMistake(p, f):
			p.Report(instructionsIgnored, textfile.Top(f.Path), "this file is never loaded: %s", f.Why)
		case f.Patterns != nil && f.Scope == instructions.Project:
			rules = append(rules, f)
		}
	}
	unmatched := instructions.Unmatched(rules)
	for _, rule := range rules {
		for _, pattern := range unmatched[rule] {
			reportPattern(p, pattern, len(unmatched[rule]) == len(rule.Patterns))
		}
	}
}

// ignoredByMistake tells instructions that were meant to load from files that are for people or other tools.
func ignoredByMistake(p *check.Pass, f *instructions.File) bool {
	if f.Cause != instructions.Misnamed {
		return f.Cause == instructions.Unreadable || f.Cause == instructions.Outside && p.Home != ""
	}
	name, dir := strings.ToLower(filepath.Base(f.Path)), filepath.Dir(f.Path)
	if strings.HasPrefix(name, "claude.") {
		return dir == p.Config.Paths.Start || filepath.Base(dir) == schema.ClaudeDir
	}
	return !strings.HasPrefix(name, "agents.") && slices.Contains([]string{".md", ".mdc", ".markdown"}, filepath.Ext(name))
}

// displacerOf returns the file that f, the project's AGENTS.md, gives way to by mistake, or nil.
func displacerOf(p *check.Pass, f *instructions.File, files []*instructions.File) (displacer *instructions.File) {
	const name = "AGENTS.md"
	if f.Cause != instructions.LeftOut || f.Path != filepath.Join(p.Config.Paths.Start, name) {
		return nil
	}
	for _, other := range files {
		switch {
		case other.Loads != instructions.AtStart || other.Importer != nil || !strings.HasPrefix(filepath.Base(other.Path), "CLAUDE."):
		case other.Scope == instructions.Local, other.Scope == instructions.Project && strings.TrimLeft(other.Sent, "./") == name:
			displacer = cmp.Or(displacer, other)
		case other.Scope == instructions.Project:
			return nil
		}
	}
	return displacer
}

func reportDisplaced(p *check.Pass, agents, by *instructions.File) {
	if by.Scope == instructions.Local {
		p.Report(instructionsIgnored, textfile.Top(agents.Path), "this file is not loaded, because there is a CLAUDE.local.md").WithHint("add a CLAUDE.md that holds @AGENTS.md")
		return
	}
	p.Report(instructionsIgnored, textfile.Top(by.Path), "a name alone imports nothing, and this file keeps AGENTS.md from loading").WithHint("write @AGENTS.md")
}

func reportImport(p *check.Pass, f *instructions.File) {
	if f.Cause == instructions.LeftOut || f.Cause == instructions.Empty {
		return
	}
	why, hint, _ := strings.Cut(f.Why, "; ")
	d := p.Report(importNotLoaded, f.Import.Pos, "%s loads nothing: %s", f.Import.Text, why).WithHint(hint)
	d.End = f.Import.End
	if f.Cause == instructions.Outside && p.Home == "" {
		d.As(check.Note) // each user approves for themselves
	}
}

func reportPattern(p *check.Pass, pattern instructions.Pattern, all bool) {
	d := p.Report(pathsUnmatched, pattern.Pos, "%q matches no file", pattern.Text.Text)
	d.End = pattern.End
	if rest, ok := strings.CutPrefix(pattern.Text.Text, "./"); ok {
		d.WithHint(fmt.Sprintf("a pattern cannot start with ./, so write %q", rest))
	} else if strings.Contains(pattern.Text.Text, `\`) {
		d.WithHint("write / between folders, on Windows too")
	} else {
		d.As(check.Note)
	}
	if all {
		d.Message += ", so this rule does not load"
	}
}
