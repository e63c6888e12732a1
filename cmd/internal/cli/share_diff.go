package cli

import (
	"bytes"
	"hash/maphash"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry"
)

// maxDiffSize is how much of a file may differ for its diff to be shown. More is usually generated.
const maxDiffSize = 256 << 10

// printFiles names each file that an update or a repair touches, and shows how it changes. Any
// file may be a script or instruct Claude, so its name and place do not count.
func (p preview) printFiles() {
	if p.Action != registry.Updates && p.Action != registry.Repairs {
		return
	}
	if len(p.Files) == 0 {
		if p.Action == registry.Updates && len(p.Handlers)+len(p.Settings) == 0 {
			p.heading("The hooks and files are unchanged.")
		}
		return
	}
	p.heading("Files")
	var diffs []registry.FileChange
	for _, f := range p.Files {
		sign, remark := ui.Yellow("  ~ "), ""
		if f.Old == nil {
			sign = ui.Green("  + ")
		} else if f.New == nil {
			sign = ui.Red("  - ")
		}
		switch {
		case f.Old != nil && f.New != nil && bytes.Equal(f.Old, f.New):
			remark = " (mode " + f.OldMode.String() + " → " + f.NewMode.String() + ")"
		case f.New == nil, f.Old == nil && p.Action == registry.Repairs, p.Action == registry.Updates && !strings.HasPrefix(f.Path, plugin.FilesFolder+"/"):
		case isBinary(f.Path, f.New):
			remark = " (binary, so its change is not shown)"
		case differingBytes(f.Old, f.New) > maxDiffSize:
			remark = " (its change is too large to show; review it in the source)"
		default:
			diffs = append(diffs, f)
		}
		p.out.Quote(sign, f.Path+remark)
	}
	for _, f := range diffs {
		p.out.Println()
		report.Diff(p.out, f.Path, string(textfile.Decode("", f.Old).Text), string(textfile.Decode("", f.New).Text))
	}
}

// isBinary reports whether a file is neither text nor a script. A shell runs one with a stray NUL byte.
func isBinary(name string, content []byte) bool {
	text := textfile.Decode("", content).Text
	return bytes.IndexByte(text, 0) >= 0 && !utf8.Valid(text) && command.LanguageOf(name, text) == "" && path.Ext(name) != ".md"
}

// differingBytes returns the size of the lines that only one of two files has.
func differingBytes(a, b []byte) (size int) {
	seed, counts := maphash.MakeSeed(), map[uint64]int{}
	for sign, content := range map[int][]byte{1: a, -1: b} {
		for line := range bytes.Lines(content) {
			counts[maphash.Bytes(seed, line)] += sign * len(line)
		}
	}
	for _, n := range counts {
		size += max(n, -n)
	}
	return size
}
