//go:build realclient

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// Each case uses another part of the harness. None depends on timing.
func TestACaseThatDiffersIsReportedAndRecorded(t *testing.T) {
	testenv.Need(t, "bwrap")
	for _, name := range []string{"cases/load/dedupe-http", "cases/load/guard-drops-permissions", "cases/memory/agents-md-alone", "cases/match/subagent-calls"} {
		t.Run(name, func(t *testing.T) {
			want, err := os.ReadFile(filepath.Join(recording.Dir(), name+".json"))
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			testenv.WriteFiles(t, dir, map[string]string{"case.json": strings.Replace(string(want), `"turns": `, `"turns": 9`, 1)})
			paths := []string{filepath.Join(dir, "case.json")}

			var report strings.Builder
			if err := run(t.Context(), &report, realclient.Version, true, paths); err != nil {
				t.Fatalf("%v\n%s", err, &report)
			}
			if !strings.Contains(report.String(), "1 different") {
				t.Errorf("the difference is not reported:\n%s", &report)
			}
			got, err := os.ReadFile(paths[0])
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), string(got)); diff != "" {
				t.Errorf("recorded again (-want +got):\n%s", diff)
			}
		})
	}
}

func TestACaseThatDiffersFailsTheReplay(t *testing.T) {
	testenv.Need(t, "bwrap")
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"case.json": `{"observed": {"turns": 7}}`})
	err := run(t.Context(), io.Discard, realclient.Version, false, []string{filepath.Join(dir, "case.json")})
	if err == nil || !strings.Contains(err.Error(), "1 different") {
		t.Errorf("error = %v, want one different case", err)
	}
}
