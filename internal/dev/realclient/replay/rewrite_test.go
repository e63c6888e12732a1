//go:build realclient

package main

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRecordingAgainKeepsEveryFileAsItIs(t *testing.T) {
	paths := allRecordings()
	if len(paths) == 0 {
		t.Fatal("no recordings")
	}
	for _, path := range paths {
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var c struct{ Observed json.RawMessage }
		if err := json.Unmarshal(want, &c); err != nil {
			t.Fatal(err)
		}
		got, err := withObserved(want, c.Observed)
		if err != nil {
			t.Fatal(err)
		}
		if string(got) != string(want) {
			t.Errorf("%s (-want +got):\n%s", path, cmp.Diff(string(want), string(got)))
		}
	}
}
