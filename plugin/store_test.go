package plugin

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

func TestLaunch(t *testing.T) {
	project := ProjectStore(filepath.FromSlash("/p"))
	user := UserStore(filepath.FromSlash("/home/me/.claude"))
	local := LocalStore(filepath.FromSlash("/p"))
	const run = `"$CLAUDE_PROJECT_DIR"/.claude/hookpkg/g/run`
	plain, edited := Launch{Bundle: "g", Inner: "a b", Plain: true}, Launch{Bundle: "g"}
	for _, c := range []struct {
		store   Store
		command string
		want    Launch
	}{
		{project, run + ` 'a b'`, plain},
		{project, ` "${CLAUDE_PROJECT_DIR}/.claude/hookpkg/g/run" "a b" `, plain},
		{project, `./.claude/hookpkg/g/run a\ b`, plain},
		{user, `~/.claude/hookpkg/g/run 'a b'`, plain},
		{local, `'/moved from/.claude/hookpkg.local/g/run' 'a b'`, plain},

		{project, run + ` 'a b' || true`, edited},
		{project, run + ` 'a b' 2>/dev/null`, edited},
		{project, `A=b ` + run + ` 'a b'`, edited},
		{project, run + ` "$A"`, edited},
		{project, run, edited},
		{project, `timeout 5 ` + run + ` 'a b'`, edited},
		{project, `cd /tmp && env A=b nice sh ` + run + ` true`, edited},
		{project, `[ -n "$CI" ] || ` + run + ` 'a b'`, edited},
		{project, `my-wrapper --quiet ` + run + ` 'a b'`, edited},

		{project, `echo ` + run, Launch{}},
		{project, `cp ` + run + ` /tmp/copy`, Launch{}},
		{project, run + `ner 'a b'`, Launch{}},
		{project, `"$OTHER"/.claude/hookpkg/g/run 'a b'`, Launch{}},
		{project, `"$CLAUDE_PROJECT_DIR"/.claude/hookpkg/../run 'a b'`, Launch{}},
		{project, user.Command("g", "a b"), Launch{}},
		{project, local.Command("g", "a b"), Launch{}},
		{local, run + ` 'a b'`, Launch{}},
	} {
		if got, ok := c.store.Launch(c.command); got != c.want || ok != (c.want.Bundle != "") {
			t.Errorf("%s in %s: got %+v, want %+v", c.command, c.store.Dir, got, c.want)
		}
	}
}

// Whatever a bundle's command is, its handler must be recognised again.
func FuzzLaunch(f *testing.F) {
	for _, seed := range []string{"", "if", "it's # $(x) `y`", "a\nb\\\n", "a\r\nb", "é\t"} {
		f.Add(seed)
	}
	stores := []Store{ProjectStore("/my project"), LocalStore("/it's mine"), UserStore("/config")}
	f.Fuzz(func(t *testing.T, inner string) {
		if strings.Contains(inner, "\x00") || !utf8.ValidString(inner) {
			return // neither is installed
		}
		for _, store := range stores {
			if got, _ := store.Launch(store.Command("g", inner)); got != (Launch{Bundle: "g", Inner: inner, Plain: true}) {
				t.Errorf("%q came back as %+v", inner, got)
			}
		}
	})
}

// A lock that is accepted names nothing outside its folder, and can be written again.
func FuzzParseLock(f *testing.F) {
	f.Add(`{"lockVersion": 1, "name": "g", "files": {"a/b": "x"}, "links": {"c": "../d"}, "options": {"a b": "'"},
		"handlers": [{"event": "Stop", "handler": {"type": "prompt", "timeout": 1e999}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		lock, err := ParseLock(textfile.Decode("lock.json", []byte(text)), "g")
		if err != nil {
			return
		}
		for name := range lock.Files {
			if !filepath.IsLocal(name) {
				t.Errorf("%q is accepted", name)
			}
		}
		for _, h := range lock.Handlers {
			ProjectStore("/p").Identity(h.Parse())
		}
		if _, err := ParseLock(textfile.Decode("lock.json", jsondoc.Format(lock)), "g"); err != nil {
			t.Errorf("written again: %v", err)
		}
	})
}
