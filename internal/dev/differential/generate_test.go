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

// A generator makes one random case.
type generator struct {
	*rand.Rand
	handlers []object // so far, to repeat
	groups   map[string][]any
	written  int // files that calls have created
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// generateCase returns the same case for the same seed and number.
func generateCase(seed, number uint64, layers func(*generator, *recording.Case) object, calls func(*generator) []recording.Call) (*recording.Case, error) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, number)), groups: map[string][]any{}}
	c := &recording.Case{About: fmt.Sprintf("World %d of seed %d.", number, seed), Files: map[string]json.RawMessage{}}
	c.Flags = []string{"--tools", "Bash,Read,Edit,Write,Grep,Glob,Agent"}

	files := layers(g, c)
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
	for len(c.Calls) < callsPerStart {
		c.Calls = append(c.Calls, calls(g)...)
	}
	return c, nil
}

// layers generates the files that hold hooks, and how Claude Code is started among them.
func (g *generator) layers(c *recording.Case) object {
	files := object{}
	if !g.oneIn(3) {
		c.Setup = []string{"git init -q project"}
	}
	if g.oneIn(8) {
		c.Cwd = "project/src"
		files["project/src/.claude/settings.json"] = g.settings()
	}
	for _, name := range []string{"home/.claude/settings.json", "project/.claude/settings.json", "project/.claude/settings.local.json"} {
		if !g.oneIn(6) {
			files[name] = g.maybeBroken(g.settings())
		}
	}
	for _, name := range []string{"managed/managed-settings.json", "managed/managed-settings.d/10-team.json"} {
		if g.oneIn(4) {
			files[name] = g.managedSettings()
		}
	}
	if g.oneIn(4) {
		files["flag.json"] = g.settings()
		c.Flags = append(c.Flags, "--settings", "$WORLD/flag.json")
	}
	for _, root := range []string{"inline", "home/.claude/skills/personal"} {
		if g.oneIn(3) {
			files[root+"/.claude-plugin/plugin.json"] = object{"name": root[strings.LastIndex(root, "/")+1:]}
			files[root+"/hooks/hooks.json"] = g.maybeBroken(object{"hooks": g.hooks()})
			if root == "inline" {
				c.Flags = append(c.Flags, "--plugin-dir", "$WORLD/inline")
			}
		}
	}
	if g.oneIn(10) {
		c.Flags = append(c.Flags, "--setting-sources", pick(g, "user", "project", "project,local", "local,user"))
	}
	return files
}

func (g *generator) settings() object {
	s := object{"hooks": g.hooks()}
	if g.oneIn(7) {
		maps.Copy(s, pick(g,
			object{"disableAllHooks": true},
			object{"disableAllHooks": false},
			object{"allowManagedHooksOnly": true},
			object{"allowedHttpHookUrls": []string{hookURL + "h1*"}},
			object{"allowedHttpHookUrls": []string{"http://127.0.0.1:*"}},
			object{"model": 4},
			object{"effortLevel": "extreme"},
			object{"permissions": object{"deny": []any{"bash(", 1}}},
			object{"PreToolUse": []any{g.group("PreToolUse")}},
			object{"Stop": []any{g.group("Stop")}},
			object{"someFutureKey": 1},
		))
	}
	return s
}

func (g *generator) managedSettings() object {
	// Without one valid key Claude Code refuses to start.
	s := object{"cleanupPeriodDays": 30, "hooks": g.hooks()}
	if g.oneIn(6) {
		maps.Copy(s, pick(g,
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
func (g *generator) maybeBroken(file object) any {
	data, err := json.Marshal(file)
	if err != nil || !g.oneIn(12) {
		return file
	}
	text := string(data)
	return pick(g, "\ufeff"+text, "// hooks\n"+text, text[:len(text)-1]+",}", text[:len(text)-1]+`,"hooks":{}}`, `{"hooks":{},`+text[1:])
}

func (g *generator) hooks() object {
	hooks := object{}
	add := func(event string, groups int) {
		list := []any{}
		for range groups {
			list = append(list, g.group(event))
		}
		hooks[event] = list
	}
	add("PreToolUse", 4+g.IntN(6))
	for _, event := range []string{"PostToolUse", "PostToolUseFailure", "SessionStart", "UserPromptSubmit", "Stop"} {
		add(event, g.IntN(3))
	}
	if g.oneIn(12) {
		add(pick(g, "preToolUse", "PreTool", "SomeFutureEvent"), 1)
	}
	return hooks
}

func (g *generator) group(event string) any {
	if earlier := g.groups[event]; len(earlier) > 0 && g.oneIn(8) {
		return pick(g, earlier...)
	}
	handlers := []any{}
	for range 1 + g.IntN(3) {
		handlers = append(handlers, g.handler(event))
	}
	group := object{"hooks": handlers}
	if g.oneIn(2) {
		group["matcher"] = g.matcher(event)
	}
	if g.faulty(event) {
		return pick[any](g, handlers[0], object{"matcher": []string{"Bash"}, "hooks": handlers}, object{"hooks": handlers[0]}, "Bash")
	}
	g.groups[event] = append(g.groups[event], group)
	return group
}

// faulty is rare under PreToolUse, where one fault costs the whole file.
func (g *generator) faulty(event string) bool {
	if event == "PreToolUse" {
		return g.oneIn(300)
	}
	return g.oneIn(15)
}

const hookURL = "http://127.0.0.1:8787/hook/"

// handler returns a handler whose text ends with the name under which it fires.
func (g *generator) handler(event string) any {
	name := fmt.Sprintf("h%d", len(g.handlers))
	h := object{"type": "command", "command": "mark " + name}
	switch {
	case len(g.handlers) > 0 && g.oneIn(6):
		h = maps.Clone(pick(g, g.handlers[max(0, len(g.handlers)-12):]...))
	case g.oneIn(4):
		h = object{"type": "http", "url": hookURL + name}
	case g.oneIn(6):
		h = object{"type": "command", "command": "mark", "args": []string{name}}
	}
	if strings.Contains(event, "Tool") && !g.oneIn(4) && h["if"] == nil || g.oneIn(10) {
		h["if"] = g.ifRule()
	}
	if g.oneIn(6) {
		maps.Copy(h, pick(g, object{"timeout": 300}, object{"shell": "bash"}, object{"enabled": false}, object{"matcher": "Read"}, object{"once": true}))
	}
	g.handlers = append(g.handlers, h)
	if g.faulty(event) {
		h = maps.Clone(h)
		maps.Copy(h, pick(g, object{"timeout": "30"}, object{"timeout": 0}, object{"type": "shell"}, object{"if": []string{"Bash"}}, object{"once": "yes"}))
	}
	return h
}
