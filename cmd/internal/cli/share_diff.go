package cli

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry"
)

// maxDiffSize is the largest file whose diff is shown. Larger ones are usually generated.
const maxDiffSize = 256 << 10

// printFiles names each file that an update or a repair touches, and shows how the scripts change.
func (p preview) printFiles() {
	if p.Action != registry.Updates && p.Action != registry.Repairs {
		return
	}
	if len(p.Files) == 0 {
		if p.Action == registry.Updates && len(p.Handlers) == 0 {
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
		case f.New == nil, f.Old == nil && p.Action == registry.Repairs, p.omitsDiff(f.Path):
		case bytes.IndexByte(f.Old, 0) >= 0 || bytes.IndexByte(f.New, 0) >= 0:
			remark = " (binary)"
		case max(len(f.Old), len(f.New)) > maxDiffSize:
			remark = " (too large to show)"
		default:
			diffs = append(diffs, f)
		}
		p.quote(sign, f.Path+remark)
	}
	for _, f := range diffs {
		p.out.Println()
		report.Diff(p.out, f.Path, string(f.Old), string(f.New))
	}
}

// omitsDiff reports whether an update's diff of a file would say nothing of
// behaviour, or only repeat the options. A skill's text is behaviour, and so
// may any other be that a hook prints, such as rules.md.
func (p preview) omitsDiff(name string) bool {
	inPlugin, ok := strings.CutPrefix(name, plugin.FilesFolder+"/")
	title, _, _ := strings.Cut(strings.ToUpper(inPlugin), ".")
	forReaders := slices.Contains([]string{"README", "CHANGELOG", "CONTRIBUTING", "LICENSE", "SECURITY", "CODE_OF_CONDUCT"}, title)
	isDocument := path.Ext(name) == ".md" && (forReaders || strings.HasPrefix(inPlugin, "docs/"))
	return p.Action == registry.Updates && (!ok || isDocument)
}
