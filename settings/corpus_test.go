package settings_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

// TestCorpus loads published settings and hooks files, and counts handlers as Claude Code's listing did.
func TestCorpus(t *testing.T) {
	corpus := testenv.Corpus(t)
	index, err := os.ReadFile(filepath.Join(corpus, "INDEX.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	places := map[string]string{"settings": ".claude/settings.json", "hooks": "plugin/hooks/hooks.json"}
	lines := strings.Split(strings.TrimSpace(string(index)), "\n")
	checked := 0
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, value := range strings.Split(line, "\t") {
			row[strings.Split(lines[0], "\t")[i]] = value
		}
		if places[row["kind"]] == "" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(corpus, row["file"]))
		if err != nil {
			t.Fatal(err)
		}
		project := testenv.TempDir(t)
		testenv.WriteFiles(t, project, map[string]string{places[row["kind"]]: string(content)})
		config, err := settings.Load(settings.Paths{Start: project}, settings.Options{PluginDirs: []string{"plugin"}})
		if err != nil {
			t.Fatal(err)
		}
		loaded := 0
		for _, h := range config.Hooks {
			if h.Status != settings.Dropped {
				loaded++
			}
		}
		if strconv.Itoa(loaded) != row["listed"] {
			t.Errorf("%s: %d handlers load, and Claude Code lists %s", row["file"], loaded, row["listed"])
		}
		if row["declared"] != row["listed"] && len(config.Faults()) == 0 {
			t.Errorf("%s: it loses handlers, and has no fault", row["file"])
		}
		checked++
	}
	if t.Logf("%d files", checked); checked == 0 {
		t.Error("the index names no settings or hooks file")
	}
}
