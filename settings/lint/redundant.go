package lint

import (
	"slices"

	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// makesRedundant says, by the names of rules, which findings follow from another
// one. A rule reports whatever it sees, and this table keeps one mistake from
// being reported several times.
//
// A finding hides only findings that share its subject (see [check.Pass.About])
// and that are no more severe than itself.
var makesRedundant = map[string][]string{
	// A key that makes Claude Code drop something is not also an unknown key.
	"missing-wrapper":     keyRules,
	"misplaced-hooks":     keyRules,
	"hooks-shape":         keyRules,
	"handler-type":        keyRules,
	"handler-field":       keyRules,
	"invalid-setting":     keyRules,
	"invalid-manifest":    keyRules,
	"invalid-marketplace": keyRules,
	"invalid-policy":      {"misspelt-key", "misplaced-key", "ignored-key", "credential"},

	// A misspelt or misplaced list of rules has a finding that can correct it.
	"misspelt-key":            {"ineffective-permissions"},
	"misplaced-key":           {"ineffective-permissions"},
	"ineffective-permissions": {"ignored-key"},

	// Matchers and conditions.
	"matcher-not-a-name": {"if-against-matcher"},
	"matcher-case":       {"if-against-matcher"},
	"matcher-unknown":    {"if-against-matcher"},
	"if-never-matches":   {"if-against-matcher"},

	// Commands and scripts.
	"placeholder-refused": { // the command never starts
		"shell-syntax-error", "code-syntax-error", "wrong-interpreter", "bash-only-syntax", "placeholder-not-expanded", "exec-form-has-no-shell",
		"unquoted-placeholder", "relative-script-path", "personal-path", "program-not-found", "code-not-checked",
	},
	"wrong-interpreter":        {"module-not-loaded", "shell-syntax-error", "code-syntax-error", "bash-only-syntax", "code-not-checked"},
	"exec-form-has-no-shell":   {"placeholder-not-expanded", "relative-script-path", "script-missing", "program-not-found"},
	"placeholder-not-expanded": {"relative-script-path", "script-missing", "program-not-found"},
	"relative-script-path":     {"script-missing"},
	"personal-path":            {"script-missing", "program-not-found"},

	// Answers.
	"guard-exits-1":     {"output-unseen"},
	"answer-not-read":   {"answer-event-name", "answer-invalid", "answer-misplaced", "event-cannot-block", "partial-updated-input"},
	"answer-event-name": {"answer-invalid", "event-cannot-block", "partial-updated-input"},
	"answer-invalid":    {"event-cannot-block", "partial-updated-input"},
	"answer-misplaced":  {"event-cannot-block", "partial-updated-input"},
}

var keyRules = []string{"misspelt-key", "misplaced-key", "ignored-key"}

// dropRedundant returns the findings that no other one makes redundant.
func dropRedundant(findings []*check.Finding) []*check.Finding {
	type hidden struct {
		rule    string
		subject any
	}
	upTo := map[hidden]Severity{}
	for _, cause := range findings {
		for _, rule := range makesRedundant[cause.Rule.Name] {
			key := hidden{rule, cause.Subjects()[0]}
			upTo[key] = max(upTo[key], cause.Severity)
		}
	}
	return slices.DeleteFunc(findings, func(f *check.Finding) bool {
		return slices.ContainsFunc(f.Subjects(), func(subject any) bool { return f.Severity <= upTo[hidden{f.Rule.Name, subject}] })
	})
}
