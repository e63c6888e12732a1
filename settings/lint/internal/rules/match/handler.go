package match

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/weburl"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/answer"
)

// Handlers holds the rules about a handler's type and fields.
var Handlers = check.Family{
	Title: "Handlers that load and do nothing",
	Rules: []*check.Rule{typeNotRun, emptyHandler, urlScheme, headerVariable, timeoutInMilliseconds},
	Check: func(p *check.Pass) {
		for _, h := range p.Hooks {
			checkType(p, h)
			checkEmpty(p, h)
			checkTimeout(p, h)
			if h.Type == schema.HTTP {
				checkScheme(p, h)
				checkRequestVariables(p, h)
			}
		}
	},
}

var typeNotRun = &check.Rule{
	Name:     "type-not-run",
	Severity: check.Error,
	Summary:  "a type of handler that its event does not run",
	Explanation: "Every event runs commands, but only some run `http`, `mcp_tool`, `prompt` or `agent` handlers. " +
		"On the other events such a handler loads and is listed, but never runs. An `mcp_tool` handler also does not run at start-up, before its server is connected.\n\n" +
		"A prompt handler asks a model for a verdict. It does not add its text to the conversation: for that, print the text from a command.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"SessionStart": [
  {"hooks": [{"type": "prompt", "prompt": "Use pnpm, not npm."}]}
]}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"SessionStart": [
  {"hooks": [{"type": "command", "command": "echo 'Use pnpm, not npm.'"}]}
]}}
`}},
}

func checkType(p *check.Pass, h *check.Handler) {
	switch n := h.Node.Get("type"); {
	case h.EventInfo == nil || h.Type.Fields() == nil:
	case p.NeverReason(h, hook.TypeNotRun) != nil:
		hint := "use the type " + phrase.Or(h.EventInfo.Types)
		if h.Type == schema.Prompt && h.EventInfo.Text {
			hint = "to tell Claude something, use a command that prints it"
		}
		p.ReportValue(typeNotRun, n, "%s does not run %s handlers, so this one never runs", h.Event, h.Type).WithHint(hint)
	case (h.Type == schema.Prompt || h.Type == schema.Agent) && h.EventInfo.Block == "":
		p.ReportValue(answer.EventCannotBlock, n, "on %s, a model's verdict cannot block or approve anything", h.Event).
			WithHint("to block a call, move the handler to PreToolUse")
	case h.Type == schema.MCPTool && h.EventInfo.NoServersAt != "" && p.Matcher(h).Match(h.EventInfo.NoServersAt):
		d := p.ReportValue(typeNotRun, n, "no MCP server is connected at %s, so this handler does not run then", h.EventInfo.NoServersAt).
			WithHint("use a command, or match only the other values")
		if p.NeverReason(h, hook.NoServerYet) == nil {
			d.As(check.Warning)
		}
	}
}

var emptyHandler = &check.Rule{
	Name:        "empty-handler",
	Severity:    check.Warning,
	Summary:     "a handler whose command or prompt is empty",
	Explanation: "An empty command or prompt is valid, but does nothing. It often comes from a template whose variable was not set.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: `{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": ""}]}
]}}
`}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.StopHook}},
}

func checkEmpty(p *check.Pass, h *check.Handler) {
	for _, field := range []string{"command", "prompt"} {
		if n := h.Node.Get(field); n.Is(jsondoc.String) && strings.TrimSpace(n.Text) == "" && strings.TrimSpace(h.Text()) == "" {
			p.ReportValue(emptyHandler, n, "this handler's %s is empty, so it does nothing", field).WithHint("fill it in, or remove the handler")
		}
	}
}

var urlScheme = &check.Rule{
	Name:     "url-scheme",
	Severity: check.Error,
	Summary:  "an http handler whose URL is not http",
	Explanation: "Claude Code loads a URL with any scheme, and reads `localhost:8080/stop` as having the scheme `localhost`. " +
		"It can post only to `http` and `https`, so the hook fails each time, and a failure blocks nothing.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeURL + `"localhost:8080/stop"` + example.AfterField}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeURL + example.CheckURL + example.AfterField}},
}

func checkScheme(p *check.Pass, h *check.Handler) {
	if u, ok := weburl.Parse(h.URL); ok && u.Scheme != "http" && u.Scheme != "https" {
		p.ReportValue(urlScheme, h.Node.Get("url"), "Claude Code reads %q as this URL's scheme, so it cannot post to it", u.Scheme).
			WithHint("start it with http:// or https://")
	}
}

var headerVariable = &check.Rule{
	Name:     "header-variable",
	Severity: check.Warning,
	Summary:  "a variable that an http handler does not fill in",
	Explanation: "`$NAME` in an http handler's header is filled in only if the handler's `allowedEnvVars` lists it, " +
		"and the setting `httpHookAllowedEnvVars`, if it is set, lists it too. " +
		"Otherwise it becomes the empty string, the server refuses the request, and the hook decides nothing. In a URL it is never filled in.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeURL + example.CheckURL + `,
  "headers": {"Authorization": "Bearer $HOOK_TOKEN"}` + example.AfterField}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeURL + example.CheckURL + `,
  "headers": {"Authorization": "Bearer $HOOK_TOKEN"},
  "allowedEnvVars": ["HOOK_TOKEN"]` + example.AfterField}},
}

func checkRequestVariables(p *check.Pass, h *check.Handler) {
	for _, name := range variablesIn(h.URL) {
		p.ReportValue(headerVariable, h.Node.Get("url"), "$%s is sent as it is written, since only headers take variables", name).
			WithHint("write the value out, or send it in a header")
	}
	var permitted []any
	limited := false
	if p.Config != nil {
		value, _ := p.Config.Value("httpHookAllowedEnvVars")
		permitted, limited = value.([]any)
	}
	for _, header := range h.Node.Get("headers").Members() {
		for _, name := range variablesIn(header.Str()) {
			const empty = "$%s is sent empty, since %s does not list it"
			switch {
			case !slices.Contains(h.AllowedEnvVars, name):
				p.ReportValue(headerVariable, header, empty, name, "allowedEnvVars").WithHint(fmt.Sprintf("add %q to the handler's allowedEnvVars", name))
			case limited && !slices.Contains(permitted, any(name)):
				p.ReportValue(headerVariable, header, empty, name, "the setting httpHookAllowedEnvVars").WithHint(fmt.Sprintf("add %q to it", name))
			}
		}
	}
}

func variablesIn(text string) (names []string) {
	os.Expand(text, func(name string) string {
		if isVariableName(name) {
			names = append(names, name)
		}
		return ""
	})
	return names
}

func isVariableName(name string) bool {
	return name != "" && (name[0] == '_' || 'A' <= name[0] && name[0] <= 'Z')
}

var timeoutInMilliseconds = &check.Rule{
	Name:     "timeout-in-milliseconds",
	Severity: check.Warning,
	Summary:  "a timeout that looks like milliseconds",
	Explanation: "`timeout` is in seconds, so `5000` lets a hook that hangs stall the session for 83 minutes. " +
		"A value of 1000 or more is reported, unless it looks like a deliberate number of minutes, such as 1800 or 3600.",
	Wrong: check.Example{{Path: check.ProjectSettings, Content: example.BeforeField + `"timeout": 5000` + example.AfterField}},
	Right: check.Example{{Path: check.ProjectSettings, Content: example.BeforeField + `"timeout": 5` + example.AfterField}},
}

func checkTimeout(p *check.Pass, h *check.Handler) {
	if !looksLikeMilliseconds(h.Timeout) {
		return
	}
	n := h.Node.Get("timeout")
	span := fmt.Sprintf("%.0f minutes", h.Timeout/60)
	if h.Timeout >= 2*3600 {
		span = fmt.Sprintf("%.0f hours", h.Timeout/3600)
	}
	p.ReportValue(timeoutInMilliseconds, n, "timeout is in seconds, so %s lets a stuck hook run for %s", n.Text, span).
		WithHint(fmt.Sprintf("did you mean %g?", h.Timeout/1000))
}

// looksLikeMilliseconds tells 3000 and 1500 from 1200, 3600 and 86400, which
// are round numbers of minutes or hours and not of seconds.
func looksLikeMilliseconds(timeout float64) bool {
	return timeout >= 1000 && (math.Mod(timeout, 500) == 0 || math.Mod(timeout, 300) != 0)
}
