package permission

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/settings/internal/bashview"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// words are a simple command, or what is left of one behind its wrappers.
type words []bashview.Word

// program returns the first word without its quotes, or "" if there is none.
func (w words) program() string {
	if len(w) == 0 {
		return ""
	}
	return w[0].Value
}

func (w words) values() []string {
	values := make([]string, len(w))
	for i, word := range w {
		values[i] = word.Value
	}
	return values
}

// String returns the command as written, but for any quotes around its program (bash-words-allow).
func (w words) String() string {
	if len(w) == 0 {
		return ""
	}
	if strings.ContainsAny(w[0].Value, " \t") || strings.ContainsAny(w[0].Source, "$=") {
		return w[0].Source + w[0].After
	}
	return w[0].Value + w[0].After
}

// spelledOut returns the command that the content of a Bash rule names in full, or "" if it has a wildcard.
func spelledOut(content string) string {
	if stem := strings.TrimSuffix(content, ":*"); isExact(stem) {
		return stem
	}
	return ""
}

// isExact reports whether the content of a Bash rule has no wildcard.
func isExact(content string) bool { return strings.Count(content, "*") == strings.Count(content, `\*`) }

// matchCommand reports whether the content of a Bash rule matches the text of
// one command (bash-rule-shapes).
func matchCommand(content, text string) bool {
	if isExact(content) {
		return content == text
	}
	if strings.HasSuffix(content, ":*") {
		text = strings.Join(strings.Fields(text), " ")
	}
	return pattern.Command(content, text)
}

// unwrap returns the command that a wrapper runs, or nil.
func (w words) unwrap() words { return bashview.Unwrap(w) }

// withoutHarmless removes the wrappers that allow rules look through (bash-wrappers-allow).
func (w words) withoutHarmless() words {
	for bashview.IsHarmless(w.program()) {
		inner := w.unwrap()
		if inner == nil || w.program() == "time" && len(inner) != len(w)-1 {
			break
		}
		w = inner
	}
	return w
}

func isAssignment(word bashview.Word) bool {
	name, _, ok := strings.Cut(word.Source, "=")
	return ok && name != "" && !strings.ContainsAny(name, `-/.'"$`)
}

func (w words) withoutAssignments(removable func(bashview.Word) bool) words {
	for len(w) > 0 && removable(w[0]) {
		w = w[1:]
	}
	return w
}

// isHarmlessAssignment reports whether allow rules look through an assignment (bash-env-prefix).
func isHarmlessAssignment(word bashview.Word) bool {
	name, value, _ := strings.Cut(word.Source, "=")
	if !isAssignment(word) || value == "" || strings.ContainsAny(value, "'\"$`\\~") {
		return false
	}
	if listed(localeVariables, name) {
		return value == "C" || value == "POSIX" || strings.HasSuffix(value, ".UTF-8")
	}
	return listed(harmlessVariables, name)
}

var bareVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\$(\w+|\W|\{.*\}|\(\(.*\)\))$`) })

// withoutExpansions removes the arguments that may be empty: an unquoted variable
// anywhere, and an unquoted substitution at the end (bash-empty-expansion-deny).
func (w words) withoutExpansions() words {
	rest := slices.DeleteFunc(slices.Clone(w[1:]), func(word bashview.Word) bool {
		return strings.HasPrefix(word.Source, "$") && bareVariable().MatchString(word.Source)
	})
	for len(rest) > 0 && slices.ContainsFunc([]string{"$(", "<(", "`"}, func(start string) bool { return strings.HasPrefix(rest[len(rest)-1].Source, start) }) {
		rest = rest[:len(rest)-1]
	}
	return append(w[:1:1], rest...)
}

// effective returns the command whose paths Claude Code checks (file-rules-reach-bash-limits).
func (w words) effective() words {
	for {
		w = w.withoutAssignments(isAssignment).withoutHarmless()
		if w.program() != "env" || w.unwrap() == nil {
			return w
		}
		w = w.unwrap()
	}
}

// layers returns the command as deny and ask rules try it: whole, and then
// without each assignment, folder and wrapper in turn (bash-wrappers-deny).
func (w words) layers() []words {
	const most = 64 // so that a line of nothing but wrappers takes no quadratic time
	var layers []words
	for len(w) > 0 && len(layers) < most {
		layers = append(layers, w)
		switch name := w.program(); {
		case isAssignment(w[0]):
			w = w.withoutAssignments(isAssignment)
		case path.Base(name) != name && name != "":
			w = slices.Clone(w)
			w[0].Value, w[0].Source = path.Base(name), path.Base(name)
		case len(w.withoutHarmless()) < len(w):
			w = w.withoutHarmless()
		default:
			w = w.unwrap()
		}
	}
	return layers
}

// allowTexts returns the texts of a command that allow rules are compared with.
func (w words) allowTexts() []string {
	inner := w.withoutAssignments(isHarmlessAssignment).withoutHarmless()
	return slices.Compact([]string{w[0].Source + w[0].After, w.String(), inner.String()})
}

// listed reports whether a list that is separated by spaces holds a word.
func listed(list, word string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
