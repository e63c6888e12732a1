//go:build linux && realclient

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

// turn returns the lines of one tool call, with a result of some lines, and a hook that runs for it.
func turn(i, lines int) string {
	common := fmt.Sprintf(`"uuid":"%036d","timestamp":"2026-03-02T10:00:00.000Z","cwd":"/app","sessionId":"s","version":"2.1.358"}`+"\n", i)
	output := jsondoc.Compact(strings.Repeat("\tif err := save(\"a file\"); err != nil { // a line of source\n", lines))
	kind, exit := "hook_success", 0
	if i%50 == 0 {
		kind, exit = "hook_non_blocking_error", 1
	}
	return fmt.Sprintf(`{"parentUuid":null,"isSidechain":false,"message":{"role":"assistant","content":[`+
		`{"type":"tool_use","id":"toolu_%[1]d","name":"Bash","input":{"command":"cat a.go"}}]},"type":"assistant",%[2]s`+
		`{"parentUuid":null,"isSidechain":false,"attachment":{"type":%[3]q,"hookName":"PreToolUse:Bash","toolUseID":"toolu_%[1]d","hookEvent":"PreToolUse",`+
		`"stderr":"checked","stdout":"","exitCode":%[4]d,"command":"./guard","durationMs":4},"type":"attachment",%[2]s`+
		`{"parentUuid":null,"isSidechain":false,"type":"user","message":{"role":"user","content":[`+
		`{"tool_use_id":"toolu_%[1]d","type":"tool_result","content":%[5]s}]},"toolUseResult":{"stdout":%[5]s},`+
		`"permissionDecision":{"decision":"accept","source":"config"},%[2]s`, i, common, kind, exit, output)
}

func largeLog(b *bench) {
	const files, size = 100, 10_000_000
	config := filepath.Join(b.root, "logged")
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		text.WriteString(turn(i, 1+i*i%120))
	}
	for i := range files {
		b.write(filepath.Join(config, fmt.Sprintf("projects/-app/%d.jsonl", i)), text.String())
	}
	ours := command(b.root, "hookpkg", "log", "--all-projects", "--since", "all").as("hookpkg log")
	ours.env = []string{"CLAUDE_CONFIG_DIR=" + config}
	jq := shellLine(config, "jq, selecting the failures", `jq -c 'select(.attachment.type? == "hook_non_blocking_error") | .attachment.command' projects/*/*`)
	b.timeAll(1, ours, jq)
	b.atLeast("jq / hookpkg log", jq.ms/ours.ms, 10)
	b.atMost("MB", ours.megabytes, 100)
	if b.err == nil {
		b.err = os.RemoveAll(config)
	}
}
