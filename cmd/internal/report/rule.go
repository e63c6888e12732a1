package report

import (
	"strings"

	"github.com/hookpkg/hookpkg/settings/lint"
)

// Traits names a rule's severity, and says whether it has a fix.
func Traits(rule *lint.Rule) string {
	if rule.Fixable {
		return rule.Severity.String() + ", has a fix"
	}
	return rule.Severity.String()
}

// Sentence makes a sentence of a rule's summary.
func Sentence(summary string) string { return strings.ToUpper(summary[:1]) + summary[1:] + "." }

// Remark returns what the content of an example's file does not show, to follow its path.
func Remark(f lint.ExampleFile) string {
	switch {
	case f.Content == "":
		return " (removed)"
	case f.NotExecutable:
		return " (not executable)"
	case f.Start:
		return " (Claude Code starts in this folder)"
	case strings.HasPrefix(f.Content, "\ufeff"):
		return " (saved with a byte order mark)"
	case strings.Contains(f.Content, "\r\n"):
		return " (saved with CRLF line endings)"
	}
	return ""
}

// Visible returns a file's content without what [Remark] says in words.
func Visible(f lint.ExampleFile) string {
	return strings.NewReplacer("\ufeff", "", "\r", "").Replace(f.Content)
}
