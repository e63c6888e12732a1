package hook

import (
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/vfs"
)

// defaultShell returns the words that run a command of shell form: Git Bash, or else PowerShell.
func defaultShell(env environ, line string) []string {
	candidates := []string{env["CLAUDE_CODE_GIT_BASH_PATH"]}
	if git, err := env.lookPath("git", ""); err == nil {
		candidates = append(candidates, filepath.Join(git, "..", "..", "bin", "bash.exe"))
	}
	for _, bash := range candidates {
		if (vfs.FS{}).IsFile(bash) {
			return []string{bash, "-c", line}
		}
	}
	return powerShell(env, line)
}

// limitInheritance does nothing: on Windows, a process gets only the handles that it is given.
func limitInheritance() {}
