package lint

import (
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/settings/internal/replay"
)

// fixableDefects are the recorded defects that have one right repair.
var fixableDefects = []string{
	"trailing-comma", "duplicate-event-key", "event-at-top-level", "flat-handler", "missing-type",
	"matchers-typo", "matcher-array", "matcher-lower-case", "matcher-bare-mcp-server", "script-not-executable",
	"script-crlf", "relative-script-path", "unquoted-project-dir", "plugin-without-wrapper",
	"bad-key-voids-file", "matcher-permission-rule",
}

func TestDefectsAreReported(t *testing.T) {
	for _, c := range recording.Load(t, "defects/*/broken") {
		t.Run(path.Base(path.Dir(c.Name)), func(t *testing.T) {
			w := c.Lay(t)
			found := mustRun(t, Request{Paths: replay.Paths(w), Load: replay.Options(w)}).Diagnostics
			serious := slices.DeleteFunc(slices.Clone(found), func(d *Diagnostic) bool { return d.Severity == Note })
			if len(serious) != 1 || serious[0].Pos.Path() != filepath.Join(w.Root, c.Fault.File) {
				t.Errorf("want one error or warning in %s (%s), got:\n%s", c.Fault.File, c.Fault.Says, listFindings(found))
			}
		})
	}
}

func TestRepairedTwinsAreClean(t *testing.T) {
	for _, c := range recording.Load(t, "defects/*/fixed") {
		t.Run(path.Base(path.Dir(c.Name)), func(t *testing.T) {
			w := c.Lay(t)
			if report := mustRun(t, Request{Paths: replay.Paths(w), Load: replay.Options(w)}); report.Count(Error)+report.Count(Warning) > 0 {
				t.Errorf("found:\n%s", listFindings(report.Diagnostics))
			}
		})
	}
}

func TestRecordedMissesAndFalseAlarms(t *testing.T) {
	for _, c := range recording.Load(t, "cases/lint/*") {
		t.Run(c.Name, func(t *testing.T) {
			w := c.Lay(t)
			plan, err := Repair(t.Context(), requestIn(w.Root, w.Start))
			if err != nil {
				t.Fatal(err)
			}
			if reports := plan.Found.Count(Error)+plan.Found.Count(Warning) > 0; reports != (c.Lint == "reports") || len(plan.Changes) > 0 {
				t.Errorf("%s\nwant %s and no fix, found:\n%s", c.About, c.Lint, listFindings(plan.Found.Diagnostics))
			}
		})
	}
}

func TestDefectsAreFixed(t *testing.T) {
	for _, name := range fixableDefects {
		t.Run(name, func(t *testing.T) {
			w := recording.Load(t, "defects/"+name+"/broken")[0].Lay(t)
			plan := mustFix(t, requestIn(w.Root, w.Start))
			if len(plan.Fixed) != 1 || plan.Left.Count(Error)+plan.Left.Count(Warning) > 0 {
				t.Errorf("fixed:\n%s\nleft:\n%s", listFindings(plan.Fixed), listFindings(plan.Left.Diagnostics))
			}
		})
	}
}
