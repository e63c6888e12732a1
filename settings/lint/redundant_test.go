package lint

import (
	"slices"
	"testing"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// With a cycle in the table, two findings could hide each other and leave none.
func TestRedundancyTableNamesRulesAndHasNoCycle(t *testing.T) {
	var visit func(path []string, name string)
	visit = func(path []string, name string) {
		if LookupRule(name) == nil || slices.Contains(path, name) {
			t.Errorf("%v leads to %q, which is unknown or closes a cycle", path, name)
			return
		}
		for _, hidden := range makesRedundant[name] {
			visit(append(path, name), hidden)
		}
	}
	for cause := range makesRedundant {
		visit(nil, cause)
	}
}

func TestDropRedundant(t *testing.T) {
	text := textfile.Decode("a.json", []byte("{}"))
	p := &check.Pass{}
	cause, effect := LookupRule("handler-field"), LookupRule("misspelt-key")
	p.About("handler", func() {
		p.About("step 1", func() {
			p.Report(effect, text.At(1), "hidden, though reported first")
			p.Report(cause, text.At(0), "kept")
			p.About("word", func() { p.Report(effect, text.At(1), "hidden in a narrower subject") })
		})
		p.About("step 2", func() {
			p.Report(cause, text.At(0), "kept").As(Note)
			p.Report(effect, text.At(0), "kept")
		})
		p.Report(effect, text.At(0), "kept")
	})
	p.Report(cause, text.At(2), "kept")
	p.Report(effect, text.At(2), "hidden by its position")
	p.Report(LookupRule("credential"), text.At(2), "kept")

	var got []string
	for _, f := range dropRedundant(p.Findings) {
		got = append(got, f.Message)
	}
	if want := slices.Repeat([]string{"kept"}, 6); !slices.Equal(got, want) {
		t.Errorf("left: %q", got)
	}
}
