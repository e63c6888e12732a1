package permission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// A Call is one use of a tool.
type Call struct {
	Tool  string
	Input map[string]any // the tool_input, as encoding/json decodes it
	Dir   string         // the current folder; by default the start folder
	Mode  Mode           // by default the policy's

	// Hook is what the PreToolUse hooks answered together: Allow, Ask, Deny or "".
	Hook Decision
	// Updated is the hooks' updatedInput, if they gave one.
	Updated map[string]any
}

func (c Call) field(name string) string {
	value, _ := c.Input[name].(string)
	return value
}

// subject returns the command, path, address or name that the call is about.
func (c Call) subject() string {
	if tool := schema.LookupTool(c.Tool); tool != nil {
		return c.field(tool.Subject)
	}
	return ""
}

// A judge knows what the content of rules means for one call. A method returns
// nil if it has nothing to say.
type judge interface {
	// restricted looks for a deny rule or an ask rule that matches.
	restricted(list Decision) *Result
	// protected looks for something that prompts whatever the allow rules say.
	protected() *Result
	// own is the tool's own test, which always allows or asks.
	own() *Result
}

func (p *Policy) judge(call Call) judge {
	switch {
	case call.Tool == "Bash", call.Tool == "Monitor":
		return p.bashJudge(call)
	case isFileTool(call.Tool):
		return p.fileJudge(call)
	}
	return nameJudge{p, call}
}

// Decide returns what Claude Code does with a call, before any PermissionRequest
// hook or the user answers.
func (p *Policy) Decide(call Call) Result {
	call.Tool, call.Dir, call.Mode = currentName(call.Tool), cmp.Or(call.Dir, p.config.Paths.Start), cmp.Or(call.Mode, p.Mode)
	result := p.decide(call)
	if _, err := ParseMode(string(call.Mode)); err != nil && result.Decision != Deny {
		result = probablyAsks("hookpkg does not know the mode %s", quote(string(call.Mode)))
	}
	if result.Decision == Ask && result.Cause == ByDefault {
		result = cmp.Or(p.blameIgnored(call), result)
	}
	p.doubtSandbox(call, result)
	if result.Decision == Ask && result.Cause != ByHook {
		p.replacePrompt(call.Mode, result)
	}
	result.Mode = call.Mode
	return *result
}

// decide follows the order of docs/client/permissions.md, where the first step that applies decides.
func (p *Policy) decide(call Call) *Result {
	if result := p.deniedBeforeHooks(call); result != nil {
		return result
	}
	if call.Hook == Deny {
		return decided(Deny, ByHook, "a PreToolUse hook denies the call")
	}
	if call.Updated != nil {
		call.Input = call.Updated
	}
	j := p.judge(call)
	for _, list := range []Decision{Deny, Ask} {
		if result := cmp.Or(p.wholeTool(list, call.Tool), p.byField(list, call), j.restricted(list)); result != nil {
			return result
		}
	}
	if result := j.protected(); result != nil {
		return result
	}
	if call.Hook == Ask {
		return decided(Ask, ByHook, "a PreToolUse hook asks for confirmation")
	}
	result := p.granted(call, j)
	if call.Mode == Plan {
		return cmp.Or(p.inPlanMode(call, result), result)
	}
	return result
}

// deniedBeforeHooks looks for the rules that act before hooks can rewrite the input (hook-pre-deny).
func (p *Policy) deniedBeforeHooks(call Call) *Result {
	result := p.wholeTool(Deny, call.Tool)
	if result == nil && call.Updated != nil && slices.Contains([]string{"Read", "Edit", "Write"}, call.Tool) {
		return p.judge(call).restricted(Deny)
	}
	return result
}

// granted returns the first thing that allows a call, or else the reason why the tool asks.
func (p *Policy) granted(call Call, j judge) *Result {
	switch {
	case call.Hook == Allow:
		return decided(Allow, ByHook, "a PreToolUse hook allows the call")
	case call.Mode == Bypass:
		return decided(Allow, ByMode, "the mode is %s, and no deny or ask rule matches", Bypass)
	case call.Tool == "Bash" && p.usesSafetyCheck(call.Mode):
		return j.own() // the safety check sets a bare Bash rule aside (mode-plan-other-tools)
	}
	if file, ok := j.(fileJudge); ok && !p.inFolders(file.at) {
		bare := p.find(Allow, func(r *Rule) bool { return r.Content == "" && !r.staysInFolders() && r.namesTool(call.Tool) })
		return cmp.Or(matched(bare, "every "+call.Tool+" call"), j.own())
	}
	if result := p.wholeTool(Allow, call.Tool); result != nil {
		return result
	}
	return j.own()
}

