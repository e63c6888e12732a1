package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// baseline lists the interface of commit 15d718e. HOOKPKG_UPDATE leaves it alone.
const baseline = "testdata/released.txt"

var release = flag.Bool("release", false, "add today's interface to "+baseline)

// TestReleasedInterfaceStillExists asks the program for its commands, flags, rules
// and JSON keys, and looks for each line of the baseline among the answers.
func TestReleasedInterfaceStillExists(t *testing.T) {
	s := &surface{t: t, root: testenv.TempDir(t), lines: map[string]bool{}}
	s.writeProject()
	s.addCommand("hookpkg")
	s.addRules()
	s.addJSONKeys()
	for _, id := range regexp.MustCompile(`(?m)^- id: (.+)$`).FindAllStringSubmatch(s.read("../../.pre-commit-hooks.yaml"), -1) {
		s.add("pre-commit %s", id[1])
	}

	for line := range strings.Lines(s.read(baseline)) {
		if !s.lines[line] {
			t.Errorf("released, but missing: %s", line)
		}
	}
	if *release && !t.Failed() {
		if err := os.WriteFile(baseline, []byte(strings.Join(slices.Sorted(maps.Keys(s.lines)), "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// A surface collects what scripts can rely on, as lines of the baseline.
type surface struct {
	t     *testing.T
	root  string
	lines map[string]bool
}

func (s *surface) add(format string, args ...any) {
	s.lines[fmt.Sprintf(format+"\n", args...)] = true
}

func (s *surface) read(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

// run returns the standard output of a command line. Some are meant to fail, so any exit code will do.
func (s *surface) run(line string, more ...string) []byte {
	words := append(strings.Fields(line), more...)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(s.t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = filepath.Join(s.root, "project"), testenv.Environ(s.root), &stderr
	out, err := cmd.Output()
	if len(out) == 0 {
		s.t.Fatalf("%s printed nothing: %v\n%s", line, err, &stderr)
	}
	return out
}

var (
	flagInHelp  = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)
	aliasInHelp = regexp.MustCompile(`(?m)^Aliases:\n  \w+, (.+)$`)
)

// addCommand adds a command with its aliases, flags and subcommands.
func (s *surface) addCommand(command string) {
	s.add("command %s", command)
	help := string(s.run(command + " --help"))
	if aliases := aliasInHelp.FindStringSubmatch(help); aliases != nil {
		for alias := range strings.SplitSeq(aliases[1], ", ") {
			s.add("alias %s: %s", command, alias)
		}
	}
	for _, match := range flagInHelp.FindAllStringSubmatch(help, -1) {
		short, long, value := match[1], match[2], ""
		if match[3] != "" {
			value = " VALUE"
		}
		s.add("flag %s %s%s", command, long, value)
		if short != "" {
			s.add("flag %s %s is %s", command, short, long)
		}
	}
	// The completions of "help" are the subcommands: each a name, a tab and a description.
	for line := range strings.Lines(string(s.run(strings.Replace(command, "hookpkg", "hookpkg __complete help", 1), ""))) {
		if name, _, ok := strings.Cut(line, "\t"); ok {
			s.addCommand(command + " " + name)
		}
	}
}

func (s *surface) addRules() {
	var listed struct{ Rules []struct{ Name string } }
	if err := json.Unmarshal(s.run("hookpkg rules --json"), &listed); err != nil {
		s.t.Fatal(err)
	}
	for _, rule := range listed.Rules {
		s.add("rule %s", rule.Name)
	}
}

// writeProject makes a project in which every list of the JSON output has an item.
func (s *surface) writeProject() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") }))
	s.t.Cleanup(server.Close)
	testenv.WriteFiles(s.t, s.root, map[string]string{
		"project/CLAUDE.md": "Be brief.\n",
		"project/.claude/settings.json": `{"model": "opus", "hooks": {
			"PreToolUse": [{"matcher": "Bash", "hooks": [
				{"type": "command", "command": "echo ran", "timeout": 5},
				{"type": "http", "url": "` + server.URL + `"},
				{"type": "prompt", "prompt": "Is this safe?"}]}],
			"SessionStart": [{"hooks": [{"type": "command", "command": "cat /opt/notes/today.txt"}]}],
			"Stop": [{"hooks": [{"type": "command", "command": "echo stop", "timeout": "60"}]}]}}`,
		"tools/.claude-plugin/plugin.json": `{"name": "tools", "version": "1.0.0"}`,
		"tools/hooks/hooks.json":           `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo tools"}]}]}}`,
	})
}

// addJSONKeys takes the project through every command that has JSON output of its own.
func (s *surface) addJSONKeys() {
	s.addOutputs(
		"lint", "rules", "rules unknown-event", "list", "context", "config model --origin",
		"explain Bash(ls)", "run Bash(ls)", "pack ../packed",
		"config set model sonnet --yes", "config add permissions.deny WebFetch --yes", "config drop permissions.deny WebFetch --yes",
		"config unset model --yes", "init --yes --dry-run", "new Stop check --lang sh --yes", "test",
		"install ../tools --yes", "bundles", "bundles ../tools", "disable tools --yes", "enable tools --yes", "rules no-such-rule",
	)
	testenv.WriteFiles(s.t, s.root, map[string]string{"tools/.claude-plugin/plugin.json": `{"name": "tools", "version": "2.0.0"}`})
	s.addOutputs("update --check", "update --yes")
	testenv.WriteFiles(s.t, s.root, map[string]string{"project/.claude/settings.json": "{}"})
	s.addOutputs("verify", "remove tools --yes")
}

func (s *surface) addOutputs(commands ...string) {
	for _, command := range commands {
		var value any
		if err := json.Unmarshal(s.run("hookpkg "+command+" --json"), &value); err != nil {
			s.t.Fatalf("%s --json: %v", command, err)
		}
		s.addValue("json "+command+": ", value)
	}
}

// addValue adds the path and the type of each value in a JSON document.
func (s *surface) addValue(path string, value any) {
	switch value := value.(type) {
	case string:
		s.add("%s is a string", path)
	case float64:
		s.add("%s is a number", path)
	case bool:
		s.add("%s is a boolean", path)
	case []any:
		for _, item := range value {
			s.addValue(path+"[]", item)
		}
	case map[string]any:
		for key, member := range value {
			s.add("%s.%s", path, key)
			// The keys of a rule's examples are file names.
			if key != "wrong" && key != "right" {
				s.addValue(path+"."+key, member)
			}
		}
	}
}
