package match

import (
	"strings"
	"testing"
)

func FuzzAlternativesKeepTheirOffsets(f *testing.F) {
	for _, seed := range []string{"^(edit|Write)$", "mcp__a, b", `Bash(a|b)\`, "((?:a*)|[|)]$", "(?:)", "^$|^"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, matcher string) {
		for _, term := range alternatives(matcher) {
			if !strings.HasPrefix(matcher[term.Offset:], term.Text) {
				t.Errorf("%+v is not at its offset", term)
			}
		}
	})
}