// inPlanMode returns what plan mode puts in the place of a result, or nil (mode-plan*).
func (p *Policy) inPlanMode(call Call, result *Result) *Result {
	switch {
	case isEditTool(call.Tool):
		return decided(Ask, ByMode, "the mode is %s, which asks about every edit", Plan)
	case strings.HasPrefix(call.Tool, mcpPrefix):
		asked := decided(Ask, ByMode, "the mode is %s, which asks about an MCP tool unless its server declares it read-only", Plan)
		asked.Unsure = result.Decision == Allow || p.usesSafetyCheck(Plan)
		return asked
	}
	return nil
}

func (p *Policy) wholeTool(list Decision, tool string) *Result {
	return matched(p.findWhole(list, tool), "every "+tool+" call")
}

// byField looks for a rule of the form Tool(field:value) (parameter-rules).
func (p *Policy) byField(list Decision, call Call) *Result {
	var name string
	rule := p.findContent(list, call.Tool, func(content string) bool {
		var want string
		name, want, _ = strings.Cut(content, ":")
		name = strings.TrimSpace(name)
		switch value := call.Input[name].(type) {
		case nil, map[string]any, []any:
			return false
		default:
			return want != "" && !slices.Contains(contentFields, name) && pattern.Wildcard(want, fmt.Sprint(value))
		}
	})
	return matched(rule, "the call's "+name)
}

// blameIgnored returns a result that names the ignored rules which would have allowed a call, or nil.
func (p *Policy) blameIgnored(call Call) *Result {
	if !slices.ContainsFunc(p.Rules, func(r *Rule) bool { return r.List == Allow && r.Ignored != "" }) {
		return nil
	}
	lenient := *p
	lenient.inForce = map[Decision][]*Rule{Deny: p.inForce[Deny], Ask: p.inForce[Ask], Allow: slices.Clone(p.inForce[Allow])}
	for _, rule := range p.Rules {
		if rule.List == Allow && rule.Ignored != "" {
			lenient.inForce[Allow] = append(lenient.inForce[Allow], rule)
		}
	}
	would := lenient.decide(call)
	ignored := slices.DeleteFunc(would.Rules, func(r *Rule) bool { return r.Ignored == "" })
	if would.Decision != Allow || len(ignored) == 0 {
		return nil
	}
	result := decided(Ask, ByIgnored, "%s would allow the call, but it is ignored because %s", ignored[0], ignored[0].Ignored)
	result.Rules = ignored
	return result
}

// doubtSandbox marks a prompt that the sandbox, which is not recorded, may do away with.
func (p *Policy) doubtSandbox(call Call, result *Result) {
	enabled, _ := p.config.Value("sandbox", "enabled")
	autoAllow, _ := p.config.Value("sandbox", "autoAllowBashIfSandboxed")
	if call.Tool == "Bash" && result.Decision == Ask && result.Cause == ByDefault && enabled == true && autoAllow != false {
		result.Unsure = true
		result.Why += ", but the sandbox is enabled and may run the command without a prompt"
	}
}

// replacePrompt applies the modes and settings under which the user is not prompted.
func (p *Policy) replacePrompt(mode Mode, result *Result) {
	var denier string
	if mode == DontAsk {
		denier = "the mode is " + string(DontAsk)
	} else if set, _ := p.config.Value("permissions", "denyInsteadOfPrompting"); set == true {
		denier = "denyInsteadOfPrompting is set"
	}
	switch {
	case p.usesSafetyCheck(mode) && result.Cause != ByRule && result.Cause != ByMode:
		result.Decision, result.Cause, result.Unsure = Unknown, ByMode, false
		result.Why += fmt.Sprintf("; in %s mode a safety check by a model then decides", mode)
	case denier != "" && result.Unsure:
		result.Why += "; " + denier + ", so a prompt would become a denial"
	case denier != "":
		result.Decision, result.Cause = Deny, ByMode
		result.Why += "; " + denier + ", so the call is denied without a prompt"
	}
}
