package command

import "strings"

// A synced hook runs in a folder of a monorepo as it would at the root: it first
// moves there, and sets CLAUDE_PROJECT_DIR for its scripts. If that fails it exits
// 1, since 2 would block every call. These prefixes are stored in users' settings.
var syncPrefixes = map[bool][2]string{ // by whether the shell is PowerShell
	false: {`cd "$CLAUDE_PROJECT_DIR`, `" && export CLAUDE_PROJECT_DIR="$PWD" || exit 1; `},
	true:  {`Set-Location -LiteralPath "$env:CLAUDE_PROJECT_DIR`, `" -ErrorAction Stop; $env:CLAUDE_PROJECT_DIR = "$PWD"; `},
}

// Synced returns the command that runs line in the folder that many levels above the project.
func Synced(line string, levels int, powerShell bool) string {
	prefix := syncPrefixes[powerShell]
	return prefix[0] + strings.Repeat("/..", levels) + prefix[1] + line
}

// CutSynced undoes [Synced]. For any other command, levels is 0.
func CutSynced(command string) (line string, levels int) {
	for _, prefix := range syncPrefixes {
		rest, starts := strings.CutPrefix(command, prefix[0])
		up, line, ends := strings.Cut(rest, prefix[1])
		if levels := len(up) / len("/.."); starts && ends && levels > 0 && up == strings.Repeat("/..", levels) {
			return line, levels
		}
	}
	return command, 0
}
