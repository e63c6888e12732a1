package plugin

import (
	"testing"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

func TestOptionDefault(t *testing.T) {
	tests := []struct {
		option, want string
		has          bool
	}{
		{`{}`, "", false},
		{`{"default": null}`, "", false},
		{`{"default": ""}`, "", true},
		{`{"default": 10000000}`, "10000000", true},
		{`{"default": ["a", false]}`, "a,false", true},
	}
	for _, tt := range tests {
		option, err := jsondoc.ParseStrict(textfile.Decode("plugin.json", []byte(tt.option)))
		if err != nil {
			t.Fatal(err)
		}
		if got, has := OptionDefault(option); got != tt.want || has != tt.has {
			t.Errorf("%s: got %q, %v; want %q, %v", tt.option, got, has, tt.want, tt.has)
		}
	}
}
