package instructions_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/settings/instructions"
	"github.com/hookpkg/hookpkg/settings/internal/replay"
)

// touched returns the files that a scenario reads, writes or shows with cat.
func touched(w *recording.World) []string {
	var paths []string
	for _, call := range w.Calls {
		command, _ := call.Input["command"].(string)
		if path, ok := call.Input["file_path"].(string); ok {
			paths = append(paths, path)
		} else if name, ok := strings.CutPrefix(command, "cat "); ok {
			paths = append(paths, filepath.Join(w.Start, name))
		}
	}
	return paths
}

// TestReplay holds Load to the files that Claude Code listed at start, and to
// the marked words that reached Claude by the end.
func TestReplay(t *testing.T) {
	marked := regexp.MustCompile(`SAY_\w+`)
	for _, c := range recording.Load(t, "cases/memory/*") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			w := c.Lay(t)
			config := replay.Load(t, w)
			opts := instructions.Options{AddDirs: w.Flag("--add-dir"), Getenv: func(name string) string { return w.Env[name] }}

			var atStart, saw []string
			for _, path := range append(touched(w), "") {
				opts.Touched = path
				for _, f := range instructions.Load(config, opts) {
					// The machine may have instructions of its own above the scratch folder.
					if f.Loads == instructions.Never || filepath.IsAbs(f.Path) && !strings.HasPrefix(f.Path, w.Root+string(os.PathSeparator)) {
						continue
					}
					if f.Loads == instructions.AtStart && path == "" {
						atStart = append(atStart, f.Path)
					}
					if f.Loads == instructions.AtStart || path != "" {
						saw = append(saw, marked.FindAllString(f.Sent, -1)...)
					}
				}
			}

			// Claude Code lists rules in the order of the file system, so those cases have no list.
			if diff := cmp.Diff(w.Observed.Memory, atStart, cmpopts.EquateEmpty()); w.Memory && diff != "" {
				t.Errorf("at start (-recorded +hookpkg):\n%s", diff)
			}
			slices.Sort(saw)
			if diff := cmp.Diff(w.Observed.ModelSaw, slices.Compact(saw), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("Claude saw (-recorded +hookpkg):\n%s", diff)
			}
		})
	}
}
