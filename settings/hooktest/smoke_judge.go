package hooktest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

func lazyRegexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

var (
	// errorLine matches the ways in which shells, interpreters and the standard tools report an error.
	errorLine = lazyRegexp(
		`^\S+: (line )?\d+: `, `: (command )?not found$`, `(?i)no such (file|device)`, `: Permission denied`, `Argument list too long`,
		`^(\S*/)?(awk|basename|cat|cut|date|dirname|find|e?grep|head|jq|sed|sort|stat|tail|tr|xargs): `, `^parse error: `, `^fatal: `,
		`^[\w.]*(Error|Exception)( \[\w+\])?: `,
	)
	// missingField matches a crash on an input field that is absent.
	missingField = lazyRegexp(`KeyError`, `TypeError`, `NoneType`, `\bnull\b`, `(?i)missing|required`)
)

// parseObject returns the JSON object that text is, or nil.
func parseObject(text string) *jsondoc.Node {
	if n, err := jsondoc.ParseStrict(&textfile.File{Text: []byte(text)}); err == nil && n.Is(jsondoc.Object) {
		return n
	}
	return nil
}

// firstError returns the first line of standard error that reports an error, or "".
func firstError(stderr string) string {
	for line := range strings.Lines(stderr) {
		if line = strings.TrimRight(line, "\r\n"); errorLine().MatchString(line) && !strings.Contains(strings.ToLower(line), "warning") {
			return line
		}
	}
	return ""
}

func blocks(r *hook.Result) bool { return r.Decision == hook.Deny || r.Decision == hook.Block }

// judge says what is wrong with one run of a hook, or returns "".
func judge(r *hook.Result) string {
	printed := firstError(r.Stderr)
	switch {
	case r.Failure != "" && printed != "":
		return r.Failure + ": " + printed
	case r.Failure != "":
		return r.Failure
	case printed != "" && r.Exit != nil && *r.Exit == 0 && !blocks(r):
		return "it exited 0 after an error: " + printed
	case r.LostAnswer() != "":
		return "Claude Code ignores its answer: " + r.LostAnswer()
	}
	return ""
}

// everydayTools are those without which Claude cannot work.
var everydayTools = []string{"Bash", "Read", "Edit", "Write"}

// mayBlockAll reports whether a hook can be meant to block whatever reaches it: its block
// is only feedback, or its `if`, its matcher or its skill or agent does the choosing.
func mayBlockAll(h *settings.Hook, event *schema.Event) bool {
	matcher := hook.ParseMatcher(event, h.Matcher)
	switch {
	case h.If != "" || h.Part != nil:
		return true
	case event.Guard:
		return !slices.ContainsFunc(everydayTools, matcher.Match)
	}
	return !event.BlockUntold && !event.Stops || matcher.Kind == hook.MatcherList || matcher.Kind == hook.MatcherRegexp
}

// isGate reports whether a hook decides by the state of the project, such as a
// failing check: it can pass, and no script of it looks at the input.
func isGate(h *settings.Hook, site command.Site) bool {
	canPass := false
	for _, source := range command.NewResolver(disk).Resolve(h.Handler, site).Sources {
		if source.Script == nil {
			continue
		}
		looks := slices.ContainsFunc([]string{"grep", "jq", "sed", "awk"}, source.Mentions) && source.ReadsInput
		if len(source.Fields) > 0 || looks {
			return false
		}
		var refuses, passes bool
		for _, exit := range source.Exits {
			if exit.Code == 2 || exit.Answer != nil {
				refuses = true
			} else {
				passes = true
			}
		}
		canPass = canPass || refuses && passes
	}
	return canPass
}
