package settings

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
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

// Both commands write the file that gains the handler first, so a kill leaves it in both.
func TestAKillBetweenTheTwoWritesMakesNoDuplicate(t *testing.T) {
	const group = `{"hooks":[{"type":"command","command":"a"}]}`
	for copies := 1; copies <= 3; copies++ {
		for _, park := range []bool{false, true} {
			first := `{"hooks":{"Stop":[` + group + strings.Repeat(","+group, copies-1) + `]}}`
			e, root := localEditor(t, map[string]string{".claude/settings.local.json": first})
			load := func() *Config {
				c, err := Load(Paths{Start: root}, Options{})
				if err != nil {
					t.Fatal(err)
				}
				return c
			}
			c := load()
			disabled, err := e.SetParked(t.Context(), c, c.Hooks[:1], true)
			if err := errors.Join(err, os.WriteFile(e.File, []byte(first), 0o666)); err != nil {
				t.Fatal(err)
			}

			c = load()
			if len(c.Hooks) != copies || slices.ContainsFunc(c.Hooks, func(h *Hook) bool { return h.Status != Active }) {
				t.Fatalf("%d copies are listed as %d, or not all as active", copies, len(c.Hooks))
			}
			change, err := e.SetParked(t.Context(), c, c.Hooks[:1], park)
			if err != nil {
				t.Fatal(err)
			}
			if park {
				wantSaved(t, change.After, disabled.After)
			} else {
				wantSaved(t, change.After, disabled.Before)
			}
		}
	}
}
