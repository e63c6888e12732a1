package realclient

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// driverPath is where the sandbox shows the running program.
const driverPath = "/opt/driver"

// The mock API has to listen inside the sandbox's network, so whichever program
// imports this package is started there again, under the driver's name.
func init() {
	if os.Args[0] != driverPath {
		return
	}
	if err := drive(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// drive reads a scenario, plays it to Claude Code and writes the Observation.
func drive(in io.Reader, out io.Writer) error {
	var scenario recording.Scenario
	if err := json.NewDecoder(in).Decode(&scenario); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", modelAddr)
	if err != nil {
		return err
	}
	model := newMockAPI(scenario)
	go func() { _ = http.Serve(listener, model) }() // ends with the process

	seen, err := runSession(scenario)
	if err != nil {
		return err
	}
	firings, err := readMarks()
	if err != nil {
		return err
	}
	seen.setFirings(append(firings, model.report(seen)...))
	data, err := marshal(seen)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	return err
}

// runSession starts Claude Code, asks what it loaded and types the prompts.
func runSession(scenario recording.Scenario) (*Observation, error) {
	client, err := connect(scenario)
	if err != nil {
		return nil, err
	}
	var (
		listing  hooksListing
		settings settingsReport
		usage    contextUsage
	)
	client.ask("initialize", &struct{}{})
	client.ask("get_hooks_listing", &listing)
	client.ask("get_settings", &settings)
	prompts := scenario.Prompts
	if prompts == nil {
		prompts = []string{"go"}
	}
	for _, text := range prompts {
		client.prompt(text)
	}
	if scenario.Memory {
		client.ask("get_context_usage", &usage)
	}
	if err := client.close(); err != nil {
		return nil, err
	}

	seen := &Observation{Messages: client.messages, Settings: settings.Effective}
	seen.Listed = listing.listed()
	seen.Errors = describe(append(listing.Errors, settings.Errors...))
	seen.setResults(client.results)
	if scenario.Permissions {
		seen.setDecisions(len(scenario.Calls))
	}
	if scenario.Memory {
		seen.Memory = usage.paths()
	}
	if scenario.Effective {
		err = json.Unmarshal(settings.Effective, &seen.Effective)
	}
	return seen, err
}

func (o *Observation) setResults(results []Result) {
	o.Results, o.FailedCalls = results, []int{}
	for _, result := range results {
		if result.Error {
			o.FailedCalls = append(o.FailedCalls, result.Call)
		}
	}
	o.FailedCalls = sortedSet(o.FailedCalls)
}

// A firing is one run of a mark or http hook, with the payload that it got.
type firing struct {
	recording.Fired
	input json.RawMessage
}

func newFiring(name string, input []byte) firing {
	var payload struct {
		Event string `json:"hook_event_name"`
		ID    string `json:"tool_use_id"`
	}
	if json.Unmarshal(input, &payload) != nil {
		input = []byte("{}") // the hook's own command took or replaced the payload
	}
	f := firing{recording.Fired{Event: payload.Event, Name: name}, input}
	if n, ok := callNumber(payload.ID); ok {
		f.Call = &n
	}
	return f
}

// callNumber tells which of the scenario's calls has this tool-use id.
func callNumber(id string) (int, bool) {
	n, err := strconv.Atoi(strings.TrimPrefix(id, callPrefix))
	return n, err == nil
}

// readMarks reads the files that mark writes: a name, then the payload.
func readMarks() ([]firing, error) {
	notes, err := os.ReadDir(marksDir)
	if err != nil {
		return nil, err
	}
	var firings []firing
	for _, note := range notes {
		data, err := os.ReadFile(filepath.Join(marksDir, note.Name()))
		if err != nil {
			return nil, err
		}
		name, input, _ := strings.Cut(string(data), "\n")
		firings = append(firings, newFiring(name, []byte(input)))
	}
	return firings, nil
}

// setFirings sorts, since Claude Code runs an event's hooks all at once.
func (o *Observation) setFirings(firings []firing) {
	call := func(f firing) int { return *cmp.Or(f.Call, new(int)) }
	slices.SortStableFunc(firings, func(a, b firing) int {
		return cmp.Or(cmp.Compare(a.Event, b.Event), cmp.Compare(call(a), call(b)), cmp.Compare(a.Name, b.Name))
	})
	o.Fired = []recording.Fired{}
	for _, f := range firings {
		o.Fired = append(o.Fired, f.Fired)
		o.Inputs = append(o.Inputs, f.input)
	}
}

// sortedSet sorts values and drops repeats. It never returns nil, which a
// recording would hold as null.
func sortedSet[T cmp.Ordered](values []T) []T {
	values = append([]T{}, values...)
	slices.Sort(values)
	return slices.Compact(values)
}
