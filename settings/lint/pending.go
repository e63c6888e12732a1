package lint

import (
	"cmp"
	"slices"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// A pendingFixes is the file system as the fixes made so far leave it. Files are
// known by their real paths, since a link and its target must agree.
type pendingFixes map[string]*Change

func (d pendingFixes) lookup(path string) *Change {
	if len(d) == 0 {
		return nil
	}
	return d[realPath(path)]
}

func (d pendingFixes) read(path string) (*textfile.File, error) {
	if change := d.lookup(path); change != nil && change.New != nil {
		return textfile.Decode(path, change.New), nil
	}
	return textfile.Read(path)
}

func (d pendingFixes) executable(path string) bool {
	change := d.lookup(path)
	return change != nil && change.Executable
}

func (d pendingFixes) change(path string) *Change {
	key := realPath(path)
	if d[key] == nil {
		d[key] = &Change{Path: path}
	}
	return d[key]
}

// fixRound makes one round of fixes, and returns the findings that they are for.
// A fix is computed from the file as it was, and may rely on its surroundings.
// So each file gets only the fixes of one rule, the first in the manual's
// order, and only those that keep apart. The rest are found again.
func (d pendingFixes) fixRound(diagnostics []*Diagnostic) ([]*Diagnostic, error) {
	byFile := map[string][]*Diagnostic{}
	for _, finding := range diagnostics {
		if finding.Fixable() {
			path := realPath(finding.fix.File.Path)
			byFile[path] = append(byFile[path], finding)
		}
	}
	rules := Rules()
	var mended []*Diagnostic
	for _, findings := range byFile {
		first := slices.MinFunc(findings, func(a, b *Diagnostic) int {
			return cmp.Compare(slices.Index(rules, a.Rule), slices.Index(rules, b.Rule))
		})
		chosen := nonOverlapping(slices.DeleteFunc(findings, func(f *Diagnostic) bool { return f.Rule != first.Rule }))
		if err := d.apply(chosen); err != nil {
			return nil, err
		}
		mended = append(mended, chosen...)
	}
	return mended, nil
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
func (d pendingFixes) apply(findings []*Diagnostic) error {
	var (
		edits, last []textfile.Edit
		file        *textfile.File
	)
	first := findings[0].fix
	change := d.change(first.File.Path)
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

// realPath is the path without symbolic links, or as it is where they lead nowhere.
func realPath(path string) string {
	if resolved, err := safefile.RealPath(path); err == nil {
		return resolved
	}
	return path
}
