package txn

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func TestAReadOnlyFileIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "settings.json")
	for _, err := range []error{os.WriteFile(path, []byte("old"), 0o444), os.Chmod(dir, 0o777), os.Chmod(filepath.Dir(dir), 0o755)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	result := make(chan error)
	go func() {
		// Root may write anything, so this thread becomes another user. It ends with the goroutine.
		runtime.LockOSThread()
		_, _, _ = syscall.RawSyscall(syscall.SYS_SETFSUID, 65534, 0, 0)
		result <- Apply(t.Context(), File{Path: path, Old: []byte("old"), New: []byte("new")})
	}()
	err := <-result
	if content, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "read-only") || string(content) != "old" {
		t.Errorf("got %v, and the file holds %q", err, content)
	}
}
