package lint

import (
	"encoding/csv"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/file"
)

// TestCorpus holds lint against what Claude Code made of other people's files.
func TestCorpus(t *testing.T) {
	dir := testenv.Corpus(t)
	index := csv.NewReader(strings.NewReader(readFile(t, dir, "INDEX.tsv")))
	index.Comma, index.LazyQuotes = '\t', true
	rows, err := index.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	// These say that Claude Code drops something. An error of any other rule is about a hook that loads and never runs.
	drops := slices.Concat(file.Syntax.Rules, file.Shape.Rules, []*Rule{LookupRule(string(schema.FaultSetting)), LookupRule(string(schema.FaultManifest)), LookupRule(string(schema.FaultMarketplace))})
	losing := 0
	for _, row := range rows[1:] {
		field := func(name string) string { return row[slices.Index(rows[0], name)] }
		req := layProject(t, nil)
		req.Targets = []string{filepath.Join(dir, field("file"))}
		report := mustRun(t, req)
		dropped := func(least Severity) bool {
			return slices.ContainsFunc(report.Diagnostics, func(d *Diagnostic) bool { return d.Severity >= least && slices.Contains(drops, d.Rule) })
		}
		loses := field("declared") != field("listed") && (field("kind") == "settings" || field("kind") == "hooks")
		switch {
		case report.Files != 1:
			t.Errorf("%s is not recognised", field("file"))
		case loses && !dropped(Warning):
			t.Errorf("%s loses handlers, and lint finds only:\n%s", field("file"), listFindings(report.Diagnostics))
		case !loses && field("client_errors") == "-" && dropped(Error):
			t.Errorf("Claude Code accepts %s, and lint finds:\n%s", field("file"), listFindings(report.Diagnostics))
		case loses:
			losing++
		}
	}
	t.Logf("%d files; each of the %d that lose handlers is reported", len(rows)-1, losing)
}
