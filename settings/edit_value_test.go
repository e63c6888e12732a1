package settings

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// tryEdit runs "VERB KEY VALUE" on a text, and returns the result on one line.
func tryEdit(t *testing.T, text, command string) (string, error) {
	t.Helper()
	words := append(strings.SplitN(command, " ", 3), "")
	key, err := ParseKey(words[1])
	if err != nil {
		t.Fatal(err)
	}
	d, err := NewDraft("s.json", []byte(text))
	if err != nil {
		return "", err
	}
	switch words[0] {
	case "set":
		_, err = d.Set(key, words[2])
	case "add":
		_, err = d.Add(key, words[2])
	case "unset":
		err = d.Unset(key)
	case "drop":
		err = d.Drop(key, words[2])
	}
	if err != nil {
		return "", err
	}
	saved, err := d.Result()
	return strings.Join(strings.Fields(string(saved.Settings)), ""), err
}

func TestEditValues(t *testing.T) {
	for _, tt := range [][3]string{
		{`{}`, "set cleanupPeriodDays 30", `{"cleanupPeriodDays":30}`},
		{`{}`, "set env.PORT 80", `{"env":{"PORT":"80"}}`},
		{`{}`, `set env."a.b" "x"`, `{"env":{"a.b":"\"x\""}}`},
		{`{}`, "set model true", `{"model":"true"}`},
		{`{}`, "set enabledPlugins.a@b false", `{"enabledPlugins":{"a@b":false}}`},
		{`{}`, "set novel.count 3", `{"novel":{"count":3}}`},
		{`{}`, `set novel "3"`, `{"novel":"3"}`},
		{`{}`, "set novel a<b", `{"novel":"a<b"}`},
		{`{}`, `set statusLine {"type":"command","command":"x"}`, `{"statusLine":{"type":"command","command":"x"}}`},
		{`{"cleanupPeriodDays":"9"}`, "set cleanupPeriodDays 9", `{"cleanupPeriodDays":9}`},
		{`{}`, "add companyAnnouncements 2026", `{"companyAnnouncements":["2026"]}`},
		{`{"availableModels":["a"]}`, "add availableModels a", `{"availableModels":["a"]}`},
		{`{"availableModels":["a","b","a"]}`, "drop availableModels a", `{"availableModels":["b"]}`},
		{`{"model":"a","x":1,"model":"b"}`, "unset model", `{"x":1}`},
		{`{"model":1,"verbose":1}`, "unset model", `{"verbose":1}`},
	} {
		if got, err := tryEdit(t, tt[0], tt[1]); got != tt[2] || err != nil {
			t.Errorf("%s on %s gives %s, %v; want %s", tt[1], tt[0], got, err, tt[2])
		}
	}
}

func TestRefusedEdits(t *testing.T) {
	for _, tt := range [][3]string{
		{`{"a":1,}`, "set model x", "s.json:1:7: JSON allows no trailing comma"},
		{`[]`, "set model x", "must be an object"},
		{`{"verbose":1}`, "set model x", "ignores this whole file: s.json:1:12"},
		{"\xfe\xff\x00{\x00}", "set model x", "big-endian"},
		{`{}`, "set cleanupPeriodDays 0", "cleanupPeriodDays"},
		{`{}`, "set verbose yes", "verbose"},
		{`{}`, "set effortLevel hihg", `"high"`},
		{`{}`, "set statusLine.command x", "set all of statusLine at once"},
		{`{"statusLine":{"type":"command","command":"x"}}`, "unset statusLine.type", "would ignore all of s.json"},
		{`{}`, "set statusLine {type}", "the value:1:2"},
		{`{}`, "set permissions.allow Read", "use 'config add'"},
		{`{}`, "set model \xff", "UTF-8"},
		{`{}`, "set PreToolUse x", "PreToolUse"},
		{`{"model":"a"}`, "set model.b c", "model is a string, not an object"},
		{`{}`, "add permissions.deny bash(rm)", `"Bash(rm)"`},
		{`{}`, "add model x", "not a list"},
		{`{}`, "unset model", "not set"},
		{`{"availableModels":["opus"]}`, "drop availableModels opsu", `did you mean "opus"`},
	} {
		if _, err := tryEdit(t, tt[0], tt[1]); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), tt[2]) {
			t.Errorf("%s on %q: got %v, want a refusal with %q", tt[1], tt[0], err, tt[2])
		}
	}
}

// valueWithout returns a file's settings, less the value at key and what is empty above it.
func valueWithout(t *testing.T, raw []byte, key Key) any {
	t.Helper()
	doc, err := jsondoc.Parse(textfile.Decode("", raw))
	if err != nil {
		t.Fatal(err)
	}
	var without func(value any, key Key) any
	without = func(value any, key Key) any {
		members, _ := value.(map[string]any)
		if len(key) > 0 && without(members[key[0]], key[1:]) == nil {
			delete(members, key[0])
		}
		if len(key) == 0 || len(members) == 0 {
			return nil
		}
		return members
	}
	return without(doc.Root.Value(), key)
}

func TestAnEditAndItsOppositeGiveTheSameBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	keys := []Key{{"language"}, {"env", "a.b"}, {"x", "y", "z"}, {"permissions", "allow"}, {"permissions", "deny"}}
	for range 1000 {
		first, key := Saved{Settings: randomSettings(r)}, keys[r.IntN(len(keys))]
		do, undo := (*Draft).Set, func(d *Draft, key Key, _ string) error { return d.Unset(key) }
		if key[0] == "permissions" {
			do, undo = (*Draft).Add, (*Draft).Drop
		}
		const value = `Bash(echo "é" && ls)`
		var created []Created
		second := edited(t, first, func(d *Draft) (err error) {
			created, err = do(d, key, value)
			return err
		})
		if diff := cmp.Diff(valueWithout(t, first.Settings, key), valueWithout(t, second.Settings, key)); diff != "" {
			t.Fatalf("writing %s touched something else:\n%s", key, diff)
		}
		wantSaved(t, edited(t, second, func(d *Draft) error {
			err := undo(d, key, value)
			_, pruneErr := d.Prune(created)
			return errors.Join(err, pruneErr)
		}), first)
	}
}
