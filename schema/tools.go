package schema

import "slices"

// A Tool is one of the client's built-in tools.
type Tool struct {
	Name   string
	Former []string // earlier names, which matchers and `if` still honour

	// Subject is the input field that the content of a call such as
	// Bash(ls) stands for, and Rule is how an `if` is compared with it.
	Subject string
	Rule    RuleKind
}

// A RuleKind is the way in which the content of an `if` is matched.
type RuleKind int

// The kinds of rule.
const (
	NoRule      RuleKind = iota // content never matches
	CommandRule                 // against each simple command
	PathRule                    // as a gitignore line
	PatternRule                 // as a wildcard
)

// Tools holds the built-in tools. Those of MCP servers are named mcp__SERVER__TOOL.
var Tools = []Tool{
	{Name: "Bash", Subject: "command", Rule: CommandRule},
	{Name: "Edit", Subject: "file_path", Rule: PathRule},
	{Name: "Write", Subject: "file_path", Rule: PathRule},
	{Name: "Read", Subject: "file_path", Rule: PathRule},
	{Name: "NotebookEdit", Subject: "notebook_path", Rule: PathRule},
	{Name: "Glob", Subject: "pattern", Rule: PatternRule},
	{Name: "Grep", Subject: "pattern", Rule: PatternRule},
	{Name: "Agent", Subject: "subagent_type", Former: []string{"Task"}},
	{Name: "PowerShell", Subject: "command"},
	{Name: "Skill", Subject: "skill"},
	{Name: "WebFetch", Subject: "url"},
	{Name: "WebSearch", Subject: "query"},
	{Name: "ListAgents", Former: []string{"ListPeers"}},
	{Name: "ListMcpResourcesTool", Former: []string{"ListMcpResources"}},
	{Name: "ReadMcpResourceDirTool", Former: []string{"ReadMcpResourceDir"}},
	{Name: "ReadMcpResourceTool", Former: []string{"ReadMcpResource"}},
	{Name: "SendUserMessage", Former: []string{"Brief"}},
	{Name: "SetGoal", Former: []string{"ProposeGoal"}},
	{Name: "TaskStop", Former: []string{"KillShell", "KillBash"}},
	{Name: "Artifact"}, {Name: "AskUserQuestion"}, {Name: "ClaudeDesign"},
	{Name: "CronCreate"}, {Name: "CronDelete"}, {Name: "CronList"}, {Name: "EndConversation"},
	{Name: "EnterPlanMode"}, {Name: "EnterWorktree"}, {Name: "ExitPlanMode"}, {Name: "ExitWorktree"},
	{Name: "LSP"}, {Name: "Monitor"}, {Name: "OfferChromeSetup"}, {Name: "Projects"}, {Name: "propose_skills"},
	{Name: "PushNotification"}, {Name: "ReadNotifications"}, {Name: "RemoteTrigger"}, {Name: "ReportFindings"},
	{Name: "ScheduleWakeup"}, {Name: "SendFeedback"}, {Name: "SendMessage"}, {Name: "SendUserFile"},
	{Name: "ShareOnboardingGuide"}, {Name: "ShowOnboardingRolePicker"}, {Name: "SubagentHandback"},
	{Name: "TaskCreate"}, {Name: "TaskGet"}, {Name: "TaskList"}, {Name: "TaskUpdate"},
	{Name: "TodoWrite"}, {Name: "ToolSearch"}, {Name: "WaitForMcpServers"}, {Name: "Workflow"},
}

// NotTools maps names that people take for tools, and that match nothing, to
// the tool that does the job, if one does.
var NotTools = map[string]string{
	"MultiEdit": "Edit", "Update": "Edit", "NotebookRead": "Read", "View": "Read",
	"Shell": "Bash", "LS": "", "BashOutput": "", "TaskOutput": "",
}

// LookupTool returns the tool that has or had exactly this name, or nil.
func LookupTool(name string) *Tool {
	for i, tool := range Tools {
		if tool.Name == name || slices.Contains(tool.Former, name) {
			return &Tools[i]
		}
	}
	return nil
}

// ToolNames returns the current name of every built-in tool.
func ToolNames() []string {
	names := make([]string, len(Tools))
	for i, tool := range Tools {
		names[i] = tool.Name
	}
	return names
}
