package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings"
)

type packOptions struct {
	writeFlags
	registry.PackOptions
	scope      settings.Source
	only, with []string
}

func newPackCmd(a *app) *cobra.Command {
	opts := packOptions{scope: settings.Project}
	cmd := &cobra.Command{
		Use:   "pack DIR",
		Short: "Turn your hooks, with their scripts and tests, into a bundle",
		Long: `Write the hooks of one settings file into DIR as a bundle: a Claude Code plugin
that can be installed with or without hookpkg. It includes the hooks' scripts,
the files that those load, and their tests. A warning names what they may miss.

With --with, the bundle also carries the file's permission rules, its variables
and its installed bundles, in hookpkg.json. Credentials are never packed.`,
		Example: `  hookpkg pack ../team-hooks --marketplace
  hookpkg pack ../policy --with permissions,env,bundles
  hookpkg pack ../guard --scope user --only 3fa91c2 --description "Guards main"
  hookpkg pack ../team-hooks --version 1.1.0 --force`,
		SuggestFor: []string{"export", "publish", "package"},
		Args:       cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error { return runPack(cmd.Context(), a, args[0], opts) },
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Name, "name", "", "the bundle's `NAME` (default: the name of DIR)")
	flags.StringVar(&opts.Version, "version", "", "its `VERSION` (default: unchanged, or 0.1.0)")
	flags.StringVar(&opts.Description, "description", "", "a one-line description, as `TEXT`")
	flags.StringVar(&opts.Author, "author", "", "`NAME` or 'NAME <EMAIL>' (default: git's user)")
	flags.StringSliceVar(&opts.only, "only", nil, "pack only the hook with this `ID` (repeatable)")
	flags.StringSliceVar(&opts.with, "with", nil, "also pack this `LIST`: permissions, env, bundles")
	flags.StringVar(&opts.License, "license", "", "its licence, as an SPDX `ID` such as MIT")
	flags.BoolVar(&opts.Marketplace, "marketplace", false, "add a marketplace file, for 'claude plugin install'")
	flags.BoolVar(&opts.Replace, "force", false, "overwrite the files in DIR that differ")
	addScopeFlag(cmd, &opts.scope, "the settings to pack")
	addWriteFlags(cmd, &opts.writeFlags)
	_ = cmd.RegisterFlagCompletionFunc("only", a.completeEach(func() []string { return packableIDs(a, opts.scope) }))
	return cmd
}

func runPack(ctx context.Context, a *app, dir string, opts packOptions) error {
	for _, part := range opts.with {
		wanted := map[string]*bool{"permissions": &opts.Permissions, "env": &opts.Env, "bundles": &opts.Bundles}[part]
		if wanted == nil {
			return usagef("--with takes permissions, env and bundles, not %q", part)
		}
		*wanted = true
	}
	a.recoverFirst(ctx, opts.dryRun)
	opts.Dir = a.abs(dir)
	if (vfs.FS{}).IsFile(opts.Dir) {
		return usagef("%s is a file; name a folder for the bundle", dir)
	}
	config, target, err := loadToPack(a, opts.scope)
	if err != nil {
		return err
	}
	opts.From, opts.DefaultAuthor = target, gitUser(ctx, a)
	if err := opts.Select(config, opts.only...); err != nil {
		return err
	}
	packing, err := registry.Pack(ctx, config, opts.PackOptions)
	if errors.Is(err, registry.ErrNothingToPack) {
		printPackNotes(a, packing.Notes)
		return &exitError{exitFinding, fmt.Errorf("%s has no hook to pack; run 'hookpkg list' to see the hooks of every scope", a.short(target.File))}
	}
	if err != nil {
		return err
	}
	if !opts.dryRun {
		if err := packing.Apply(ctx); err != nil {
			return err
		}
	}
	printPacking(a, packing, dir, opts)
	if a.json {
		return a.printJSON(newPackJSON(packing, opts.Dir))
	}
	return nil
}

// loadToPack loads the layers as Claude Code would when started in the scope's project.
func loadToPack(a *app, scope settings.Source) (*settings.Config, settings.Target, error) {
	target, err := a.paths.Target(scope)
	if err != nil {
		return nil, target, err
	}
	paths := a.paths
	paths.Start = cmp.Or(target.Project, paths.Start)
	config, err := settings.Load(paths, settings.Options{})
	return config, target, err
}

func packableIDs(a *app, scope settings.Source) (words []string) {
	config, _, err := loadToPack(a, scope)
	if err != nil {
		return nil
	}
	for _, h := range config.Hooks {
		if h.Source == scope && h.Bundle == nil {
			words = append(words, h.ID+"\t"+ui.Safe(h.Event+" "+hookText(h)))
		}
	}
	return words
}

// gitUser returns the name on the user's commits, or "". An address is published only on request.
func gitUser(ctx context.Context, a *app) string {
	name, _ := git.Output(ctx, a.paths.Start, "config", "user.name") // fails where it is not set
	return cmp.Or(strings.TrimSpace(string(name)), a.getenv("GIT_AUTHOR_NAME"))
}

func printPacking(a *app, p *registry.Packing, dir string, opts packOptions) {
	const shown = 30
	verb := "Packed"
	if opts.dryRun {
		verb = "Would pack"
	}
	what := ui.Count(len(p.Hooks), "hook")
	if p.Settings+p.Requirements > 0 {
		what += ", " + ui.Count(p.Settings, "setting") + " and " + ui.Count(p.Requirements, "required bundle")
	}
	a.out.Wrap("", fmt.Sprintf("%s %s of %s into %s as %s %s.",
		verb, what, a.short(opts.From.File), dir, p.Name, p.Version))
	if len(p.Files) == 0 {
		a.out.Println("Its files were up to date.")
	}
	for i, name := range p.Files {
		if i == shown && !opts.dryRun {
			a.out.Printf("  and %d more\n", len(p.Files)-shown)
			break
		}
		a.out.Printf("  %s %s\n", ui.Green("+"), name)
	}
	printPackNotes(a, p.Notes)
	if opts.dryRun || len(p.Files) == 0 {
		return
	}
	a.out.Printf("Before you publish it:\n  %s\n", ui.Cyan("hookpkg lint "+shell.Quote(dir)))
	if p.HasTests {
		a.out.Printf("  %s\n", ui.Cyan("hookpkg test "+shell.Quote(dir)))
	}
}

func printPackNotes(a *app, notes []registry.PackNote) {
	for _, note := range notes {
		place := a.short(note.Pos.Path())
		if len(note.Pos.File.Text) > 0 {
			place = a.place(note.Pos)
		}
		a.warn("%s: %s", place, note.Message)
	}
}

type packJSON struct {
	Name    string         `json:"name"`
	Version string         `json:"version"`
	Path    string         `json:"path"`
	Hooks   []hookJSON     `json:"hooks"`
	Files   []string       `json:"files"`
	Notes   []packNoteJSON `json:"notes"`
}

type packNoteJSON struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func newPackJSON(p *registry.Packing, dir string) packJSON {
	j := packJSON{Name: p.Name, Version: p.Version, Path: dir, Hooks: []hookJSON{}, Files: append([]string{}, p.Files...), Notes: []packNoteJSON{}}
	for _, h := range p.Hooks {
		j.Hooks = append(j.Hooks, newHookJSON(h))
	}
	for _, note := range p.Notes {
		j.Notes = append(j.Notes, packNoteJSON{note.Pos.Path(), note.Pos.Line(), note.Message})
	}
	return j
}
