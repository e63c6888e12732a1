//go:build realclient

package lint

import (
	stdcmp "cmp"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// After its fix, Claude Code must treat each defect as it treats the repaired twin.
func TestFixedDefectsWorkInTheClient(t *testing.T) {
	for _, name := range fixableDefects {
		t.Run(name, func(t *testing.T) {
			broken, twin := recording.Load(t, "defects/"+name+"/broken")[0], recording.Load(t, "defects/"+name+"/fixed")[0]
			w := realclient.NewWorld(t, nil)
			if err := w.Lay(t.Context(), broken); err != nil {
				t.Fatal(err)
			}
			mustFix(t, requestIn(w.Root, filepath.Join(w.Root, stdcmp.Or(broken.Cwd, "project"))))
			got, want := w.Play(broken.Scenario).Observed, twin.Observed
			// A command may be mended in other words than the twin's.
			for _, listed := range [][]recording.Listed{got.Listed, want.Listed} {
				for i := range listed {
					listed[i].Text = ""
				}
			}
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("-twin +fixed:\n%s", diff)
			}
		})
	}
}
