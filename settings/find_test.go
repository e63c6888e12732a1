package settings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

func TestFindHooks(t *testing.T) {
	hook := func(id string, source settings.Source, bundle string) *settings.Hook {
		h := &settings.Hook{Handler: &schema.Handler{}, ID: id, Source: source}
		if bundle != "" {
			h.Bundle = &settings.Bundle{Name: bundle}
		}
		return h
	}
	hooks := []*settings.Hook{
		hook("ab1", settings.Project, ""), hook("ab2", settings.Project, "guard"), hook("cd1", settings.Project, "guard"),
		hook("ef1", settings.Project, "twice"), hook("ef2", settings.User, "twice"), hook("ff1", settings.User, "cd"),
	}
	tests := []struct{ name, ids, err string }{
		{"ab1", "ab1", ""},
		{"c", "cd1", ""},
		{"guard", "ab2 cd1", ""},
		{"cd", "ff1", ""},
		{"ab", "", "matches 2 hooks"},
		{"twice", "", "both the project and the user scope"},
		{"gaurd", "", "did you mean"},
		{"", "", "no hook or bundle"},
	}
	for _, test := range tests {
		found, err := settings.FindHooks(hooks, test.name)
		var ids []string
		for _, h := range found {
			ids = append(ids, h.ID)
		}
		if strings.Join(ids, " ") != test.ids || !strings.Contains(fmt.Sprint(err), test.err) {
			t.Errorf("%q: got %q, %v; want %q, %s", test.name, ids, err, test.ids, test.err)
		}
	}
}
