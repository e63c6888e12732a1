//go:build realclient

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// rewrite replaces what a case's file says was observed.
func rewrite(path string, seen *realclient.Observation) error {
	// These two fields hide the embedded ones, to keep Claude Code's order of keys.
	observed := struct {
		recording.Observed
		Effective json.RawMessage `json:"effective,omitzero"`
		Memory    []string        `json:"memory,omitzero"`
	}{Observed: seen.Observed, Memory: seen.Memory}
	if seen.Effective != nil {
		observed.Effective = seen.Settings
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if data, err = withObserved(data, observed); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// withObserved returns a case in the recordings' format, with its other keys
// in their order and "observed" last.
func withObserved(data []byte, observed any) ([]byte, error) {
	dec := json.NewDecoder(bytes.NewReader(data))
	if _, err := dec.Token(); err != nil {
		return nil, err
	}
	out := bytes.NewBufferString("{")
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	for dec.More() {
		key, err := dec.Token()
		if err != nil {
			return nil, err
		}
		var value json.RawMessage
		if err := dec.Decode(&value); err != nil {
			return nil, err
		}
		if key == "observed" {
			continue
		}
		if err := enc.Encode(key); err != nil {
			return nil, err
		}
		out.WriteString(":" + string(value) + ",")
	}
	out.WriteString(`"observed":`)
	if err := enc.Encode(observed); err != nil {
		return nil, err
	}
	out.WriteString("}\n")
	return format(out.Bytes())
}

var (
	innermost = regexp.MustCompile(`[\[{]\n(?:[^\n]*[^\[{\n]\n)+? *[\]}]`)
	lineBreak = regexp.MustCompile(`\n *`)
)

// format indents by one space, with each innermost object or list on one line.
func format(data []byte) ([]byte, error) {
	var indented bytes.Buffer
	if err := json.Indent(&indented, data, "", " "); err != nil {
		return nil, err
	}
	return innermost.ReplaceAllFunc(indented.Bytes(), func(value []byte) []byte {
		return lineBreak.ReplaceAll(value, []byte(" "))
	}), nil
}
