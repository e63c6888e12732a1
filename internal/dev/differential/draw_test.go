//go:build realclient

package differential

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

type object = map[string]any

// A draw makes one random case.
type draw struct {
	*rand.Rand
	handlers []object // so far, to repeat
	groups   map[string][]any
	written  int // files that calls have created
}

func pick[T any](d *draw, from ...T) T { return from[d.IntN(len(from))] }

func (d *draw) oneIn(n int) bool { return d.IntN(n) == 0 }

// drawCase returns the same case for the same seed and number.
func drawCase(seed, number uint64, calls int) (*recording.Case, error) {
	d := &draw{Rand: rand.New(rand.NewPCG(seed, number)), groups: map[string][]any{}}
	c := &recording.Case{About: fmt.Sprintf("World %d of seed %d.", number, seed), Files: map[string]json.RawMessage{}}
	c.Flags = []string{"--tools", "Bash,Read,Edit,Write,Grep,Glob,Agent"}

	files := d.layers(c)
	for _, name := range existingFiles {
		files[name] = "END\n"
	}
	for name, content := range files {
		data, err := json.Marshal(content)
		if err != nil {
			return nil, err
		}
		c.Files[name] = data
	}
	for len(c.Calls) < calls {
		c.Calls = append(c.Calls, d.calls()...)
	}
	return c, nil
}

// layers draws the files that hold hooks, and how the client is started among them.
func (d *draw) layers(c *recording.Case) object {
	files := object{}
	if !d.oneIn(3) {
		c.Setup = []string{"git init -q project"}
	}
	if d.oneIn(8) {
		c.Cwd = "project/src"
		files["project/src/.claude/settings.json"] = d.settings()
	}
	for _, name := range []string{"home/.claude/settings.json", "project/.claude/settings.json", "project/.claude/settings.local.json"} {
		if !d.oneIn(6) {
			files[name] = d.maybeBroken(d.settings())
		}
	}
	for _, name := range []string{"managed/managed-settings.json", "managed/managed-settings.d/10-team.json"} {
		if d.oneIn(4) {
			files[name] = d.managedSettings()
		}
	}
	if d.oneIn(4) {
		files["flag.json"] = d.settings()
		c.Flags = append(c.Flags, "--settings", "$WORLD/flag.json")
	}
	for _, root := range []string{"inline", "home/.claude/skills/personal"} {
		if d.oneIn(3) {
			files[root+"/.claude-plugin/plugin.json"] = object{"name": root[strings.LastIndex(root, "/")+1:]}
			files[root+"/hooks/hooks.json"] = d.maybeBroken(object{"hooks": d.hooks()})
			if root == "inline" {
				c.Flags = append(c.Flags, "--plugin-dir", "$WORLD/inline")
			}
		}
	}
	if d.oneIn(10) {
		c.Flags = append(c.Flags, "--setting-sources", pick(d, "user", "project", "project,local", "local,user"))
	}
	return files
}

func (d *draw) settings() object {
	s := object{"hooks": d.hooks()}
	if d.oneIn(7) {
		maps.Copy(s, pick(d,
			object{"disableAllHooks": true},
			object{"disableAllHooks": false},
			object{"allowManagedHooksOnly": true},
			object{"allowedHttpHookUrls": []string{hookURL + "h1*"}},
			object{"allowedHttpHookUrls": []string{"http://127.0.0.1:*"}},
			object{"model": 4},
			object{"effortLevel": "extreme"},
			object{"permissions": object{"deny": []any{"bash(", 1}}},
			object{"PreToolUse": []any{d.group("PreToolUse")}},
			object{"Stop": []any{d.group("Stop")}},
			object{"someFutureKey": 1},
		))
	}
	return s
}

func (d *draw) managedSettings() object {
	// Without one sound key the client refuses to start.
	s := object{"cleanupPeriodDays": 30, "hooks": d.hooks()}
	if d.oneIn(6) {
		maps.Copy(s, pick(d,
			object{"disableAllHooks": true},
			object{"disableAllHooks": false},
			object{"allowManagedHooksOnly": true},
			object{"strictPluginOnlyCustomization": []string{"hooks"}},
			object{"allowedHttpHookUrls": []string{}},
			object{"model": 4},
		))
	}
	return s
}

// maybeBroken sometimes returns a file as text with a fault, or an oddity, of syntax.
func (d *draw) maybeBroken(file object) any {
	data, err := json.Marshal(file)
	if err != nil || !d.oneIn(12) {
		return file
	}
	text := string(data)
	return pick(d, "\ufeff"+text, "// hooks\n"+text, text[:len(text)-1]+",}", text[:len(text)-1]+`,"hooks":{}}`, `{"hooks":{},`+text[1:])
}

func (d *draw) hooks() object {
	hooks := object{}
	add := func(event string, groups int) {
		list := []any{}
		for range groups {
			list = append(list, d.group(event))
		}
		hooks[event] = list
	}
	add("PreToolUse", 4+d.IntN(6))
	for _, event := range []string{"PostToolUse", "PostToolUseFailure", "SessionStart", "UserPromptSubmit", "Stop"} {
		add(event, d.IntN(3))
	}
	if d.oneIn(12) {
		add(pick(d, "preToolUse", "PreTool", "SomeFutureEvent"), 1)
	}
	return hooks
}

func (d *draw) group(event string) any {
	if earlier := d.groups[event]; len(earlier) > 0 && d.oneIn(8) {
		return pick(d, earlier...)
	}
	handlers := []any{}
	for range 1 + d.IntN(3) {
		handlers = append(handlers, d.handler(event))
	}
	group := object{"hooks": handlers}
	if d.oneIn(2) {
		group["matcher"] = d.matcher(event)
	}
	if d.faulty(event) {
		return pick[any](d, handlers[0], object{"matcher": []string{"Bash"}, "hooks": handlers}, object{"hooks": handlers[0]}, "Bash")
	}
	d.groups[event] = append(d.groups[event], group)
	return group
}

// faulty is rare under PreToolUse, where one fault costs the whole file.
func (d *draw) faulty(event string) bool {
	if event == "PreToolUse" {
		return d.oneIn(300)
	}
	return d.oneIn(15)
}

const hookURL = "http://127.0.0.1:8787/hook/"

// handler returns a handler whose text ends with the name under which it fires.
func (d *draw) handler(event string) any {
	name := fmt.Sprintf("h%d", len(d.handlers))
	h := object{"type": "command", "command": "mark " + name}
	switch {
	case len(d.handlers) > 0 && d.oneIn(6):
		h = maps.Clone(pick(d, d.handlers[max(0, len(d.handlers)-12):]...))
	case d.oneIn(4):
		h = object{"type": "http", "url": hookURL + name}
	case d.oneIn(6):
		h = object{"type": "command", "command": "mark", "args": []string{name}}
	}
	if strings.Contains(event, "Tool") && !d.oneIn(4) && h["if"] == nil || d.oneIn(10) {
		h["if"] = d.ifRule()
	}
	if d.oneIn(6) {
		maps.Copy(h, pick(d, object{"timeout": 300}, object{"shell": "bash"}, object{"enabled": false}, object{"matcher": "Read"}, object{"once": true}))
	}
	d.handlers = append(d.handlers, h)
	if d.faulty(event) {
		h = maps.Clone(h)
		maps.Copy(h, pick(d, object{"timeout": "30"}, object{"timeout": 0}, object{"type": "shell"}, object{"if": []string{"Bash"}}, object{"once": "yes"}))
	}
	return h
}
