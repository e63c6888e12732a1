package templates

import (
	"errors"
	"testing"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

func TestAPathThatIsNotUTF8IsNotRegistered(t *testing.T) {
	place := InLayer(settings.Target{Scope: settings.Local, File: "/lat\xe9n/.claude/settings.local.json"})
	plan, err := Hook{Event: schema.LookupEvent("Stop")}.Plan(place)
	if err == nil {
		_, err = plan.Register(nil)
	}
	if !errors.Is(err, settings.ErrRefused) {
		t.Errorf("got %v, want a refusal", err)
	}
}
