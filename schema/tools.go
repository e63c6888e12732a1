package schema

import "slices"

// A Tool is one of Claude Code's built-in tools.
type Tool struct {
	Name   string
	Former []string // earlier names, which matchers and `if` still honour

	// Subject is the input field that the content of a call such as
	// Bash(ls) stands for, and Rule is how an `if` is compared with it.
	Subject string
	Rule    RuleKind
	// GuardedAs names another tool whose hooks also run before this one's calls.
	GuardedAs string

	// The rest is known for the common tools only.
	Input    []string // the fields of tool_input
	Required int      // how many of them, from the first on, must be present, as strings
	// Sample is a realistic tool_input and Response a tool_response, as members of
	// a JSON object. $CWD is the current folder, and "$NAME" the input's field NAME.
	Sample, Response string
}

// A RuleKind is the way in which the content of an `if` is matched.
type RuleKind int

// The kinds of rule.
const (
	NoRule         RuleKind = iota // content never matches
	CommandRule                    // against each simple command
	PathRule                       // as a gitignore line
	PatternRule                    // as a wildcard
	PowerShellRule                 // against each command, with aliases and in any case
)

// Tools holds the built-in tools. Those of MCP servers are named mcp__SERVER__TOOL.
var Tools = []Tool{
	{
		Name: "Bash", Subject: "command", Rule: CommandRule,
		Input: []string{"command", "description", "timeout", "run_in_background", "dangerouslyDisableSandbox", "allowed_domains"}, Required: 1,
		Sample:   `"command":"ls","description":"Run a command"`,
		Response: `"stdout":"","stderr":"","interrupted":false,"isImage":false,"noOutputExpected":false`,
	},
	{
		Name: "Edit", Subject: "file_path", Rule: PathRule,
		Input: []string{"file_path", "old_string", "new_string", "replace_all"}, Required: 3,
		Sample: `"file_path":"$CWD/notes.txt","old_string":"old","new_string":"new","replace_all":false`,
		Response: `"filePath":"$file_path","oldString":"$old_string","newString":"$new_string","originalFile":"$old_string",` +
			`"structuredPatch":[],"userModified":false,"replaceAll":"$replace_all"`,
	},
	{
		Name: "Write", Subject: "file_path", Rule: PathRule,
		Input: []string{"file_path", "content"}, Required: 2,
		Sample: `"file_path":"$CWD/notes.txt","content":"text\n"`,
		Response: `"type":"create","filePath":"$file_path","content":"$content","structuredPatch":[],` +
			`"originalFile":null,"userModified":false`,
	},
	{
		Name: "Read", Subject: "file_path", Rule: PathRule,
		Input: []string{"file_path", "offset", "limit", "pages"}, Required: 1,
		Sample:   `"file_path":"$CWD/notes.txt"`,
		Response: `"type":"text","file":{"filePath":"$file_path","content":"text\n","numLines":2,"startLine":1,"totalLines":2}`,
	},
	{
		Name: "NotebookEdit", Subject: "notebook_path", Rule: PathRule,
		Input: []string{"notebook_path", "new_source", "cell_id", "cell_type", "edit_mode"}, Required: 2,
		Sample: `"notebook_path":"$CWD/notes.ipynb","cell_id":"cell-0","new_source":"print(1)"`,
	},
	{
		Name: "Glob", Subject: "pattern", Rule: PatternRule,
		Input: []string{"pattern", "path"}, Required: 1,
		Sample: `"pattern":"**/*.md"`, Response: `"filenames":[],"durationMs":40,"numFiles":0,"truncated":false`,
	},
	{
		Name: "Grep", Subject: "pattern", Rule: PatternRule,
		Input: []string{
			"pattern", "path", "glob", "type", "output_mode", "context", "head_limit", "offset", "multiline",
			"-A", "-B", "-C", "-i", "-n", "-o",
		},
		Required: 1, Sample: `"pattern":"TODO"`, Response: `"mode":"files_with_matches","filenames":[],"numFiles":0`,
	},
	{
		Name: "Agent", Subject: "subagent_type", Former: []string{"Task"},
		Input: []string{
			"description", "prompt", "subagent_type", "model", "run_in_background", "name", "team_name", "mode", "isolation",
		},
		Required: 2,
		Sample: `"description":"Look around","prompt":"Find the failing test","subagent_type":"general-purpose",` +
			`"run_in_background":false`,
		Response: `"status":"completed","prompt":"$prompt","agentId":"a1f4c9e07b2d58c36","agentType":"$subagent_type",` +
			`"content":[{"type":"text","text":"Done."}],"totalDurationMs":40,"totalTokens":2000,"totalToolUseCount":1,` +
			`"usage":{"input_tokens":1900,"output_tokens":100}`,
	},
	{
		Name: "WebFetch", Subject: "url", Input: []string{"url", "prompt"}, Required: 2,
		Sample:   `"url":"https://example.com/","prompt":"Summarise the page"`,
		Response: `"bytes":5,"code":200,"codeText":"OK","result":"Done.","durationMs":40,"url":"$url"`,
	},
	{
		Name: "WebSearch", Subject: "query", Input: []string{"query", "allowed_domains", "blocked_domains"}, Required: 1,
		Sample: `"query":"release notes"`, Response: `"query":"$query","results":[],"durationSeconds":0.04`,
	},
	{Name: "Skill", Subject: "skill", Input: []string{"skill", "args"}, Required: 1, Sample: `"skill":"review"`},
	{
		Name: "PowerShell", Subject: "command", Rule: PowerShellRule,
		Input: []string{"command", "description", "timeout", "run_in_background", "dangerouslyDisableSandbox"}, Required: 1,
		Sample:   `"command":"Get-ChildItem","description":"Run a command"`,
		Response: `"stdout":"","stderr":"","interrupted":false,"isImage":false`,
	},
	{
		Name: "Monitor", Subject: "command", Rule: CommandRule, GuardedAs: "Bash",
		Input:  []string{"command", "description", "timeout_ms", "persistent", "ws", "allowed_domains"},
		Sample: `"command":"tail -f log","description":"Watch a command","timeout_ms":300000,"persistent":false`,
	},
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
	{Name: "LSP"}, {Name: "OfferChromeSetup"}, {Name: "Projects"}, {Name: "propose_skills"},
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
