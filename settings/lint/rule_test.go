package lint

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

func TestRulesAreComplete(t *testing.T) {
	kebab, seen := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`), map[string]bool{}
	for _, rule := range Rules() {
		if !kebab.MatchString(rule.Name) || seen[rule.Name] {
			t.Errorf("%q is not a new name in kebab-case", rule.Name)
		}
		seen[rule.Name] = true
		// The rules command prints name and summary on one line of 80 columns.
		if len(rule.Name) > 25 || len(rule.Summary) > 50 {
			t.Errorf("%s: its name or its summary is too long", rule.Name)
		}
		if rule.Severity == 0 || rule.Summary == "" || rule.Explanation == "" || len(rule.Wrong) == 0 || len(rule.Right) == 0 {
			t.Errorf("%s lacks a severity, a text or an example", rule.Name)
		}
	}
}

func TestExamples(t *testing.T) {
	for _, rule := range Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			wrong, right := layExample(t, rule.Wrong), layExample(t, rule.Wrong, rule.Right)
			if rule.Name == "program-not-found" {
				wrong.SearchPath, right.SearchPath = t.TempDir(), t.TempDir()
			}
			found := mustRun(t, wrong).Diagnostics
			isOwn := func(d *Diagnostic) bool { return d.Rule == rule }
			if !slices.ContainsFunc(found, isOwn) || slices.ContainsFunc(found, func(d *Diagnostic) bool { return !isOwn(d) && d.Severity > Note }) {
				t.Fatalf("the wrong example draws:\n%s", listFindings(found))
			}
			fixable := found[slices.IndexFunc(found, isOwn)].Fixable()
			if fixable && !rule.Fixable {
				t.Error("it has a fix, and does not say so")
			}
			mustFix(t, wrong)
			testenv.Git(t, wrong.Paths.Start, "add", "--all") // the index has a script's mode too
			if left := mustRun(t, wrong).Diagnostics; fixable && slices.ContainsFunc(left, func(d *Diagnostic) bool { return d.Severity > Note }) {
				t.Errorf("after its fix the wrong example draws:\n%s", listFindings(left))
			}
			if rule.Name != "untrusted-allow" {
				right.Ignore = []string{"untrusted-allow"} // no example's folder is trusted
			}
			if found := mustRun(t, right).Diagnostics; len(found) > 0 {
				t.Errorf("the right example draws:\n%s", listFindings(found))
			}
		})
	}
}

// layExample writes examples, each over the one before, into a new repository.
func layExample(t *testing.T, examples ...Example) Request {
	t.Helper()
	files := map[string]ExampleFile{}
	for _, f := range slices.Concat(examples...) {
		files[f.Path] = f
	}
	maps.DeleteFunc(files, func(_ string, f ExampleFile) bool { return f.Content == "" })

	req := layProject(t, nil)
	project := req.Paths.Start
	for name, f := range files {
		name = examplePath(".", name)
		testenv.WriteFiles(t, project, map[string]string{name: f.Content})
		if f.NotExecutable {
			if err := os.Chmod(filepath.Join(project, name), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if f.Start {
			req.Paths.Start = filepath.Dir(filepath.Join(project, name))
		}
	}
	testenv.Git(t, project, "init", "--quiet")
	testenv.Git(t, project, "add", "--all")
	return req
}

// examplePath returns where a file of an example goes, beside or in the project.
func examplePath(project, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = "../home/" + rest
	} else if strings.HasPrefix(name, "managed/") {
		name = "../" + name
	}
	return path.Join(project, name)
}
