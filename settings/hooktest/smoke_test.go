package hooktest

import (
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings/internal/replay"
)

func TestSmokeFindsRecordedDefects(t *testing.T) {
	testenv.Need(t, "jq")
	testenv.Need(t, "node")
	for name, want := range map[string]string{
		"answer-built-by-interpolation": "it is not JSON",
		"env-path-not-expanded":         "not found",
		"errexit-grep-no-match":         "it exited 1",
		"node-package-not-installed":    "Cannot find module",
		"python-import-wrong-package":   "Error",
		"sh-echo-garbles-input":         "parse error",
		"trailing-test-exits-1":         "it exited 1",
		"two-json-answers":              "several JSON objects",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := smokeProblems(t, "smoke/"+name+"/broken"); !strings.Contains(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
			if got := smokeProblems(t, "smoke/"+name+"/fixed"); got != "" {
				t.Errorf("the repaired twin fails: %s", got)
			}
		})
	}
}

func TestSmokeFindsWhatLintCannot(t *testing.T) {
	testenv.Need(t, "python3")
	for name, want := range map[string]string{"precompact-always-blocks": "standard output is ignored", "single-quoted-argument": "No such file"} {
		if got := smokeProblems(t, "smoke/"+name); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSmokeSkipsAGateWhoseCheckFails(t *testing.T) {
	if got := smokeProblems(t, "defects/pipe-hides-failure/fixed"); !strings.Contains(got, "until a condition holds") {
		t.Errorf("got %q", got)
	}
}

func smokeProblems(t *testing.T, name string) string {
	t.Helper()
	w := recording.Load(t, name)[0].Lay(t)
	runner := &Runner{Environ: testenv.Environ(w.Root)}
	files, err := runner.FindSmoke(replay.Paths(w), nil)
	if err != nil || len(files) != 1 || len(files[0].Tests) != 1 {
		t.Fatalf("FindSmoke = %+v, %v", files, err)
	}
	report, err := runner.Run(t.Context(), files[0].Tests[0])
	if err != nil {
		t.Fatal(err)
	}
	return report.Skipped + strings.Join(report.Problems, "\n")
}
