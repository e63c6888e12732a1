package lint

import (
	"path/filepath"
	"slices"
	"sort"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/file"
)

// dropUnsafeFixes removes the fixes that would discard a comment, or change a
// file that is managed, installed, or may be another program's.
func (d *driver) dropUnsafeFixes(p *check.Pass) {
	readOnly := map[string]bool{}                                           // by file
	comments, bundled := map[string]check.Edits{}, map[string]check.Edits{} // by file, the bytes that must stay
	for _, f := range p.Files {
		foreign := f.Format == schema.HooksFormat && p.Plugins == nil && f.Root != nil && f.Root.Get("hooks") == nil && !namesPluginRoot(f.Text)
		if f.Format == schema.ManagedFormat || f.Path == settings.InlinePath || foreign {
			readOnly[f.Path] = true
		}
		for _, fault := range f.Faults {
			if fault.Kind == schema.FaultComment {
				comments[f.Path] = append(comments[f.Path], textfile.Edit{Start: fault.Pos.Offset, End: fault.Pos.Offset + 1})
			}
		}
	}
	// An edit to a bundle's handler, or to its matcher, would be drift.
	for _, h := range p.Hooks {
		for _, n := range []*jsondoc.Node{h.Node, h.Group.Get("matcher")} {
			if h.Bundle != nil && n != nil {
				bundled[n.File.Path] = append(bundled[n.File.Path], textfile.Edit{Start: n.Start, End: n.End})
			}
		}
	}
	for _, ranges := range bundled {
		slices.SortFunc(ranges, func(a, b textfile.Edit) int { return a.Start - b.Start })
	}
	for _, finding := range p.Findings {
		if finding.Fix == nil {
			continue
		}
		path := finding.Fix.File.Path
		if _, known := readOnly[path]; !known {
			readOnly[path] = d.isInstalled(path)
		}
		// Joining two lists moves a bundle's group whole, which is not drift.
		drifts := finding.Rule != file.DuplicateKey && overlap(finding.Fix.Edits, bundled[path])
		if readOnly[path] || drifts || overlap(finding.Fix.Edits, comments[path]) {
			finding.Fix = nil
		}
	}
}

// isInstalled reports whether a path is an administrator's, or in a copy that an
// installer keeps. Either the path or that place may be reached through a link.
func (d *driver) isInstalled(path string) bool {
	resolved := d.files.Real(path)
	return inStore(path) || inStore(resolved) || slices.ContainsFunc(installedPlaces(d.req.Paths), func(dir string) bool {
		return dir != "" && (fspath.Within(dir, path) || fspath.Within(d.files.Real(dir), resolved))
	})
}

func installedPlaces(own settings.Paths) []string {
	places := []string{own.Managed, own.Plugins()}
	if own.Config != "" {
		places = append(places, plugin.UserStore(own.Config).Dir)
	}
	return places
}

func inStore(path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if isStore(path) {
			return true
		}
	}
	return false
}

// overlap reports whether an edit touches one of the ranges, which are sorted and disjoint.
func overlap(changes, ranges check.Edits) bool {
	return slices.ContainsFunc(changes, func(change textfile.Edit) bool {
		i := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > change.Start })
		return i < len(ranges) && ranges[i].Start < change.End
	})
}
