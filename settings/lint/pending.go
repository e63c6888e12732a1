package lint

import (
	"cmp"
	"slices"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// pendingFixes are the fixes that have been planned and not yet written.
type pendingFixes struct {
	base    vfs.FS
	changes map[string]*Change // by real path, since a link and its target must agree
}

// view returns the files as the fixes leave them.
func (p pendingFixes) view() vfs.FS {
	fixed := map[string]vfs.File{}
	for path, change := range p.changes {
		file := vfs.File{Data: change.New}
		if info, err := p.base.Stat(path); err == nil && change.Executable {
			file.Mode = info.Mode().Perm() | 0o111
			if change.New == nil {
				file.Size, file.Load = info.Size(), func() ([]byte, error) { return p.base.ReadFile(path) }
			}
		}
		fixed[path] = file
	}
	return p.base.Overlay(fixed)
}

// before returns a reader that takes a fixed file from the fixes, and any other from read.
func (p pendingFixes) before(read textfile.Reader) textfile.Reader {
	if read == nil {
		return nil
	}
	return func(path string) (*textfile.File, error) {
		if change := p.changes[p.base.Real(path)]; change != nil && change.New != nil {
			return textfile.Decode(path, change.New), nil
		}
		return read(path)
	}
}

func (p pendingFixes) change(path string) *Change {
	key := p.base.Real(path)
	if p.changes[key] == nil {
		p.changes[key] = &Change{Path: path}
	}
	return p.changes[key]
}

// fixRound makes one round of fixes, and returns the findings that they are for.
// A fix is computed from the file as it was, and may rely on its surroundings.
// So each file gets only the fixes of one rule, the first in the manual's
// order, and only those that do not overlap. The rest are found again.
func (p pendingFixes) fixRound(diagnostics []*Diagnostic) ([]*Diagnostic, error) {
	byFile := map[string][]*Diagnostic{}
	for _, finding := range diagnostics {
		if finding.Fixable() {
			path := p.base.Real(finding.fix.File.Path)
			byFile[path] = append(byFile[path], finding)
		}
	}
	rules := Rules()
	var fixed []*Diagnostic
	for _, findings := range byFile {
		first := slices.MinFunc(findings, func(a, b *Diagnostic) int {
			return cmp.Compare(slices.Index(rules, a.Rule), slices.Index(rules, b.Rule))
		})
		chosen := nonOverlapping(slices.DeleteFunc(findings, func(f *Diagnostic) bool { return f.Rule != first.Rule }))
		if err := p.apply(chosen); err != nil {
			return nil, err
		}
		fixed = append(fixed, chosen...)
	}
	return fixed, nil
}

// nonOverlapping leaves out each finding whose edits touch those of an earlier one,
// unless it asks for the very same fix.
func nonOverlapping(findings []*Diagnostic) []*Diagnostic {
	slices.SortStableFunc(findings, func(a, b *Diagnostic) int {
		startA, _ := span(a.fix)
		startB, _ := span(b.fix)
		return cmp.Compare(startA, startB)
	})
	var chosen []*Diagnostic
	reached := -1
	for _, finding := range findings {
		start, end := span(finding.fix)
		if start > reached || slices.Equal(finding.fix.Edits, chosen[len(chosen)-1].fix.Edits) {
			chosen, reached = append(chosen, finding), end
		}
	}
	return chosen
}

// apply makes the fixes of findings in one file.
func (p pendingFixes) apply(findings []*Diagnostic) error {
	var (
		edits, last []textfile.Edit
		file        *textfile.File
	)
	first := findings[0].fix
	change := p.change(first.File.Path)
	if first.AsUTF8 {
		file = first.File
	}
	for _, finding := range findings {
		change.Executable = change.Executable || finding.fix.Executable
		if f := finding.fix; len(f.Edits) > 0 && !slices.Equal(f.Edits, last) {
			edits, last, file = append(edits, f.Edits...), f.Edits, f.File
		}
	}
	if file == nil {
		return nil
	}
	if change.New == nil {
		change.Old = file.Encoding.Encode(file.Text)
	}
	var err error
	if change.New, err = file.Apply(edits...); first.AsUTF8 {
		change.New = file.Text
	}
	return err
}

// span returns the bytes from the first edit to the last.
func span(f *check.Fix) (start, end int) {
	for i, edit := range f.Edits {
		if i == 0 || edit.Start < start {
			start = edit.Start
		}
		end = max(end, edit.End)
	}
	return start, end
}
