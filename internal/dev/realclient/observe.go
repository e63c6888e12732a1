package realclient

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// playLimit stops Claude Code if it hangs. A scenario takes about a second.
const playLimit = 5 * time.Minute

// An Observation is all that was seen of one run of Claude Code.
type Observation struct {
	recording.Observed

	Inputs       []json.RawMessage `json:"inputs"`       // the payload of each of Fired
	Results      []Result          `json:"results"`      // of the scenario's calls, in order
	Conversation string            `json:"conversation"` // the messages of Claude's last turn, as JSON
	Messages     []json.RawMessage `json:"messages"`     // Claude Code's stream-json output
	Settings     json.RawMessage   `json:"settings"`     // Effective, with its keys in Claude Code's order
}

// A Result is what Claude was told of one call.
type Result struct {
	Call    int    `json:"call"`
	Error   bool   `json:"error"`
	Content string `json:"content"`
}

// Observe plays a scenario in the world as it stands. $WORLD in the scenario
// stands for the world's path.
func (s Sandbox) Observe(ctx context.Context, scenario recording.Scenario) (*Observation, error) {
	ctx, cancel := context.WithTimeout(ctx, playLimit)
	defer cancel()

	scenario, err := replace(scenario, strings.NewReplacer("$WORLD", s.Root))
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(scenario)
	if err != nil {
		return nil, err
	}
	if scenario.Cwd != "" {
		s.Cwd = scenario.Cwd
	}
	env := map[string]string{}
	maps.Copy(env, s.Env)
	maps.Copy(env, scenario.Env)
	s.Env = env

	cmd, err := s.Command(ctx, driverPath)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("playing the scenario: %w\n%s", err, &stderr)
	}
	seen := &Observation{}
	if err := json.Unmarshal(out, seen); err != nil {
		return nil, fmt.Errorf("reading the driver's report: %w", err)
	}
	seen.Client = s.Client.version
	return seen, nil
}

// Play plays a case in a world of its own. As in a recording, $WORLD stands for
// that world's path in what it returns.
func (c *Client) Play(ctx context.Context, played *recording.Case) (*Observation, error) {
	scratch, err := os.MkdirTemp("", "world-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	root, err := filepath.EvalSymlinks(scratch)
	if err != nil {
		return nil, err
	}
	box := Sandbox{Client: c, Root: root}
	if err := box.Lay(ctx, played); err != nil {
		return nil, err
	}
	seen, err := box.Observe(ctx, played.Scenario)
	if err != nil {
		return nil, err
	}
	return replace(seen, strings.NewReplacer(root, "$WORLD", managedDir, "$WORLD/managed"))
}

// replace returns a copy of v with every string in it rewritten.
func replace[T any](v T, r *strings.Replacer) (out T, err error) {
	data, err := marshal(v)
	if err != nil {
		return out, err
	}
	err = json.Unmarshal([]byte(r.Replace(string(data))), &out)
	return out, err
}

// marshal leaves <, > and & in commands readable.
func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return out.Bytes(), err
}
