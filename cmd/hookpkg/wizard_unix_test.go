//go:build unix

package main

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	expect "github.com/Netflix/go-expect"
	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
	"golang.org/x/term"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

const (
	enterKey = "\r"
	downKey  = "\x1b[B"
	leftKey  = "\x1b[D"
	ctrlC    = "\x03"
	ctrlD    = "\x04"
)

// A terminalUser is a user who types on a pseudo-terminal, in a scratch project.
type terminalUser struct {
	t       *testing.T
	root    string
	project string
}

func newTerminalUser(t *testing.T, files map[string]string) *terminalUser {
	t.Parallel()
	root := testenv.TempDir(t)
	d := &terminalUser{t, root, filepath.Join(root, "my app")}
	if err := os.Mkdir(d.project, 0o755); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, d.project, files)
	return d
}

func (d *terminalUser) command(args string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(d.t.Context(), time.Minute)
	d.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "hookpkg", strings.Fields(args)...)
	cmd.Dir, cmd.Env = d.project, append(testenv.Environ(d.root), "NO_COLOR=1")
	return cmd
}

// converse runs hookpkg and returns its exit code. The dialogue alternates
// between a text to wait for and the keys to type then.
func (d *terminalUser) converse(args string, dialogue ...string) int {
	d.t.Helper()
	// The emulator answers when survey asks where the cursor is.
	answers, emulated, err := pty.Open()
	if err != nil {
		d.t.Fatal(err)
	}
	screen := vt10x.New(vt10x.WithWriter(emulated))
	console, err := expect.NewConsole(expect.WithStdin(answers), expect.WithStdout(screen),
		expect.WithCloser(answers, emulated), expect.WithDefaultTimeout(30*time.Second))
	if err != nil {
		d.t.Fatal(err)
	}
	defer func() { _ = console.Close() }()
	// survey shows a question before it takes over the terminal, which would eat a quick Ctrl-C.
	if _, err := term.MakeRaw(int(console.Tty().Fd())); err != nil {
		d.t.Fatal(err)
	}

	cmd := d.command(args)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = console.Tty(), console.Tty(), console.Tty()
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	for turn := range slices.Chunk(dialogue, 2) {
		if _, err := console.ExpectString(turn[0]); err != nil {
			d.t.Fatalf("waiting for %q: %v\n%s", turn[0], err, screen)
		}
		if _, err := console.Send(turn[1]); err != nil {
			d.t.Fatal(err)
		}
	}
	go func() { _, _ = console.ExpectEOF() }() // Go on reading, or the program could not finish writing.
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode()
}

// want runs hookpkg without a terminal; it must succeed and print each of the parts.
func (d *terminalUser) want(args string, parts ...string) {
	d.t.Helper()
	out, err := d.command(args).CombinedOutput()
	if err != nil || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(out), part) }) {
		d.t.Errorf("hookpkg %s: %v; want %q in:\n%s", args, err, parts, out)
	}
}

func (d *terminalUser) files() (names []string) {
	_ = filepath.WalkDir(d.root, func(path string, _ fs.DirEntry, _ error) error {
		names = append(names, path)
		return nil
	})
	return names
}

func TestWizardInAnEmptyFolder(t *testing.T) {
	d := newTerminalUser(t, nil)
	code := d.converse("init",
		"Who are the hooks for?", enterKey,
		"[x]  protect-files", enterKey,
		"hook of your own", "script"+enterKey,
		"When should it run?", enterKey,
		"What should it do?", enterKey,
		"In which language?", enterKey,
		"For which tools?", enterKey,
		"Name of the hook:", "a/b"+enterKey,
		"not a valid hook name", "",
		"Name of the hook:", "mine"+enterKey,
		"Add another hook?", enterKey,
		"mine on PreToolUse", "",
		"d for details", "d"+enterKey,
		"Create .claude/hooks/mine.py", "",
		"Make this change?", "y"+enterKey,
		"Try next:", "")
	if code != 0 {
		t.Fatalf("exit code %d", code)
	}
	d.want("list", "bundle block-dangerous", "bundle protect-files", "mine.py", "3 hooks: 3 active")

	if code := d.converse("init", "3 hooks in", "", "Who are the hooks for?", enterKey, "What should the hooks do?", enterKey,
		"hook of your own", enterKey, "nothing to change", ""); code != 0 {
		t.Errorf("a second run: exit code %d", code)
	}
}

