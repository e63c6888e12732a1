package instructions

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/hookpkg/hookpkg/internal/git"
)

// Claude Code sends only the start of MEMORY.md.
const (
	memoryLines = 200
	memoryBytes = 25_000
	memoryQuote = 80
)

// autoMemory adds the index of the notes that Claude Code keeps for this project.
func (l *loader) autoMemory() {
	if l.paths.Config == "" {
		return
	}
	dir := filepath.Join(l.paths.Config, "projects", slug(cmp.Or(git.MainRoot(l.paths.Start), l.paths.Start)), "memory")
	if moved := l.setting("autoMemoryDirectory").Str(); filepath.IsAbs(moved) || strings.HasPrefix(moved, "~/") {
		dir = l.resolve("", moved)
	}
	from := origin{scope: Memory}
	switch {
	case l.switchedOn("CLAUDE_CODE_DISABLE_AUTO_MEMORY"):
		from.off = "CLAUDE_CODE_DISABLE_AUTO_MEMORY is set"
	case l.setting("autoMemoryEnabled").False():
		from.off = "autoMemoryEnabled is false"
	}
	l.open(filepath.Join(dir, "MEMORY.md"), from)
}

// slug turns a path into the name of its folder under projects/. Claude Code
// works on UTF-16, so an emoji becomes two hyphens.
func slug(path string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(path)) {
		if unit < '0' || unit > 'z' || strings.ContainsRune(":;<=>?@[\\]^_`", rune(unit)) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	return string(name)
}

// cutMemory returns the part of MEMORY.md that is sent, and a remark if that is not all.
func cutMemory(text string) (sent, remark string) {
	size, lines := 0, 0
	for line := range strings.Lines(text) {
		if lines == memoryLines || size+len(line) > memoryBytes {
			if lines == 0 {
				return text[:memoryBytes], fmt.Sprintf("cut after %d bytes", memoryBytes)
			}
			// Claude Code's notice of the cut quotes the first line that is lost.
			return text[:size+min(len(line), memoryQuote)], fmt.Sprintf("cut after line %d", lines)
		}
		size, lines = size+len(line), lines+1
	}
	return text, ""
}
