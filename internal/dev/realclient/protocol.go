package realclient

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

type object = map[string]any

// A connection speaks Claude Code's stream-json protocol. After the first
// failure its methods do nothing, and close reports that failure.
type connection struct {
	cmd        *exec.Cmd
	stdin      io.WriteCloser
	stdout     *json.Decoder
	permission string

	messages []json.RawMessage
	results  []Result
	err      error
}

// A message is the part of Claude Code's output that the driver acts on.
type message struct {
	Type      string `json:"type"`
	RequestID string `json:"request_id"`
	Request   struct {
		Input json.RawMessage `json:"input"`
	} `json:"request"`
	Response struct {
		Response json.RawMessage `json:"response"`
		Error    string          `json:"error"`
	} `json:"response"`
	Message json.RawMessage `json:"message"`
}

func connect(scenario recording.Scenario) (*connection, error) {
	cmd := exec.Command("claude", append([]string{
		"-p", "--output-format", "stream-json", "--input-format", "stream-json",
		"--verbose", "--include-hook-events", "--permission-prompt-tool", "stdio",
	}, scenario.Flags...)...)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	answer := "allow"
	if scenario.Permissions {
		answer = "deny"
	}
	c := &connection{cmd: cmd, stdin: stdin, stdout: json.NewDecoder(stdout), permission: cmp.Or(scenario.Permission, answer)}
	return c, cmd.Start()
}

// ask sends a control request and decodes its answer.
func (c *connection) ask(subtype string, answer any) {
	c.send(object{"type": "control_request", "request_id": subtype, "request": object{"subtype": subtype}})
	reply := c.until("control_response").Response
	if c.err != nil {
		return
	}
	if reply.Error != "" {
		c.err = fmt.Errorf("request %s was refused: %s", subtype, reply.Error)
	} else if err := json.Unmarshal(reply.Response, answer); err != nil {
		c.err = fmt.Errorf("decoding the answer to %s: %w", subtype, err)
	}
}

// prompt types a prompt and waits for the end of its turn.
func (c *connection) prompt(text string) {
	c.send(object{"type": "user", "session_id": "", "message": object{"role": "user", "content": text}})
	c.until("result")
}

// close ends the session. Claude Code's exit code is not a failure: it is 1 after
// some outcomes that a scenario is there to show.
func (c *connection) close() error {
	if c.err != nil {
		return c.err
	}
	if err := c.stdin.Close(); err != nil {
		return err
	}
	for {
		if _, err := c.receive(); errors.Is(err, io.EOF) {
			_ = c.cmd.Wait()
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (c *connection) send(v object) {
	if c.err == nil {
		c.err = json.NewEncoder(c.stdin).Encode(v)
	}
}

// until reads up to a message of one type, and answers permission prompts on the way.
func (c *connection) until(kind string) message {
	for c.err == nil {
		m, err := c.receive()
		switch {
		case err != nil:
			c.err = fmt.Errorf("waiting for Claude Code's %s: %w", kind, err)
		case m.Type == kind:
			return m
		case m.Type == "control_request" && c.permission != "wait":
			c.decide(m)
		}
	}
	return message{}
}

func (c *connection) decide(prompt message) {
	answer := object{"behavior": "deny", "message": "the user said no"}
	if c.permission == "allow" {
		answer = object{"behavior": "allow", "updatedInput": prompt.Request.Input}
	}
	c.send(object{"type": "control_response", "response": object{"subtype": "success", "request_id": prompt.RequestID, "response": answer}})
}

func (c *connection) receive() (m message, err error) {
	var raw json.RawMessage
	if err := c.stdout.Decode(&raw); err != nil {
		return m, err
	}
	c.messages = append(c.messages, raw)
	if err := json.Unmarshal(raw, &m); err != nil {
		return m, err
	}
	if m.Type == "user" {
		c.results = append(c.results, toolResults(m.Message)...)
	}
	return m, nil
}

func toolResults(userMessage json.RawMessage) []Result {
	var body struct {
		Content []struct {
			ID      string          `json:"tool_use_id"`
			Error   bool            `json:"is_error"`
			Content json.RawMessage `json:"content"`
		} `json:"content"`
	}
	if json.Unmarshal(userMessage, &body) != nil {
		return nil // plain text
	}
	var results []Result
	for _, block := range body.Content {
		if n, ok := callNumber(block.ID); ok {
			result := Result{Call: n, Error: block.Error}
			if json.Unmarshal(block.Content, &result.Content) != nil {
				result.Content = string(block.Content) // a list of blocks
			}
			results = append(results, result)
		}
	}
	return results
}

type hooksListing struct {
	Hooks []struct {
		recording.Listed
		CommandText string `json:"commandText"`
	} `json:"hooks"`
	Errors []settingsError `json:"errors"`
}

func (l hooksListing) listed() []recording.Listed {
	listed := []recording.Listed{}
	for _, hook := range l.Hooks {
		hook.Text = hook.CommandText
		listed = append(listed, hook.Listed)
	}
	return listed
}

type settingsReport struct {
	Effective json.RawMessage `json:"effective"`
	Errors    []settingsError `json:"errors"`
}

type settingsError struct {
	File string `json:"file"`
	Path string `json:"path"`
}

// describe names each place with an error once, as "FILE KEY.PATH".
func describe(errs []settingsError) []string {
	var places []string
	for _, e := range errs {
		places = append(places, strings.TrimSpace(e.File+" "+e.Path))
	}
	return sortedSet(places)
}

type contextUsage struct {
	MemoryFiles []struct {
		Path string `json:"path"`
	} `json:"memoryFiles"`
}

func (u contextUsage) paths() []string {
	paths := []string{}
	for _, file := range u.MemoryFiles {
		paths = append(paths, file.Path)
	}
	return paths
}
