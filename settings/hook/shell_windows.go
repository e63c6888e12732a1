package hook

import (
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/vfs"
)

// defaultShell returns the words before a command of shell form: Git Bash, or else PowerShell.
func defaultShell(env environ) []string {
	candidates := []string{env["CLAUDE_CODE_GIT_BASH_PATH"]}
	if git, err := env.lookPath("git", ""); err == nil {
		candidates = append(candidates, filepath.Join(git, "..", "..", "bin", "bash.exe"))
	}
	for _, bash := range candidates {
		if (vfs.FS{}).IsFile(bash) {
			return []string{bash, "-c"}
		}
	}
	return powerShell(env)
}

func powerShell(env environ) []string {
	program := "pwsh"
	if _, err := env.lookPath(program, ""); err != nil {
		program = "powershell"
	}
	return append([]string{program}, powerShellFlags...)
}
