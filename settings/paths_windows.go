package settings

import "os"

// DefaultManagedDir returns this system's folder of managed settings.
func DefaultManagedDir() string { return `C:\Program Files\ClaudeCode` }

// readsRoot reports whether Claude Code reads local settings from a repository's
// root, which on Windows it never does.
func readsRoot(string) bool { return false }

// isOwn need not ask: on Windows each user has their own temporary folder.
func isOwn(os.FileInfo) bool { return true }
