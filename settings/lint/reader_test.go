package lint

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/settings"
)

func TestTheRequestsReaderSuppliesTheText(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, map[string]string{".claude/settings.json": "{}"})
	read := func(path string) (*textfile.File, error) {
		if path != filepath.Join(dir, ".claude", "settings.json") {
			return nil, fs.ErrNotExist
		}
		return textfile.Decode(path, []byte(`{"hooks": {"PostToolUse": [{"matcher": "edit", "hooks": [{"type": "command", "command": "true"}]}]}}`)), nil
	}
	plan, err := Repair(t.Context(), Request{Paths: settings.Paths{Start: dir}, Load: settings.Options{Read: read}})
	if err != nil {
		t.Fatal(err)
	}
	if len(plan.Found.Diagnostics) != 1 || len(plan.Left.Diagnostics) != 0 || len(plan.Changes) != 1 || !strings.Contains(string(plan.Changes[0].New), `"Edit"`) {
		t.Errorf("found %v, left %v, and changed %v", plan.Found.Diagnostics, plan.Left.Diagnostics, plan.Changes)
	}
}

func TestAnUnreadableScriptIsReported(t *testing.T) {
	dir := testenv.TempDir(t)
	testenv.WriteFiles(t, dir, map[string]string{
		".claude/settings.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/check.sh"}]}]}}`,
		"check.sh":              "exit 0\n",
	})
	read := func(path string) (*textfile.File, error) {
		if filepath.Base(path) == "check.sh" {
			return nil, fs.ErrPermission
		}
		return vfs.FS{}.ReadText(path)
	}
	found := mustRun(t, Request{Paths: settings.Paths{Start: dir}, Load: settings.Options{Read: read}}).Diagnostics
	if len(found) != 1 || !strings.Contains(found[0].Message, "check.sh cannot be read (permission denied)") {
		t.Errorf("found:\n%s", listFindings(found))
	}
}
