package report

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/settings/lint"
)

const (
	sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"
	sarifRoot   = "SRCROOT"
)

type object = map[string]any

// SARIF returns the findings as a SARIF 2.1.0 log, to be encoded as JSON.
// Files below root are named relative to it, as code scanning requires.
func SARIF(diagnostics []*lint.Diagnostic, root, version string) any {
	rules := lint.Rules()
	descriptors := make([]object, len(rules))
	for i, rule := range rules {
		descriptors[i] = sarifRule(rule)
	}
	results := make([]object, len(diagnostics))
	for i, d := range diagnostics {
		results[i] = object{
			"ruleId":    d.Rule.Name,
			"ruleIndex": slices.Index(rules, d.Rule),
			"level":     d.Severity.String(),
			"message":   object{"text": d.Text()},
			"locations": []object{{"physicalLocation": sarifLocation(d, root)}},
		}
	}
	return object{
		"$schema": sarifSchema,
		"version": "2.1.0",
		"runs": []object{{
			"tool":               object{"driver": object{"name": "hookpkg", "version": version, "rules": descriptors}},
			"originalUriBaseIds": object{sarifRoot: object{"uri": strings.TrimSuffix(fileURI(root), "/") + "/"}},
			"columnKind":         "unicodeCodePoints",
			"results":            results,
		}},
	}
}

func sarifRule(rule *lint.Rule) object {
	first, _, _ := strings.Cut(rule.Explanation, "\n\n")
	return object{
		"id":                   rule.Name,
		"shortDescription":     object{"text": rule.Summary},
		"fullDescription":      object{"text": strings.Join(strings.Fields(first), " ")},
		"help":                 object{"text": rule.Explanation, "markdown": rule.Explanation},
		"defaultConfiguration": object{"level": rule.Severity.String()},
	}
}

func sarifLocation(d *lint.Diagnostic, root string) object {
	artifact := object{"uri": fileURI(d.Pos.Path())}
	if rel, ok := below(root, d.Pos.Path()); ok {
		artifact = object{"uri": (&url.URL{Path: rel}).String(), "uriBaseId": sarifRoot}
	}
	region := object{"startLine": d.Pos.Line(), "startColumn": d.Pos.Column()}
	if d.End > d.Pos.Offset {
		end := d.Pos.File.At(d.End)
		region["endLine"], region["endColumn"] = end.Line(), end.Column()
	}
	return object{"artifactLocation": artifact, "region": region}
}

func fileURI(path string) string {
	// A drive letter needs a slash in front.
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// below returns the slash-separated path from root to a file that lies under it.
func below(root, path string) (string, bool) {
	rel, ok := fspath.Below(root, path)
	return filepath.ToSlash(rel), ok
}
