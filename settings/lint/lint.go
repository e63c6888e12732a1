// Package lint finds the hooks that Claude Code drops and those that load but do
// not work, and fixes the mistakes that have exactly one right fix. It executes
// none of the user's code.
//
// The entry points are [Run], which checks, [Repair], which plans the fixes, and
// [Plugin], which checks someone else's plugin. [Rules] describes what they look for.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// A Request says what to check. Its paths are absolute.
type Request struct {
	Paths settings.Paths
	// Load says how settings are loaded. Every file is read from Load.FS, which may
	// hold unsaved changes or a git commit.
	Load settings.Options

	// Targets are files, and folders to search. Without any, lint checks what
	// Claude Code would load in Paths.Start. With them it reads nothing of the user's
	// own, so that every machine gets the same result.
	Targets []string
	// TrackedOnly leaves out what a search finds in a repository and git does not track.
	TrackedOnly bool

	Ignore     []string // the names of rules
	Baseline   string   // a file from [Report.Baseline], whose findings are left out; "" for none
	SearchPath string   // the PATH that hooks get; "" if it is unknown
}

// A Report is the result of a run.
type Report struct {
	Diagnostics  []*Diagnostic // by file and place
	Files, Hooks int           // how many were checked
	Excused      int           // findings that an exception, a comment or Request.Ignore left out
	Known        int           // findings that the baseline left out

	// Gaps says what could not be checked, so that having no findings proves less.
	Gaps []string
}

// Count returns the number of findings of one severity.
func (r *Report) Count(severity Severity) int {
	n := 0
	for _, d := range r.Diagnostics {
		if d.Severity == severity {
			n++
		}
	}
	return n
}

// Run checks what the request names. A mistake in a file is a finding; the error
// is for what cannot be checked, such as an absent target or a file past a limit.
func Run(ctx context.Context, req Request) (*Report, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // ends a look ahead that nothing came to need
	d := newDriver(ctx, req)
	load := d.addTargets
	if len(req.Targets) == 0 {
		load = d.addStart
	}
	if err := load(); err != nil {
		return nil, err
	}
	report, err := d.runRules()
	if err == nil && req.Baseline != "" {
		err = report.dropKnown(d.files, req.Baseline)
	}
	return report, err
}

// Plugin checks the plugin in dir, as loaded through a marketplace entry, which
// may be nil. It is for other people's plugins, so it honours no exceptions.
func Plugin(ctx context.Context, dir string, entry *plugin.Entry) ([]*Diagnostic, error) {
	return PluginFS(ctx, schema.FS{}, dir, entry)
}

// PluginFS is [Plugin] for a plugin in files, such as one that is only in memory.
func PluginFS(ctx context.Context, files schema.FS, dir string, entry *plugin.Entry) ([]*Diagnostic, error) {
	d := newDriver(ctx, Request{Load: settings.Options{FS: files}})
	d.addPlugin(dir, entry)
	report, err := d.runRules()
	if err != nil {
		return nil, err
	}
	return report.Diagnostics, nil
}

// runRules runs every rule over every pass.
func (d *driver) runRules() (*Report, error) {
	report := &Report{}
	files, hooks := map[string]bool{}, map[check.Location]bool{}
	seen := map[findingKey]bool{}
	d.askAboutScripts()
	for _, p := range d.passes {
		for _, f := range p.Files {
			files[f.Path] = true
			if i := slices.IndexFunc(f.Faults, func(f *schema.Fault) bool { return f.Kind == schema.FaultLimit }); i >= 0 {
				return nil, f.Faults[i]
			}
		}
		for _, h := range p.Hooks {
			hooks[check.LocationOf(h.Pos())] = true
		}
		for _, family := range families {
			if family.Check(p); d.ctx.Err() != nil {
				return nil, d.ctx.Err()
			}
		}
		exceptions, lists := d.exceptionsFor(p), eventListsOf(p)
		p.Findings = dropRedundant(p.Findings)
		d.dropUnsafeFixes(p)
		for _, finding := range p.Findings {
			key := findingKey{finding.Rule, check.LocationOf(finding.Pos), finding.Message}
			switch {
			case seen[key]:
			case slices.ContainsFunc(exceptions, func(e exception) bool { return e.covers(finding) }),
				d.honoursExceptions() && excusedByComment(finding):
				report.Excused++
			default:
				report.Diagnostics = append(report.Diagnostics, newDiagnostic(finding, lists.harmOf(finding)))
			}
			seen[key] = true
		}
	}
	report.Files, report.Hooks = len(files), len(hooks)
	sortByPlace(report.Diagnostics)
	if err := d.addGaps(report); err != nil {
		return nil, err
	}
	return report, nil
}

// addGaps notes what the run could not see. Where only tracked files are checked,
// git's failure would leave none, so it is an error.
func (d *driver) addGaps(report *Report) error {
	excluded := d.git.Excluded(d.unlisted)
	for _, dir := range d.unlisted {
		if !excluded[dir] {
			report.Gaps = append(report.Gaps, dir+" cannot be read, so it was not searched")
		}
	}
	switch err := d.git.Err(); {
	case err == nil:
	case d.req.TrackedOnly:
		return fmt.Errorf("cannot tell which files are tracked: %w", err)
	default:
		report.Gaps = append(report.Gaps, fmt.Sprintf("what is committed or ignored was not checked: %v", err))
	}
	return nil
}

// A findingKey identifies a finding that several handlers or passes arrive at.
type findingKey struct {
	rule *Rule
	check.Location
	message string
}

func sortByPlace(diagnostics []*Diagnostic) {
	slices.SortStableFunc(diagnostics, func(a, b *Diagnostic) int {
		return cmp.Or(strings.Compare(a.Pos.Path(), b.Pos.Path()), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
}
