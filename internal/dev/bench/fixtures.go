//go:build linux && realclient

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

type object = map[string]any

const shellScript = `#!/bin/sh
# Hook %d refuses calls that name the production database.
input=$(cat)
case $input in
*production.db*)
	echo "Leave the production database alone." >&2
	exit 2
	;;
esac
`

const pythonScript = `#!/usr/bin/env python3
"""Hook %d refuses calls that name the production database."""
import json
import sys

payload = json.load(sys.stdin)
if "production.db" in json.dumps(payload["tool_input"]):
    print("Leave the production database alone.", file=sys.stderr)
    sys.exit(2)
`

// writeHooks writes n different scripts into dir, and returns the JSON that
// declares them. folder is dir as a command spells it.
func (b *bench) writeHooks(dir, folder string, n int) string {
	hooks := map[string][]object{}
	for i := range n {
		name, script := fmt.Sprintf("hook%d.sh", i), shellScript
		if i%2 == 1 {
			name, script = fmt.Sprintf("hook%d.py", i), pythonScript
		}
		b.write(filepath.Join(dir, name), fmt.Sprintf(script, i))
		handler := object{"type": "command", "command": `"` + folder + "/" + name + `"`, "timeout": 10}
		matcher := []string{"Bash", "Edit|Write", "mcp__.*__write.*"}[i%3]
		if i%6 == 3 {
			handler["if"] = "Bash(git push *)"
		}
		event := "PreToolUse"
		if i%5 == 4 {
			event = "PostToolUse"
		}
		hooks[event] = append(hooks[event], object{"matcher": matcher, "hooks": []object{handler}})
	}
	return string(jsondoc.Format(object{"hooks": hooks}))
}

// project makes a repository with hooks and their scripts, among other files.
func (b *bench) project(name string, hooks, otherFiles int) string {
	dir := filepath.Join(b.root, name)
	settings := b.writeHooks(filepath.Join(dir, ".claude/hooks"), "$CLAUDE_PROJECT_DIR/.claude/hooks", hooks)
	b.write(filepath.Join(dir, ".claude/settings.json"), settings)
	for i := range otherFiles {
		b.write(filepath.Join(dir, fmt.Sprintf("src/area%d/part%d/file%d.go", i/2000, i/20, i)), "")
	}
	b.commit(dir)
	return dir
}

// bundle makes a repository that is a plugin with ten hooks, and its own marketplace.
func (b *bench) bundle(name string, otherFiles int) string {
	dir := filepath.Join(b.root, name)
	b.write(filepath.Join(dir, "hooks/hooks.json"), b.writeHooks(filepath.Join(dir, "hooks"), "${CLAUDE_PLUGIN_ROOT}/hooks", 10))
	b.write(filepath.Join(dir, ".claude-plugin/plugin.json"),
		`{"name": "sample", "version": "1.0.0", "description": "Ten hooks", "author": {"name": "bench"}}`)
	b.write(filepath.Join(dir, ".claude-plugin/marketplace.json"),
		`{"name": "sample", "description": "One plugin", "owner": {"name": "bench"}, "plugins": [{"name": "sample", "source": "./"}]}`)
	for i := range otherFiles {
		b.write(filepath.Join(dir, fmt.Sprintf("data/part%d/file%d.txt", i/20, i)), strings.Repeat(fmt.Sprintf("A line of file %d.\n", i), 100))
	}
	b.commit(dir)
	return dir
}

// emptyProject makes dir a new repository, whatever it was before.
func (b *bench) emptyProject(dir string) {
	if b.err == nil {
		b.err = os.RemoveAll(dir)
	}
	b.run(command(b.root, "git", "init", "-q", dir))
}

// commit packs the repository at once, or git would do so during a timed run.
func (b *bench) commit(dir string) {
	b.run(command(dir, "sh", "-ec", "git init -q; git add -A; git -c gc.auto=0 commit -qm files; git repack -adq"))
}

func (b *bench) write(path, content string) {
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	if b.err == nil {
		b.err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if b.err == nil {
		b.err = os.WriteFile(path, []byte(content), mode)
	}
}
