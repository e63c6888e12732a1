package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hookpkg": main})
}

// TestScripts runs the transcripts in testdata/script. Each starts in
// $WORK/project, beside $WORK/home and $WORK/managed.
func TestScripts(t *testing.T) {
	testscript.Run(t, scriptParams(filepath.Join("testdata", "script")))
}

func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		UpdateScripts:       os.Getenv("HOOKPKG_UPDATE") != "",
		RequireExplicitExec: true,
		Setup:               setUp,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "need": need},
	}
}

// testKey finds a script's own test among its values.
type testKey struct{}

func setUp(env *testscript.Env) error {
	env.Values[testKey{}] = env.T()
	for _, pair := range testenv.Environ(env.WorkDir) {
		if name, value, _ := strings.Cut(pair, "="); name != "PATH" {
			env.Setenv(name, value)
		}
	}
	env.Cd = filepath.Join(env.WorkDir, "project")
	return errors.Join(os.MkdirAll(env.Cd, 0o755), os.MkdirAll(env.Getenv("HOME"), 0o755))
}

// exits is exec with an exact exit code: `exits 2 hookpkg nonsense`.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// need skips the script without these programs, as testenv.Need does: `need python3 jq`.
func need(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		testenv.Need(ts.Value(testKey{}).(testing.TB), program)
	}
}
