//go:build unix

package hook

// defaultShell returns the words before a command of shell form: /bin/sh,
// whatever $SHELL is and even with shell: "bash" (env-shell).
func defaultShell(environ) []string { return []string{"/bin/sh", "-c"} }

func powerShell(environ) []string { return append([]string{"pwsh"}, powerShellFlags...) }
