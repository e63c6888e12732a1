package report

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/settings/lint"
)

const manualPath = "../../../docs/rules.md"

// TestManualIsCurrent checks docs/rules.md against the rules. With HOOKPKG_UPDATE=1 it writes the page.
func TestManualIsCurrent(t *testing.T) {
	want := manual()
	if os.Getenv("HOOKPKG_UPDATE") != "" {
		if err := os.WriteFile(manualPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(manualPath)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("run HOOKPKG_UPDATE=1 go test ./cmd/internal/report (-rules +page):\n%s", diff)
	}
}

func manual() string {
	var page strings.Builder
	page.WriteString(`<!-- Made from settings/lint by: HOOKPKG_UPDATE=1 go test ./cmd/internal/report -->

# Rules

The rules of ` + "`hookpkg lint`. `hookpkg rules RULE`" + ` prints the same text, and [Checking](checking.md) explains severities,
fixes and exceptions. A rule's severity is the highest that its findings have. A right example shows only the files that change.
`)
	cell := strings.NewReplacer("|", `\|`, "*", `\*`, "$", `\$`)
	for _, family := range lint.Families() {
		fmt.Fprintf(&page, "\n| %s | Finds | Severity |\n|---|---|---|\n", family.Title)
		for _, rule := range family.Rules {
			fmt.Fprintf(&page, "| [%s](#%[1]s) | %s | %s |\n", rule.Name, cell.Replace(rule.Summary), Traits(rule))
		}
	}
	for _, family := range lint.Families() {
		fmt.Fprintf(&page, "\n## %s\n", family.Title)
		for _, rule := range family.Rules {
			fmt.Fprintf(&page, "\n### %s\n\n%s *(%s)*\n\n%s\n", rule.Name, cell.Replace(Sentence(rule.Summary)), Traits(rule), rule.Explanation)
			writeExample(&page, "Wrong", rule.Wrong)
			writeExample(&page, "Right", rule.Right)
		}
	}
	return page.String()
}

func writeExample(page *strings.Builder, title string, example lint.Example) {
	for i, f := range example {
		lead := "and"
		if i == 0 {
			lead = "**" + title + ":**"
		}
		fmt.Fprintf(page, "\n%s `%s`%s\n", lead, f.Path, Remark(f))
		if f.Content != "" {
			fmt.Fprintf(page, "\n```%s\n%s\n```\n", strings.TrimPrefix(path.Ext(f.Path), "."), strings.TrimRight(Visible(f), "\n"))
		}
	}
}