func TestWizardGrantsSeveralWishesInOneRun(t *testing.T) {
	d := newTerminalUser(t, map[string]string{".husky/pre-commit": "npm test\n"})
	testenv.Git(t, d.project, "init", "-q")
	code := d.converse("init --scope project --gitignore=false",
		"What should the hooks do?", "deny more "+enterKey,
		"Which other bundles?", "lint "+enterKey,
		"hook of your own", "deny"+enterKey,
		"Command to deny", "make deploy"+enterKey,
		"tell Claude", enterKey,
		"Name of the hook:", enterKey,
		"Add another hook?", "run a"+enterKey,
		"When should it run?", "SessionEnd"+enterKey,
		"Command:", "date"+enterKey,
		"values of reason", enterKey,
		"Name of the hook:", enterKey,
		"Add another hook?", enterKey,
		"using husky?", enterKey,
		"Make this change?", "y"+enterKey,
		"Added lint to .husky/pre-commit", "")
	if code != 0 {
		t.Fatalf("exit code %d", code)
	}
	d.want("list", "bundle lint-hooks", "deny-make-deploy.py", "run-date.py")
	d.want("explain Read(.env)", "denied")
}

func TestWizardRepairsAProjectAndStartsABundle(t *testing.T) {
	d := newTerminalUser(t, map[string]string{
		".claude/settings.json": `{"hooks": {"stop": [{"hooks": [{"type": "command", "command": "true"}]}]},}`,
		"go.mod":                "module app\n",
	})
	testenv.Git(t, d.project, "init", "-q")
	code := d.converse("init --scope project --new Stop --type prompt --into shared",
		"automatically?", enterKey,
		"[x]  auto-format - Runs gofmt", leftKey+enterKey,
		"Prompt (leave empty", enterKey,
		"Name of the hook:", enterKey,
		"using pre-commit?", "y"+enterKey,
		"to .gitignore?", enterKey,
		"Make this change?", "y"+enterKey,
		"Try next:", "")
	if code != 0 {
		t.Fatalf("exit code %d", code)
	}
	d.want("list", "1 hook: 1 active")
	d.want("lint --strict . shared")
	d.want("test shared", "2 tests passed")
	if status := testenv.Git(t, d.project, "status", "--short"); !strings.Contains(status, ".gitignore") || !strings.Contains(status, ".pre-commit-config.yaml") {
		t.Errorf("git sees:\n%s", status)
	}
}

func TestWizardStillRepairsWhereNoHookCanBeAdded(t *testing.T) {
	d := newTerminalUser(t, map[string]string{
		".claude/settings.json": "// ours\n" + `{"hooks": {"stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`,
	})
	code := d.converse("init",
		"automatically?", enterKey,
		"Who are the hooks for?", enterKey,
		"cannot add hooks to the project settings", "",
		"Make this change?", "y"+enterKey,
		"Fixed 1 problem", "",
		"see what is still wrong", "")
	if code != 0 {
		t.Errorf("init: exit code %d", code)
	}
	if code := d.converse("new", "Who are the hooks for?", enterKey, "no comments", ""); code != 1 {
		t.Errorf("new: exit code %d", code)
	}
}

func TestWizardWritesNothingUnlessAgreed(t *testing.T) {
	toTheEnd := []string{"Who are the hooks for?", enterKey, "What should the hooks do?", enterKey, "hook of your own", enterKey, "Make this change?"}
	for name, c := range map[string]struct {
		dialogue []string
		code     int
	}{
		"Ctrl-C at once":      {[]string{"Who are the hooks for?", ctrlC}, 130},
		"Ctrl-C at the end":   {slices.Concat(toTheEnd, []string{ctrlC}), 130},
		"Ctrl-D at the end":   {slices.Concat(toTheEnd, []string{ctrlD}), 1},
		"declined at the end": {slices.Concat(toTheEnd, []string{"n" + enterKey}), 1},
	} {
		t.Run(name, func(t *testing.T) {
			d := newTerminalUser(t, nil)
			before := d.files()
			if code := d.converse("init", c.dialogue...); code != c.code {
				t.Errorf("exit code %d, want %d", code, c.code)
			}
			if after := d.files(); !slices.Equal(before, after) {
				t.Errorf("it wrote %q", after)
			}
		})
	}
}

func TestNewAsksWithoutArguments(t *testing.T) {
	d := newTerminalUser(t, nil)
	code := d.converse("new",
		"Who are the hooks for?", downKey+enterKey,
		"When should it run?", "SessionEnd"+enterKey,
		"What should it do?", downKey+enterKey,
		"URL to post to:", "https://example.com/end"+enterKey,
		"values of reason", " "+enterKey,
		"Name of the hook:", enterKey,
		"Try next:", "")
	if code != 0 {
		t.Fatalf("exit code %d", code)
	}
	d.want("list", "SessionEnd", "clear", "http: https://example.com/end", "settings.local.json")
}
