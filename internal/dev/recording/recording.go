// Package recording reads the recordings of the real Claude Code, which are this
// project's specification, and lays their files out for tests to replay.
// Only tests import it. docs/client.md describes the format.
package recording

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/vfs"
)

// A Case is a set of files, a scenario, and what Claude Code did with them.
type Case struct {
	Name string `json:"-"` // such as "cases/load/hooks-null"

	About string                     `json:"about"`
	Fault *Fault                     `json:"fault,omitempty"`
	Lint  string                     `json:"lint,omitempty"` // in cases/lint: "reports" or "silent"
	Files map[string]json.RawMessage `json:"files,omitempty"`
	Setup []string                   `json:"setup,omitempty"`
	Scenario
	Observed Observed `json:"observed"`
}

// A Fault is the one mistake in the broken version of a defect.
type Fault struct {
	File     string `json:"file"`
	Says     string `json:"says"`
	Unproven bool   `json:"unproven,omitempty"`
}

// A Scenario is how Claude Code is started, and what the user and Claude do.
type Scenario struct {
	Cwd           string            `json:"cwd,omitempty"`
	Env           map[string]string `json:"env,omitempty"`
	Flags         []string          `json:"flags,omitempty"`
	Calls         []Call            `json:"calls,omitempty"`
	SubagentCalls []Call            `json:"subagent_calls,omitempty"`
	Prompts       []string          `json:"prompts,omitempty"`
	Permission    string            `json:"permission,omitempty"`
	Permissions   bool              `json:"permissions,omitempty"`
	Verdict       json.RawMessage   `json:"verdict,omitempty"`
	Effective     bool              `json:"effective,omitempty"`
	Memory        bool              `json:"memory,omitempty"`
}

// A Call is a tool call that Claude makes.
type Call struct {
	Tool  string         `json:"tool"`
	Input map[string]any `json:"input"`
}

// Observed is the part of Claude Code's behaviour that is the same on every run.
type Observed struct {
	Client      string         `json:"client"`
	Listed      []Listed       `json:"listed"`
	Errors      []string       `json:"errors"`
	Fired       []Fired        `json:"fired"`
	FailedCalls []int          `json:"failed_calls"`
	Turns       int            `json:"turns"`
	ModelSaw    []string       `json:"model_saw"`
	Judged      []string       `json:"judged"`
	Effective   map[string]any `json:"effective,omitzero"`
	Memory      []string       `json:"memory,omitzero"`

	// Mode is the permission mode at the start. Decisions has allow, ask, deny or
	// none for each call, those of a subagent last.
	Mode      string   `json:"mode,omitempty"`
	Decisions []string `json:"permissions,omitempty"`
}

// Listed is a handler in Claude Code's own /hooks listing.
type Listed struct {
	Event    string `json:"event"`
	Matcher  string `json:"matcher"`
	Source   string `json:"source"`
	Type     string `json:"type"`
	Text     string `json:"text"`
	Disabled bool   `json:"disabled,omitempty"`
}

// Fired is one run of a mark or http hook. Call is nil outside tool events.
type Fired struct {
	Event string `json:"event,omitempty"`
	Call  *int   `json:"call,omitempty"`
	Name  string `json:"name"`
}

// startDir is the folder that the process started in, somewhere in the module.
var startDir, _ = os.Getwd() // if this fails, Load finds no recordings and says so

// Dir returns the folder that holds cases/, defects/ and payloads/. It looks for
// the module's root, since -trimpath removes the path of this file.
func Dir() string {
	root := startDir
	for !(vfs.FS{}).Exists(root, "go.mod") && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	return filepath.Join(root, "internal", "dev", "recording", "testdata")
}

// Load returns the cases whose names match a glob, such as "cases/load/*" or
// "defects/*/broken". In them, $WORLD still stands for the world's path.
func Load(t testing.TB, glob string) []*Case {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(Dir(), glob+".json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no recording matches %q (%v)", glob, err)
	}
	cases := make([]*Case, len(paths))
	for i, path := range paths {
		if cases[i], err = Read(path); err != nil {
			t.Fatal(err)
		}
	}
	return cases
}

// Read reads the case in one file.
func Read(path string) (*Case, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	name := strings.TrimPrefix(path, Dir()+string(filepath.Separator))
	c := &Case{Name: strings.TrimSuffix(filepath.ToSlash(name), ".json")}
	if err := json.Unmarshal(data, c); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Flag returns each value that the scenario gives to one of Claude Code's flags.
func (s Scenario) Flag(name string) []string {
	var values []string
	for i, flag := range s.Flags {
		if flag == name && i+1 < len(s.Flags) {
			values = append(values, s.Flags[i+1])
		}
	}
	return values
}
