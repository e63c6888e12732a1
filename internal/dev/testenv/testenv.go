// Package testenv keeps tests away from the machine's own files and settings.
// Only tests import it.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TempDir returns a scratch folder by its real path.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Environ returns an environment whose home, config and managed folders lie
// under root, and in which git has an identity and no other configuration.
func Environ(root string) []string {
	home := filepath.Join(root, "home")
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + home,
		"CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"),
		"HOOKPKG_MANAGED_DIR=" + filepath.Join(root, "managed"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"PYTHONDONTWRITEBYTECODE=1",
	}
}

// Skip skips a test that this machine cannot run. In the project's own CI,
// which sets HOOKPKG_NO_SKIP, it fails the test instead.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("HOOKPKG_NO_SKIP") != "" {
		t.Fatalf("nothing may skip here: %s", reason)
	}
	t.Skip(reason)
}

// Need returns the path of a program, or skips the test without it.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Skip(t, "needs "+program)
	}
	return path
}

// Corpus returns the folder of other people's files that HOOKPKG_CORPUS names,
// or skips the test. The corpus is no part of the project.
func Corpus(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("HOOKPKG_CORPUS")
	if dir == "" {
		t.Skip("needs HOOKPKG_CORPUS, a folder of published settings files with an INDEX.tsv")
	}
	return dir
}

// WriteFiles writes files by their slash-separated paths under root. One that
// starts with "#!" is made executable.
func WriteFiles(t testing.TB, root string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path, mode := filepath.Join(root, name), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			t.Fatal(err)
		}
	}
}

// Git runs git in dir, apart from the user's configuration, and returns its trimmed output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir, cmd.Env = dir, Environ(t.TempDir())
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}
