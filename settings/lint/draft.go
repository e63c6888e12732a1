package lint

import (
	"cmp"
	"slices"

	"github.com/hookpkg/hookpkg/internal/safefile"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A draft is the file system as the fixes made so far leave it. Files are
// known by their real paths, since a link and its target must agree.
type draft map[string]*Change

func (d draft) lookup(path string) *Change {
	if len(d) == 0 {
		return nil
	}
	return d[realPath(path)]
}

func (d draft) read(path string) (*textfile.File, error) {
	if change := d.lookup(path); change != nil && change.New != nil {
		return textfile.Decode(path, change.New), nil
	}
	return textfile.Read(path)
}

func (d draft) executable(path string) bool {
	change := d.lookup(path)
	return change != nil && change.Executable
}

func (d draft) change(path string) *Change {
	key := realPath(path)
	if d[key] == nil {
		d[key] = &Change{Path: path}
	}
	return d[key]
}

// mend makes one round of fixes, and returns the findings that they are for.
// A fix is computed from the file as it was, and may rely on its surroundings.
// So each file gets only the fixes of one rule, the first in the manual's
// order, and only those that keep apart. The rest are found again.
func (d draft) mend(diagnostics []*Diagnostic) ([]*Diagnostic, error) {
	byFile := map[string][]*Diagnostic{}
	for _, finding := range diagnostics {
		if finding.Fixable() {
			path := realPath(finding.fix.file.Path)
			byFile[path] = append(byFile[path], finding)
		}
	}
	rules := Rules()
	var mended []*Diagnostic
	for _, findings := range byFile {
		first := slices.MinFunc(findings, func(a, b *Diagnostic) int {
			return cmp.Compare(slices.Index(rules, a.Rule), slices.Index(rules, b.Rule))
		})
		chosen := apart(slices.DeleteFunc(findings, func(f *Diagnostic) bool { return f.Rule != first.Rule }))
		if err := d.apply(chosen); err != nil {
			return nil, err
		}
		mended = append(mended, chosen...)
	}
	return mended, nil
}

// apart leaves out each finding whose edits touch those of an earlier one,
// unless it asks for the very same fix.
func apart(findings []*Diagnostic) []*Diagnostic {
	slices.SortStableFunc(findings, func(a, b *Diagnostic) int {
		startA, _ := a.fix.span()
		startB, _ := b.fix.span()
		return cmp.Compare(startA, startB)
	})
	var chosen []*Diagnostic
	reached := -1
	for _, finding := range findings {
		start, end := finding.fix.span()
		if start > reached || slices.Equal(finding.fix.edits, chosen[len(chosen)-1].fix.edits) {
			chosen, reached = append(chosen, finding), end
		}
	}
	return chosen
}

// apply makes the fixes of findings in one file.
func (d draft) apply(findings []*Diagnostic) error {
	var (
		edits, last []textfile.Edit
		file        *textfile.File
	)
	first := findings[0].fix
	change := d.change(first.file.Path)
	if first.asUTF8 {
		file = first.file
	}
	for _, finding := range findings {
		change.Executable = change.Executable || finding.fix.executable
		if f := finding.fix; len(f.edits) > 0 && !slices.Equal(f.edits, last) {
			edits, last, file = append(edits, f.edits...), f.edits, f.file
		}
	}
	if file == nil {
		return nil
	}
	if change.New == nil {
		change.Old = file.Encoding.Encode(file.Text)
	}
	var err error
	if change.New, err = file.Apply(edits...); first.asUTF8 {
		change.New = file.Text
	}
	return err
}

// span returns the bytes from the first edit to the last.
func (f *fix) span() (start, end int) {
	for i, edit := range f.edits {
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
