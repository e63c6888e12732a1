package lint

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

const baselineVersion = 1

// A baseline is the file of findings that a team has accepted for now.
type baseline struct {
	Version  int            `json:"version"`
	Findings []knownFinding `json:"findings"`
}

// A knownFinding identifies a finding without its line, so that it survives edits elsewhere
// in the file. Its text is a digest, because a finding may be about a credential.
type knownFinding struct {
	File   string `json:"file"` // from the baseline's folder
	Rule   string `json:"rule"`
	Digest string `json:"digest"` // of the offending text, without white space
}

func identify(d *Diagnostic, dir string) knownFinding {
	text := []byte(d.Pos.File.Line(d.Pos.Line()))
	if d.End > d.Pos.Offset {
		text = d.Pos.File.Text[d.Pos.Offset:d.End]
	}
	sum := sha256.Sum256(bytes.Join(bytes.Fields(text), nil))
	file, err := filepath.Rel(dir, d.Pos.Path())
	if err != nil {
		file = d.Pos.Path() // on another drive, or not a file
	}
	return knownFinding{filepath.ToSlash(file), d.Rule.Name, hex.EncodeToString(sum[:6])}
}

// Baseline plans to write the report's findings to a file, for [Request.Baseline].
// It refuses to replace a file that is not a baseline.
func (r *Report) Baseline(path string) (*Plan, error) {
	change := &Change{Path: path}
	switch _, old, err := readBaseline(vfs.FS{}, path); {
	case old != nil && len(bytes.TrimSpace(old.Text)) == 0, old != nil && bytes.Contains(old.Text, []byte(`"digest"`)), err == nil:
		change.Old = old.Encoding.Encode(old.Text) // also one with a merge conflict, which this resolves
	case !textfile.Absent(err):
		return nil, err
	}
	b := baseline{Version: baselineVersion, Findings: []knownFinding{}}
	for _, d := range r.Diagnostics {
		b.Findings = append(b.Findings, identify(d, filepath.Dir(path)))
	}
	slices.SortFunc(b.Findings, func(a, b knownFinding) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Digest, b.Digest))
	})
	content, err := json.MarshalIndent(b, "", "  ")
	change.New = slices.Concat(content, []byte("\n"))
	return &Plan{Found: r, Left: r, Changes: []*Change{change}}, err
}

func readBaseline(files vfs.FS, path string) (b baseline, text *textfile.File, err error) {
	if text, err = files.ReadText(path); err != nil {
		return b, nil, fmt.Errorf("cannot read the baseline: %w", err)
	}
	switch err := json.Unmarshal(text.Text, &b); {
	case err != nil:
		return b, text, fmt.Errorf("%s is not a valid baseline: %w", path, err)
	case b.Version > baselineVersion:
		return b, nil, fmt.Errorf("%s was written by a newer hookpkg; upgrade to read it", path)
	case b.Version < 1 || b.Findings == nil:
		return b, text, fmt.Errorf("%s is not a baseline: it has no version or no findings", path)
	}
	return b, text, nil
}

// dropKnown removes one finding for each entry of a baseline, so that a copy of a known mistake is new.
func (r *Report) dropKnown(files vfs.FS, path string) error {
	b, _, err := readBaseline(files, path)
	if err != nil {
		return err
	}
	left := map[knownFinding]int{}
	for _, known := range b.Findings {
		left[known]++
	}
	all := len(r.Diagnostics)
	r.Diagnostics = slices.DeleteFunc(r.Diagnostics, func(d *Diagnostic) bool {
		known := identify(d, filepath.Dir(path))
		left[known]--
		return left[known] >= 0
	})
	r.Known = all - len(r.Diagnostics)
	return nil
}
