package lsp

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hooktest"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// check returns the diagnostics of every open document.
func (s *Server) check(ctx context.Context) map[*document][]diagnostic {
	files, all := s.files(), map[*document][]diagnostic{}
	request := lint.Request{Paths: s.Paths, SearchPath: s.SearchPath, Load: settings.Options{FS: files}}
	var linted []*document
	for _, doc := range s.documents {
		all[doc], doc.findings = nil, nil
		switch name := schemaOf(doc.Path); {
		case name == "hooktest":
			for _, fault := range hooktest.Check(doc.File) {
				all[doc] = append(all[doc], doc.errorAt(fault.Pos.Offset, fault.Message))
			}
		case name != "" || filepath.Ext(doc.Path) != ".json": // lint would take other JSON for a template
			linted, request.Targets = append(linted, doc), append(request.Targets, doc.Path)
		}
	}
	if linted == nil {
		return all
	}
	slices.Sort(request.Targets)
	report, err := lint.Run(ctx, request)
	for _, doc := range linted {
		if err != nil {
			all[doc] = []diagnostic{doc.errorAt(0, "this file was not checked: "+err.Error())}
			continue
		}
		for _, finding := range report.Diagnostics {
			if path := finding.Pos.Path(); path == doc.Path || files.Real(path) == files.Real(doc.Path) {
				doc.findings, all[doc] = append(doc.findings, finding), append(all[doc], diagnosticOf(finding))
			}
		}
	}
	return all
}

func (doc *document) errorAt(offset int, message string) diagnostic {
	return diagnostic{Range: spanOf(doc.File, offset, offset), Severity: severityError, Source: "hookpkg", Message: message}
}

func diagnosticOf(d *lint.Diagnostic) diagnostic {
	return diagnostic{
		Range: spanOf(d.Pos.File, d.Pos.Offset, d.End), Severity: severityError + int(lint.Error-d.Severity),
		Code: d.Rule.Name, Source: "hookpkg", Message: d.Text(),
	}
}

// codeActions offers the fixes of the findings on the lines of a range.
func (s *Server) codeActions(doc *document, p params) any {
	actions := []object{}
	for _, finding := range doc.findings {
		file, edits := finding.Edits()
		shown := diagnosticOf(finding)
		if len(edits) == 0 || shown.Range.End.Line < p.Range.Start.Line || shown.Range.Start.Line > p.Range.End.Line {
			continue
		}
		uri, changes := doc.uri, []textEdit{}
		if file != finding.Pos.File {
			uri = uriOf(file.Path)
		}
		for _, edit := range edits {
			changes = append(changes, textEdit{spanOf(file, edit.Start, edit.End), edit.Text})
		}
		title := "Fix " + finding.Rule.Name
		if finding.Hint != "" {
			title += ": " + finding.Hint
		}
		actions = append(actions, object{
			"title": title, "kind": "quickfix", "isPreferred": true,
			"diagnostics": []diagnostic{shown}, "edit": object{"changes": object{uri: changes}},
		})
	}
	return actions
}
