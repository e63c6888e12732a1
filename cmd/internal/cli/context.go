package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/tokens"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/instructions"
)

// contextEntries bounds the search for instructions in subfolders.
const contextEntries = 500_000

type contextOptions struct {
	load      settings.Options
	file      string
	addDirs   []string
	turns     uint32
	budget    uint32
	hasBudget bool
}

func newContextCmd(a *app) *cobra.Command {
	var opts contextOptions
	cmd := &cobra.Command{
		Use:   "context",
		Short: "Show which instructions load, when, and what they cost",
		Long: `Show the instruction files (CLAUDE.md, rules, AGENTS.md, MEMORY.md and their
imports) with an estimate of their tokens: which load at start, which load on
demand, and which never load and why. Also list the hooks that can add context.`,
		Example: `  hookpkg context
  hookpkg context --file src/api/a.ts
  hookpkg context --setting-sources project --budget 5000`,
		SuggestFor: []string{"memory", "instructions", "tokens"},
		Args:       cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.turns == 0 {
				return usagef("--turns must be at least 1")
			}
			opts.hasBudget = cmd.Flags().Changed("budget")
			return runContext(a, opts)
		},
	}
	addLayerFlags(cmd, &opts.load)
	cmd.Flags().StringVar(&opts.file, "file", "", "show what loads once Claude reads `PATH`")
	cmd.Flags().StringArrayVar(&opts.addDirs, "add-dir", nil, "also work in `DIR`, like claude --add-dir")
	cmd.Flags().Uint32Var(&opts.turns, "turns", 1, "also give the total for `N` turns")
	cmd.Flags().Uint32Var(&opts.budget, "budget", 0, "exit 1 if more than `N` tokens load at start")
	_ = cmd.MarkFlagDirname("add-dir")
	return cmd
}

func runContext(a *app, opts contextOptions) error {
	config, err := settings.Load(a.paths, opts.load)
	if err != nil {
		return err
	}
	where, err := instructionOptions(a, opts)
	if err != nil {
		return err
	}
	view := contextView{app: a, contextOptions: opts, files: instructions.Load(config, where), hooks: contextHooks(config)}
	if a.printLosses(a.out, config) {
		a.out.Println()
	}
	if a.json {
		err = a.printJSON(view.asJSON())
	} else {
		view.print()
	}
	if total := instructions.Total(view.files, instructions.AtStart); err == nil && opts.hasBudget && int64(total) > int64(opts.budget) {
		return &exitError{exitFinding, fmt.Errorf("about %s tokens load at start, over the budget of %s", thousands(total), thousands(opts.budget))}
	}
	return err
}

func instructionOptions(a *app, opts contextOptions) (instructions.Options, error) {
	where := instructions.Options{Getenv: a.getenv}
	for _, dir := range opts.addDirs {
		where.AddDirs = append(where.AddDirs, a.abs(dir))
	}
	if opts.file == "" {
		var complete bool
		if where.Folders, complete = instructions.Folders(a.paths.Start, contextEntries); !complete {
			a.warn("only the nearest %s files were searched; use --file to check a particular file", thousands(contextEntries))
		}
		return where, nil
	}
	where.Touched = a.abs(opts.file)
	if opts.load.FS.IsDir(where.Touched) {
		return where, usagef("--file %s: it is a folder; name a file in it, which need not exist", opts.file)
	}
	// The start folder is a real path, so one that is given through a link must become one.
	if filepath.IsAbs(opts.file) {
		if dir, err := safefile.RealPath(filepath.Dir(where.Touched)); err == nil {
			where.Touched = filepath.Join(dir, filepath.Base(where.Touched))
		}
	}
	return where, nil
}

// contextHooks returns the hooks that can run on an event whose answers reach Claude.
func contextHooks(config *settings.Config) []*settings.Hook {
	return slices.DeleteFunc(config.Listing(), func(h *settings.Hook) bool {
		event := schema.LookupEvent(h.Event)
		runs := (h.Status == settings.Active || h.Status == settings.Conditional) && neverFires(h) == ""
		verdictOnly := h.Type == schema.Prompt || h.Type == schema.Agent
		return !runs || verdictOnly || event == nil || !event.Context && !event.Text
	})
}

type instructionJSON struct {
	Path     string             `json:"path"`
	Scope    instructions.Scope `json:"scope"`
	Loads    instructions.Loads `json:"loads"`
	Why      string             `json:"why"`
	Tokens   int                `json:"tokens"`
	Importer string             `json:"importer"`
}

type contextJSON struct {
	Files       []instructionJSON `json:"files"`
	Tokens      int               `json:"tokens"` // at start
	LazyTokens  int               `json:"lazyTokens"`
	Turns       uint32            `json:"turns"`
	TurnsTokens int64             `json:"turnsTokens"`
	Method      string            `json:"method"`
	Hooks       []hookJSON        `json:"hooks"`
}

func (v contextView) asJSON() contextJSON {
	j := contextJSON{
		Files: []instructionJSON{}, Hooks: []hookJSON{}, Turns: v.turns, Method: tokens.Method,
		Tokens: instructions.Total(v.files, instructions.AtStart), LazyTokens: instructions.Total(v.files, instructions.Later),
	}
	j.TurnsTokens = int64(j.Tokens) * int64(v.turns)
	for _, f := range v.files {
		file := instructionJSON{Path: f.Path, Scope: f.Scope, Loads: f.Loads, Why: cmp.Or(f.Why, "always read at start"), Tokens: f.Tokens()}
		if f.Importer != nil {
			file.Importer = f.Importer.Path
		}
		j.Files = append(j.Files, file)
	}
	for _, h := range v.hooks {
		j.Hooks = append(j.Hooks, newHookJSON(h))
	}
	return j
}
