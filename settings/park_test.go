package settings

import (
	"errors"
	"maps"
	"testing"
)

func TestEqualHandlersKeepTheirIDsWhileParked(t *testing.T) {
	const group = `{"hooks":[{"type":"command","command":"a"}]}`
	e, root := localEditor(t, map[string]string{".claude/settings.local.json": `{"hooks":{"Stop":[` + group + `,` + group + `]}}`})
	load := func() (*Config, map[string]Status) {
		c, err := Load(Paths{Start: root}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		statuses := map[string]Status{}
		for _, h := range c.Hooks {
			statuses[h.ID] = h.Status
		}
		return c, statuses
	}
	c, want := load()
	if _, err := e.SetParked(t.Context(), c, c.Hooks[:1], true); err != nil {
		t.Fatal(err)
	}
	want[c.Hooks[0].ID] = Parked
	if _, got := load(); len(got) != 2 || !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAHandlerOutsideAGroupCannotBeParked(t *testing.T) {
	e, root := localEditor(t, map[string]string{".claude/settings.local.json": `{"hooks":{"Stop":[{"type":"command","command":"a"}]}}`})
	c, err := Load(Paths{Start: root}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := e.SetParked(t.Context(), c, c.Hooks, true); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
}
