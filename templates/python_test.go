package templates_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/internal/shell"
)

func TestGuardFindsPythonOrSaysThatItIsOff(t *testing.T) {
	t.Parallel()
	python := shell.Quote(testenv.Need(t, "python3"))
	const (
		stub   = "#!/bin/sh\necho 'Python was not found' >&2\nexit 49\n"
		denied = `"permissionDecision": "deny"`
		off    = `{"systemMessage": "The hook block_dangerous.py is off`
	)
	working := "#!/bin/sh\nexec " + python + " \"$@\"\n"
	old := "#!/bin/sh\n[ \"$1\" != -c ] || exit 1\nexec " + python + ` -B -c 'import runpy, sys
sys.hexversion = 0x030800F0
sys.path[0] = sys.argv[1].rpartition("/")[0]
runpy.run_path(sys.argv[1], run_name="__main__")' "$2"`
	for name, c := range map[string]struct {
		programs map[string]string
		want     string
	}{
		"python":                  {map[string]string{"python": working}, denied},
		"py after two stubs":      {map[string]string{"python3": stub, "python": stub, "py": strings.Replace(working, "exec", `[ "$1" = -3 ] && shift && exec`, 1)}, denied},
		"python after an old one": {map[string]string{"python3": old, "python": working}, denied},
		"only an old one":         {map[string]string{"python3": old}, off},
		"none":                    {nil, off},
	} {
		t.Run(name, func(t *testing.T) {
			bin := testenv.TempDir(t)
			testenv.WriteFiles(t, bin, c.programs)
			b := layBundle(t, "block-dangerous", "PATH="+bin)
			cmd := exec.CommandContext(t.Context(), testenv.Need(t, "sh"), filepath.ToSlash(b.plugin)+"/hooks/python.sh", "block_dangerous.py")
			cmd.Env, cmd.Stdin = b.env, strings.NewReader(`{"tool_name": "Bash", "tool_input": {"command": "rm -rf src"}}`)
			if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), c.want) {
				t.Errorf("got %q and %v, want %s", out, err, c.want)
			}
		})
	}
}
