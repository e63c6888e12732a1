package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// edited runs edits on a fresh draft, as one command does.
func edited(t *testing.T, before Saved, edit func(*Draft) error) Saved {
	t.Helper()
	d, err := NewDraft("settings.json", before.Settings)
	if err == nil {
		err = errors.Join(d.Unpark(ParkedFile, before.Parked), edit(d))
	}
	if err != nil {
		t.Fatalf("%v\nin %q", err, before.Settings)
	}
	after, err := d.Result()
	if err != nil {
		t.Fatalf("%v\nfrom %q", err, before.Settings)
	}
	return after
}

func wantSaved(t *testing.T, got, want Saved) {
	t.Helper()
	if !(Change{Before: got, After: want}).Empty() {
		t.Fatalf("\n got %q\nwant %q", got, want)
	}
}

func commandGroup(matcher string, commands ...string) jsondoc.Ordered {
	handlers := []any{}
	for _, command := range commands {
		handlers = append(handlers, jsondoc.Ordered{{Key: "type", Value: "command"}, {Key: "command", Value: command}})
	}
	return jsondoc.Ordered{{Key: "matcher", Value: matcher}, {Key: "hooks", Value: handlers}}
}

// randomSettings returns a file that Claude Code loads, in any layout and encoding, or nil.
func randomSettings(r *rand.Rand) []byte {
	if odd := []string{"", " \n", "{}", "{ }\n", "{\r\n}", `{"hooks":null}`, `{"hooks":{"Stop":null}}`}; r.IntN(5) == 0 {
		if i := r.IntN(len(odd) + 1); i < len(odd) {
			return []byte(odd[i])
		}
		return nil
	}
	serial := 0
	names := func(format string) []string {
		texts := []string{}
		for range r.IntN(3) {
			serial++
			texts = append(texts, fmt.Sprintf(format, serial))
		}
		return texts
	}
	some := func(members ...jsondoc.Member) jsondoc.Ordered {
		r.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		return members[:r.IntN(len(members)+1)]
	}
	event := func(name string) jsondoc.Member {
		groups := []any{}
		for range r.IntN(3) {
			groups = append(groups, commandGroup([]string{"", "Bash"}[r.IntN(2)], names("a && é%d")...))
		}
		return jsondoc.Member{Key: name, Value: groups}
	}
	text := jsondoc.Format(some(
		jsondoc.Member{Key: "model", Value: "opus"},
		jsondoc.Member{Key: "env", Value: some(jsondoc.Member{Key: "A", Value: "1"}, jsondoc.Member{Key: "B", Value: "2"})},
		jsondoc.Member{Key: "permissions", Value: some(jsondoc.Member{Key: "allow", Value: names("Bash(x%d)")})},
		jsondoc.Member{Key: "hooks", Value: some(event("Stop"), event("PreToolUse"), event("Stop"))},
		jsondoc.Member{Key: "hooks", Value: some(event("PreToolUse"), event("SessionStart"))},
	))
	return []textfile.Encoding{textfile.UTF8, textfile.UTF8BOM, textfile.UTF16LE}[r.IntN(3)].Encode(relaid(r, text))
}

// relaid gives a file one of the usual layouts, or another one on each line.
func relaid(r *rand.Rand, text []byte) []byte {
	var out bytes.Buffer
	layout := r.IntN(6)
	for line := range strings.Lines(string(text)) {
		choice := layout
		if layout == 5 {
			choice = r.IntN(5)
		}
		out.WriteString([]string{
			line,
			strings.ReplaceAll(line, "  ", "\t"),
			strings.ReplaceAll(line, "\n", "\r\n"),
			strings.TrimSpace(line),
			strings.TrimSpace(line) + " ",
		}[choice])
	}
	return out.Bytes()
}

// handlerTexts lists the handlers that a settings file holds.
func handlerTexts(t *testing.T, raw []byte) []string {
	t.Helper()
	var texts []string
	edited(t, Saved{Settings: raw}, func(d *Draft) error {
		for _, h := range d.Handlers() {
			texts = append(texts, h.Text())
		}
		return nil
	})
	return texts
}

func setParked(text string, parked bool) func(*Draft) error {
	return func(d *Draft) error {
		for _, h := range d.Handlers() {
			if h.Text() == text {
				d.SetParked(h, parked)
				return nil
			}
		}
		return fmt.Errorf("no handler %q", text)
	}
}

