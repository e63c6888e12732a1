//go:build unix

package main

import (
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// TestPicture keeps the README's picture true: it is what list prints on a terminal.
func TestPicture(t *testing.T) {
	s := newStory(t)
	testenv.WriteFiles(t, s.dir, map[string]string{
		"../.claude/settings.json": `{"hooks": {"Notification": [{"matcher": "idle_prompt", "hooks": [{"type": "command", "command": "notify-send 'Claude is waiting'"}]}]}}`,
		".claude/settings.json": `{"hooks": {
  "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "make check", "if": "Bash(git push *)"}]}],
  "PostToolUse": [{"matcher": "*.go", "hooks": [{"type": "command", "command": "gofmt -w ."}]}],
  "Stop": [{"hooks": [{"type": "command", "command": "make test", "timeout": "60"}]}]
}}`,
	})
	cmd := exec.CommandContext(t.Context(), "hookpkg", "list")
	cmd.Dir, cmd.Env = s.dir, testenv.Environ(s.root)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 40})
	if err != nil {
		t.Fatal(err)
	}
	screen, _ := io.ReadAll(terminal) // ends with an error once the program has closed its side
	if err := errors.Join(cmd.Wait(), terminal.Close()); err != nil {
		t.Fatal(err)
	}

	const path = "../../docs/list.svg"
	picture := drawTerminal("$ hookpkg list\n" + string(screen))
	if os.Getenv("HOOKPKG_UPDATE") != "" {
		if err := os.WriteFile(path, []byte(picture), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if readPage(t, path) != picture {
		t.Errorf("%s is out of date; HOOKPKG_UPDATE=1 draws it anew from:\n%s", path, screen)
	}
}

func drawTerminal(screen string) string {
	const lineHeight = 19
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(screen, "\r", "")), "\n")
	styled := regexp.MustCompile("\x1b\\[(\\d+)m(.*?)\x1b\\[\\d+m")

	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="710" height="%d" xml:space="preserve">
<style>text{font:14px Menlo,Consolas,"DejaVu Sans Mono",monospace;fill:#d8dee9;white-space:pre}
.s1{font-weight:bold;fill:#fff}.s2{fill:#8b949e}.s31{fill:#ff7b72}.s32{fill:#7ee787}.s33{fill:#e3b341}.s36{fill:#79c0ff}</style>
<rect width="100%%" height="100%%" rx="8" fill="#161b22"/>
`, (len(lines)+1)*lineHeight+6)
	for i, line := range lines {
		fmt.Fprintf(&svg, `<text x="16" y="%d">%s</text>`+"\n",
			(i+1)*lineHeight+8, styled.ReplaceAllString(html.EscapeString(line), `<tspan class="s$1">$2</tspan>`))
	}
	return svg.String() + "</svg>\n"
}
