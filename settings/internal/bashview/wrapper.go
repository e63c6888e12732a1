package bashview

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A wrapper is a program that runs the command in its arguments.
type wrapper struct {
	valued   string // the flags that take a value
	operands int    // how many come before the command
	inline   string // the flag whose value is the command
	// form marks a harmless wrapper, which allow rules look through too. It is a
	// regular expression for the only arguments with which it is recognised.
	form string
}

// wrappers holds those that Claude Code looks behind (if-bash-wrapper*, bash-wrappers-*).
var wrappers = map[string]wrapper{
	"timeout": {
		operands: 1, valued: "-s -k --signal --kill-after",
		form: `( (--foreground|--preserve-status|--verbose|-v|(--signal|--kill-after)[= ]\S+|-[ks] ?\S+))*( --)? \d+(\.\d+)?[smhd]?`,
	},
	"nice":    {valued: "-n", form: `( -n -?\d+| -\d+)?( --)?`},
	"stdbuf":  {form: `( -[ioe][LN\d]+)+( --)?`},
	"time":    {form: `( -p)?( --)?`},
	"nohup":   {form: `( --)?`},
	"command": {form: `( -p+)*( --)?`},
	"builtin": {form: `( --)?`},
	"noglob":  {form: `( --)?`},

	"env":       {valued: "-u -C --unset --chdir", inline: "-S"},
	"sudo":      {valued: "-u -g -C -D -h -p -r -t -T -U --user --group"},
	"doas":      {valued: "-u -C"},
	"pkexec":    {valued: "--user"},
	"exec":      {valued: "-a"},
	"xargs":     {valued: "-I -n -P -L -d -s -E -a"},
	"watch":     {valued: "-n --interval"},
	"ionice":    {valued: "-c -n"},
	"strace":    {valued: "-o -e -p -s"},
	"ltrace":    {valued: "-o -e -p -s"},
	"nsenter":   {valued: "-t --target"},
	"flock":     {operands: 1, valued: "-w -E", inline: "-c"},
	"script":    {operands: 1, inline: "-c"},
	"taskset":   {operands: 1},
	"chrt":      {operands: 1},
	"setsid":    {},
	"unshare":   {},
	"nocorrect": {},
}

var harmlessForms = sync.OnceValue(func() *regexp.Regexp {
	var forms []string
	for name, w := range wrappers {
		if w.form != "" {
			forms = append(forms, name+w.form)
		}
	}
	return regexp.MustCompile("^(" + strings.Join(forms, "|") + ")$")
})

// IsHarmless reports whether a program is a wrapper that allow rules look through.
func IsHarmless(program string) bool { return wrappers[program].form != "" }

// Unwrap returns the command that a wrapper runs, or nil if this is no wrapper or it runs none.
func Unwrap(words []Word) []Word {
	if len(words) == 0 {
		return nil
	}
	program := words[0].Value
	w, ok := wrappers[program]
	if !ok {
		return nil
	}
	rest := words[1:]
	for operands := w.operands; len(rest) > 0; rest = rest[1:] {
		word := rest[0].Value
		isFlag := strings.HasPrefix(word, "-") && (operands > 0 || w.operands == 0)
		switch {
		case word == w.inline && w.inline != "":
			return Split(joinValues(rest[1:]), "").First()
		case isFlag && len(rest) > 1 && slices.Contains(strings.Fields(w.valued), word):
			rest = rest[1:]
		case isFlag:
		case operands > 0:
			operands--
		case w.form != "" && !harmlessForms().MatchString(joinValues(words[:len(words)-len(rest)])):
			return nil
		case program == "watch" && len(rest) == 1:
			return Split(word, "").First()
		default:
			return rest
		}
	}
	return nil
}

// IsAssignment reports whether a word has the form NAME=value.
func (w Word) IsAssignment() bool {
	name, _, ok := strings.Cut(w.Value, "=")
	return ok && name != "" && !strings.ContainsAny(name, `-/.'"$ `)
}

// maxLayers keeps a line of nothing but wrappers from taking quadratic time.
const maxLayers = 64

// spellings returns the other texts of a simple command that an `if` is tried
// on: as it is written, and what is behind its assignments and wrappers. Quotes
// stay in sight only behind harmless wrappers (if-bash-as-written).
func spellings(words []Word, asWritten bool) (texts []string) {
	for len(words) > 0 && len(texts) < 2*maxLayers {
		if asWritten {
			texts = append(texts, words[0].Source+words[0].After)
		}
		if n := slices.IndexFunc(words, func(w Word) bool { return !w.IsAssignment() }); n > 0 {
			words = words[n:]
			continue
		}
		texts = append(texts, joinValues(words))
		asWritten = asWritten && IsHarmless(words[0].Source)
		if name := path.Base(words[0].Value); name != "nice" {
			words = append([]Word{{Value: name}}, words[1:]...)
		}
		words = Unwrap(words)
	}
	return texts
}

func joinValues(words []Word) string {
	values := make([]string, len(words))
	for i, word := range words {
		values[i] = word.Value
	}
	return strings.Join(values, " ")
}
