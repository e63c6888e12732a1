package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

// requestIn returns the request to lint what Claude Code loads in start, in a
// world whose home and managed folders lie under root. Its PATH is unknown, so
// that no result depends on what this machine has installed.
func requestIn(root, start string) Request {
	home := filepath.Join(root, "home")
	return Request{Paths: settings.Paths{Start: start, Home: home, Config: filepath.Join(home, ".claude"), Managed: filepath.Join(root, "managed")}}
}

// layProject writes files into a new world's project, and returns the request
// to lint it. "../home/.claude/settings.json" is the user's file.
func layProject(t testing.TB, files map[string]string) Request {
	t.Helper()
	root := testenv.TempDir(t)
	project := filepath.Join(root, "project")
	if err := os.Mkdir(project, 0o755); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, project, files)
	return requestIn(root, project)
}

func mustRun(t testing.TB, req Request) *Report {
	t.Helper()
	report, err := Run(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// mustFix repairs on disk, and checks that doing so again changes nothing.
func mustFix(t testing.TB, req Request) *Plan {
	t.Helper()
	plan, err := Repair(t.Context(), req)
	if err == nil {
		err = plan.Apply(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	again, err := Repair(t.Context(), req)
	if err != nil || len(again.Changes) > 0 {
		t.Fatalf("a second repair: %v, %+v", err, again)
	}
	if planned, got := listFindings(plan.Left.Diagnostics), listFindings(again.Left.Diagnostics); planned != got {
		t.Errorf("the plan foresaw:\n%s\nbut lint then found:\n%s", planned, got)
	}
	return plan
}

// kinds returns the severity and rule of each finding, as "error matcher-case, note ...".
func kinds(diagnostics []*Diagnostic) string {
	var words []string
	for _, d := range diagnostics {
		words = append(words, d.Severity.String()+" "+d.Rule.Name)
	}
	return strings.Join(words, ", ")
}

func listFindings(diagnostics []*Diagnostic) string {
	var out strings.Builder
	for _, d := range diagnostics {
		fmt.Fprintf(&out, "%s: %s: %s [%s]\n", d.Pos, d.Severity, d.Text(), d.Rule.Name)
	}
	return out.String()
}

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