func TestAddGroupThenRemoveGivesTheSameBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		first := Saved{Settings: randomSettings(r)}
		var created []Created
		added := edited(t, first, func(d *Draft) (err error) {
			created, err = d.AddGroup("Stop", commandGroup("", "new 1", "new 2"))
			return err
		})
		removed := edited(t, added, func(d *Draft) (err error) {
			for _, h := range d.Handlers() {
				if strings.HasPrefix(h.Command, "new") {
					err = errors.Join(err, d.RemoveHandler(h))
				}
			}
			_, pruneErr := d.Prune(created)
			return errors.Join(err, pruneErr)
		})
		if got, was := len(handlerTexts(t, added.Settings)), len(handlerTexts(t, first.Settings)); got != was+2 {
			t.Fatalf("%q has %d handlers, want %d", added.Settings, got, was+2)
		}
		wantSaved(t, removed, first)
	}
}

func TestDisableThenEnableInAnyOrderGivesTheSameBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		first := Saved{Settings: randomSettings(r)}
		all := handlerTexts(t, first.Settings)
		now, left := first, slices.Clone(all)
		for _, i := range r.Perm(len(all)) {
			now = edited(t, now, setParked(all[i], true))
			left = slices.DeleteFunc(left, func(text string) bool { return text == all[i] })
			if got := handlerTexts(t, now.Settings); !slices.Equal(got, left) {
				t.Fatalf("%q holds %q, want %q", now.Settings, got, left)
			}
		}
		for _, i := range r.Perm(len(all)) {
			now = edited(t, now, setParked(all[i], false))
		}
		wantSaved(t, now, first)
	}
}

func TestEnableAfterTheFileChanged(t *testing.T) {
	const handler = `{"type":"command","command":"b"}`
	first := Saved{Settings: []byte(`{"hooks":{"Stop":[{"matcher":"x","hooks":[{"type":"command","command":"a"},` + handler + `]}]}}`)}
	parked := edited(t, first, setParked("b", true)).Parked
	for now, want := range map[string]string{
		`{"model":"opus"}`: `{"model":"opus","hooks":{"Stop":[{"matcher":"x","hooks":[` + handler + `]}]}}`,
		`{"hooks":{"Stop":[{"hooks":[]},{"hooks":[],"matcher":"x"}]}}`: `{"hooks":{"Stop":[{"hooks":[]},{"hooks":[` + handler + `],"matcher":"x"}]}}`,
	} {
		wantSaved(t, edited(t, Saved{[]byte(now), parked}, setParked("b", false)), Saved{Settings: []byte(want)})
	}
}

func TestEnableWritesOnlyTheListedHandler(t *testing.T) {
	parked := formatParked([]parkedEntry{{
		Event: "Stop", Group: json.RawMessage(`{"hooks":[{"type":"command","command":"a"}]}`), Cut: cutHooks,
		Cutting: jsondoc.Cutting{Text: `"apiKeyHelper":"other",`},
	}})
	got := edited(t, Saved{[]byte(`{"model":"opus"}`), parked}, setParked("a", false))
	wantSaved(t, got, Saved{Settings: []byte(`{"model":"opus","hooks":{"Stop":[{"hooks":[{"type":"command","command":"a"}]}]}}`)})
}

func TestAReplacedHandlerStaysParked(t *testing.T) {
	now := edited(t, Saved{}, func(d *Draft) error {
		_, err := d.AddGroup("Stop", commandGroup("", "old", "other"))
		return errors.Join(err, setParked("old", true)(d))
	})
	now = edited(t, now, func(d *Draft) error {
		return d.ReplaceHandler(d.Handlers()[0], json.RawMessage(`{"type":"command","command":"new"}`))
	})
	if got := handlerTexts(t, now.Settings); !slices.Equal(got, []string{"other"}) {
		t.Errorf("after the update the file holds %q", got)
	}
	now = edited(t, now, setParked("new", false))
	if got := handlerTexts(t, now.Settings); !slices.Equal(got, []string{"new", "other"}) {
		t.Errorf("after enabling the file holds %q", got)
	}
}

func TestParseKey(t *testing.T) {
	for text, want := range map[string]Key{
		"model":                {"model"},
		`env."a.b"`:            {"env", "a.b"},
		`"a \"b\"".c@d.""`:     {`a "b"`, "c@d", ""},
		"enabledPlugins.한@mkt": {"enabledPlugins", "한@mkt"},
		"":                     nil, "a.": nil, "a..b": nil, `a."b`: nil, `"a"b`: nil,
	} {
		got, err := ParseKey(text)
		if !slices.Equal(got, want) || (err == nil) != (want != nil) || want != nil && got.String() != text {
			t.Errorf("ParseKey(%q) = %q, %v; want %q", text, []string(got), err, []string(want))
		}
	}
}
