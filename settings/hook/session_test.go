package hook_test

import (
	"path/filepath"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// load loads a scratch project with one group on an event, given as the JSON of its members.
func load(t testing.TB, event, group string) (*settings.Config, *hook.Session) {
	t.Helper()
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{
		"project/.claude/settings.json": `{"hooks": {"` + event + `": [{` + group + `}]}}`,
	})
	home := filepath.Join(root, "home")
	config, err := settings.Load(settings.Paths{
		Start: filepath.Join(root, "project"), Home: home, Config: filepath.Join(home, ".claude"),
	}, settings.Options{})
	if err != nil || len(config.Faults()) > 0 {
		t.Fatal(err, config.Faults())
	}
	session := hook.NewSession(config, append(testenv.Environ(root), "TOKEN=t0", "OTHER=o0"))
	t.Cleanup(func() {
		session.EndChildren()
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	})
	return config, session
}

func occur(t testing.TB, session *hook.Session, spec hook.Spec) *hook.Occurrence {
	t.Helper()
	o, err := session.Occur(spec)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// run runs one handler, given as JSON, on an event.
func run(t *testing.T, event, handler string, replies hook.Replies, set ...hook.Field) (*hook.Outcome, *hook.Result) {
	t.Helper()
	_, session := load(t, event, `"hooks": [`+handler+`]`)
	out, err := session.Run(t.Context(), occur(t, session, hook.Spec{Event: event, Set: set}), replies)
	if err != nil {
		t.Fatal(err)
	}
	return out, out.Results[0]
}
