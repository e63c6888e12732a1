package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// A World is a case laid out on disk, with $WORLD replaced throughout.
type World struct {
	*Case
	Root    string
	Home    string
	Managed string
	Start   string // where Claude Code starts
}

// Lay writes the case's files into a scratch folder and runs its set-up lines.
func (c *Case) Lay(t testing.TB) *World {
	t.Helper()
	w, err := c.Write(testenv.TempDir(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range w.Setup {
		cmd := exec.CommandContext(t.Context(), testenv.Need(t, "sh"), "-ec", line)
		cmd.Dir = w.Root
		cmd.Env = append(testenv.Environ(w.Root), "WORLD="+w.Root)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("set-up line %q: %v\n%s", line, err, out)
		}
	}
	if err := os.MkdirAll(w.Start, 0o755); err != nil {
		t.Fatal(err)
	}
	return w
}

// Write writes the case's files into root. It leaves the set-up lines to the
// caller, and the start folder too, since a set-up line may create it.
func (c *Case) Write(root string) (*World, error) {
	data, err := marshal(c)
	if err != nil {
		return nil, err
	}
	w := &World{
		Case:    &Case{Name: c.Name},
		Root:    root,
		Home:    filepath.Join(root, "home"),
		Managed: filepath.Join(root, "managed"),
		Start:   filepath.Join(root, cmp.Or(c.Cwd, "project")),
	}
	if err := json.Unmarshal(bytes.ReplaceAll(data, []byte("$WORLD"), []byte(filepath.ToSlash(root))), w.Case); err != nil {
		return nil, err
	}
	for name, content := range w.Files {
		if err := writeFile(filepath.Join(root, name), content); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return w, os.MkdirAll(w.Home, 0o755)
}

func writeFile(path string, content json.RawMessage) error {
	var (
		text   string
		binary struct {
			Bytes []byte `json:"$base64"`
		}
		data bytes.Buffer
		mode os.FileMode = 0o644
	)
	switch {
	case content[0] == '"' && json.Unmarshal(content, &text) == nil:
		data.WriteString(text)
		if bytes.HasPrefix(data.Bytes(), []byte("#!")) {
			mode = 0o755
		}
	case json.Unmarshal(content, &binary) == nil && binary.Bytes != nil:
		data.Write(binary.Bytes)
	default:
		if err := json.Indent(&data, content, "", "  "); err != nil {
			return err
		}
		data.WriteByte('\n')
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), mode)
}

// marshal keeps <, > and & as they are, as a person would write them in a command.
func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return out.Bytes(), err
}
