package schema

import (
	"slices"
	"time"
)

// An Event is a moment at which Claude Code runs hooks.
type Event struct {
	Name  string
	Fires string // when, as a phrase

	// Guard events decide about tool calls. Claude Code drops a whole file
	// rather than load it with one of their hooks missing.
	Guard bool
	// Tool events are about one tool call: their matcher sees the tool's name,
	// and only they evaluate a handler's `if`.
	Tool bool
	// Prompts says that the event starts a request, with a new prompt_id.
	Prompts bool
	// InSubagent is the event that this one means in a subagent's frontmatter, if that is another.
	InSubagent string

	MatchField  string   // the input field that a matcher sees; "" if matchers are ignored
	MatchValues []string // its known values
	MatchOpen   bool     // users and plugins add values of their own
	PipeOnly    bool     // a list of names is split at | alone, and anything else is a regular expression
	Watches     bool     // the matcher is also the list of files to watch, and sees the base name
	Undated     bool     // the matcher sees a model's name without its date

	Fields []string // the input's own fields, besides CommonFields
	// Sample is a realistic input, as the members of a JSON object in which $CWD
	// is the current folder. It lacks the fields that every input has, and a tool's;
	// the session's own ids and paths are empty.
	Sample string

	Types       []HandlerType // the types that run; the others load and never do
	NoServersAt string        // the match value at which no MCP server is connected yet

	Block       string   // what exit 2 does, as a phrase; "" if it is ignored
	BlockByExit bool     // only exit 2 blocks, and `decision: "block"` does not
	BlockUntold bool     // Claude does not get a block's message
	BlockHalts  bool     // a block ends the turn
	Unblockable string   // the match value at which a block is ignored
	FailsOpen   bool     // onFailure is ignored
	Excuses     bool     // exit 2 does not block when it looks like a missing file
	Races       bool     // the first decision to arrive wins
	Unranked    bool     // a managed hook's block does not keep the other layers' hooks from running
	Halts       bool     // `continue: false` ends the turn
	Stops       bool     // a block keeps Claude going, and the input has stop_hook_active
	Text        bool     // plain standard output reaches Claude
	TextAt      string   // the match value at which it does so anyway, in a command's report
	Context     bool     // additionalContext reaches Claude
	Output      []string // the fields of hookSpecificOutput; nil if one that names the event voids the answer

	Timeout time.Duration // of a handler without its own, where it is not the type's
	EnvFile bool          // CLAUDE_ENV_FILE is set
}

// CommonFields are the input fields that no one event owns. Not all are always present.
var CommonFields = []string{
	"session_id", "transcript_path", "cwd", "hook_event_name", "prompt_id", "permission_mode", "effort", "agent_id", "agent_type",
}

var (
	everyType = []HandlerType{Command, HTTP, MCPTool, Prompt, Agent}
	noModel   = []HandlerType{Command, HTTP, MCPTool}

	contextOnly  = []string{"additionalContext"}
	taskFields   = []string{"task_id", "task_subject", "task_description", "teammate_name", "team_name"}
	stopFields   = []string{"stop_hook_active", "last_assistant_message", "background_tasks", "session_crons"}
	switchFields = []string{
		"to_model", "from_model", "requested_model", "source", "context_tokens",
		"prompt_cache_warm", "cache_ttl", "estimated_cache_write_usd", "pricing",
	}
	agentTypes = []string{"general-purpose", "Explore", "Plan"}
)

// The common fields that an input gains as a session goes on, to start a Sample with.
const (
	prompted   = `"prompt_id":"",`
	submitting = prompted + `"permission_mode":"default",`
	inTurn     = submitting + `"effort":{"level":"medium"},`
)

const (
	agentSample  = `"agent_id":"a1f4c9e07b2d58c36","agent_type":"general-purpose"`
	stopSample   = `"stop_hook_active":false,"last_assistant_message":"Done.","background_tasks":[],"session_crons":[]`
	taskSample   = prompted + `"task_id":"1","task_subject":"Fix the build","task_description":"Make the tests pass"`
	switchSample = prompted + `"from_model":"claude-opus-5-5","to_model":"claude-sonnet-4-5",` +
		`"requested_model":"claude-sonnet-4-5","source":"command","context_tokens":20000,"prompt_cache_warm":false,` +
		`"cache_ttl":"5m","estimated_cache_write_usd":0.075,"pricing":"catalog"`
)

func toolFields(more ...string) []string {
	return append([]string{"tool_name", "tool_input", "tool_use_id", "mcp_server"}, more...)
}

// Events holds every event, in the order of Claude Code's own listing.
var Events = []*Event{
	{
		Name: "PreToolUse", Fires: "before a tool call and its permission check",
		Guard: true, Tool: true, MatchField: "tool_name", MatchOpen: true, Fields: toolFields(),
		Types: everyType, Block: "refuses the call", Halts: true, Context: true,
		Output: []string{"permissionDecision", "permissionDecisionReason", "updatedInput", "additionalContext"},
		Sample: inTurn + `"tool_use_id":""`,
	},
	{
		Name: "PostToolUse", Fires: "after a tool call has succeeded",
		Tool: true, MatchField: "tool_name", MatchOpen: true, Fields: toolFields("tool_response", "duration_ms"),
		Types: everyType, Block: "shows the message to Claude beside the result", Halts: true, Context: true,
		Output:   []string{"additionalContext", "updatedToolOutput", "updatedMCPToolOutput", "classifierContext"},
		Unranked: true,
		Sample:   inTurn + `"tool_use_id":"","tool_response":{},"duration_ms":40`,
	},
	{
		Name: "PostToolUseFailure", Fires: "after a tool call has run and failed",
		Tool: true, MatchField: "tool_name", MatchOpen: true, Fields: toolFields("error", "is_interrupt", "duration_ms"),
		Types: everyType, Block: "shows the message to Claude", Context: true, Output: contextOnly,
		Sample: inTurn + `"tool_use_id":"","error":"Exit code 1","is_interrupt":false,"duration_ms":40`,
	},
	{
		Name: "PostToolBatch", Fires: "when all tool calls of one reply have finished",
		Fields: []string{"tool_calls"},
		Types:  everyType, Block: "ends the turn", Halts: true, Context: true, Output: contextOnly,
		BlockUntold: true, BlockHalts: true,
		Sample: inTurn + `"tool_calls":[]`,
	},
	{
		Name: "PermissionDenied", Fires: "when auto mode refuses a tool call",
		Tool: true, MatchField: "tool_name", MatchOpen: true, Fields: toolFields("reason"),
		Types: everyType, Output: []string{"retry"},
		Sample: prompted + `"permission_mode":"auto","effort":{"level":"medium"},"tool_use_id":"","reason":"Not asked for"`,
	},
	{
		Name: "Notification", Fires: "when Claude Code wants the user's attention",
		MatchField: "notification_type", MatchValues: []string{
			"permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog", "elicitation_url_dialog",
			"elicitation_complete", "elicitation_response", "agent_needs_input", "agent_completed",
		},
		Fields: []string{"notification_type", "message", "title"},
		Types:  noModel, Output: contextOnly,
		Sample: prompted + `"message":"Claude needs your permission to use Bash","notification_type":"permission_prompt"`,
	},
	{
		Name: "UserPromptSubmit", Fires: "when the user sends a prompt", Prompts: true,
		Fields: []string{"prompt", "source", "session_title"},
		Types:  everyType, Block: "drops the prompt", Halts: true, Text: true, Context: true,
		Output:      []string{"additionalContext", "sessionTitle", "suppressOriginalPrompt"},
		Timeout:     30 * time.Second,
		BlockUntold: true,
		Sample:      submitting + `"prompt":"Fix the failing test"`,
	},
	{
		Name: "UserPromptExpansion", Fires: "when a typed command or skill is expanded",
		MatchField: "command_name", MatchOpen: true,
		Fields: []string{"command_name", "expansion_type", "command_args", "command_source", "prompt"},
		Types:  everyType, Block: "drops the command", Halts: true, Text: true, Context: true,
		Output:      []string{"additionalContext", "suppressOriginalPrompt"},
		BlockUntold: true,
		Sample: submitting + `"expansion_type":"slash_command","command_name":"review","command_args":"",` +
			`"command_source":"projectSettings","prompt":"/review"`,
	},
	{
		Name: "SessionStart", Fires: "when a session starts, and after /clear and compaction",
		MatchField: "source", MatchValues: []string{"startup", "resume", "clear", "compact", "fork"},
		Fields: []string{"source", "model", "session_title"},
		Types:  []HandlerType{Command, MCPTool}, Text: true, Context: true,
		Output:      []string{"additionalContext", "initialUserMessage", "sessionTitle", "watchPaths", "reloadSkills"},
		EnvFile:     true,
		NoServersAt: "startup",
		Sample:      `"source":"startup"`,
	},
	{
		Name: "Stop", Fires: "when the main agent has answered", InSubagent: "SubagentStop",
		Fields: stopFields,
		Types:  everyType, Block: "makes Claude continue", Halts: true, Stops: true, Context: true, Output: contextOnly,
		FailsOpen: true, Excuses: true,
		Sample: inTurn + stopSample,
	},
	{
		Name: "StopFailure", Fires: "instead of Stop, after an API error",
		MatchField: "error", PipeOnly: true, MatchValues: []string{
			"rate_limit", "overloaded", "authentication_failed", "oauth_org_not_allowed", "account_on_hold",
			"verification_required", "billing_error", "invalid_request", "model_not_found", "server_error",
			"max_output_tokens", "cloud_credential_error", "unknown",
		},
		Fields: []string{"error", "error_details", "last_assistant_message"},
		Types:  noModel,
		Sample: prompted + `"effort":{"level":"medium"},"error":"rate_limit","last_assistant_message":"API Error"`,
	},
	{
		Name: "SubagentStart", Fires: "when a subagent starts",
		MatchField: "agent_type", MatchValues: agentTypes, MatchOpen: true, Fields: []string{"agent_type", "agent_id"},
		Types: noModel, Context: true, Output: contextOnly,
		Sample: prompted + agentSample,
	},
	{
		Name: "SubagentStop", Fires: "when a subagent ends, and in compaction",
		MatchField: "agent_type", MatchValues: agentTypes, MatchOpen: true,
		Fields: append([]string{"agent_type", "agent_id", "agent_transcript_path"}, stopFields...),
		Types:  everyType, Block: "makes the subagent continue", Halts: true, Stops: true, Context: true, Output: contextOnly,
		FailsOpen: true, Excuses: true,
		Sample: inTurn + agentSample + `,"agent_transcript_path":"",` + stopSample,
	},
	{
		Name: "PreCompact", Fires: "before compaction",
		MatchField: "trigger", MatchValues: []string{"manual", "auto"}, Fields: []string{"trigger", "custom_instructions"},
		Types: noModel, Block: "cancels the compaction",
		BlockUntold: true, TextAt: "manual",
		Sample: prompted + `"trigger":"manual","custom_instructions":null`,
	},
	{
		Name: "PostCompact", Fires: "after compaction",
		MatchField: "trigger", MatchValues: []string{"manual", "auto"}, Fields: []string{"trigger", "compact_summary"},
		Types:  noModel,
		TextAt: "manual",
		Sample: prompted + `"trigger":"manual","compact_summary":"The failing test is fixed."`,
	},
	{
		Name: "PreModelSwitch", Fires: "before the model changes",
		MatchField: "to_model", MatchOpen: true, Fields: switchFields,
		Types: noModel, Block: "cancels the switch", Output: []string{"permissionDecision", "permissionDecisionReason"},
		Undated: true,
		Sample:  switchSample,
	},
	{
		Name: "PostModelSwitch", Fires: "after the model has changed",
		MatchField: "to_model", MatchOpen: true, Fields: switchFields,
		Types: noModel, Text: true, Context: true, Output: contextOnly,
		Undated: true,
		Sample:  switchSample,
	},
	{
		Name: "SessionEnd", Fires: "at exit and on /clear",
		MatchField: "reason", MatchValues: []string{"clear", "resume", "logout", "prompt_input_exit", "other"},
		Fields: []string{"reason"},
		Types:  []HandlerType{Command, HTTP}, Timeout: 1500 * time.Millisecond,
		Sample: prompted + `"reason":"other"`,
	},
	{
		Name: "PermissionRequest", Fires: "when the user would be asked for permission",
		Guard: true, Tool: true, MatchField: "tool_name", MatchOpen: true,
		Fields: []string{"tool_name", "tool_input", "mcp_server", "permission_suggestions"},
		Types:  []HandlerType{Command, HTTP, MCPTool, Prompt}, Output: []string{"decision"},
		Races: true, Sample: inTurn + `"permission_suggestions":[]`,
	},
	{
		Name: "Setup", Fires: "with --init, --init-only or --maintenance",
		MatchField: "trigger", MatchValues: []string{"init", "maintenance"}, Fields: []string{"trigger"},
		Types: []HandlerType{Command}, Output: contextOnly, EnvFile: true,
		Sample: `"trigger":"init"`,
	},
	{
		Name: "TeammateIdle", Fires: "when a team member runs out of work",
		Fields: []string{"teammate_name", "team_name"},
		Types:  everyType, Block: "makes the teammate continue", BlockByExit: true, Halts: true,
		FailsOpen: true,
		Sample:    prompted + `"teammate_name":"tester","team_name":"build"`,
	},
	{
		Name: "TaskCreated", Fires: "when a task is created",
		Fields: taskFields, Types: everyType, Block: "refuses the task",
		Sample: taskSample,
	},
	{
		Name: "TaskCompleted", Fires: "when a task is marked as completed",
		Fields: taskFields, Types: everyType, Block: "keeps the task open",
		FailsOpen: true, Excuses: true,
		Sample: taskSample,
	},
	{
		Name: "Elicitation", Fires: "when an MCP server asks the user something",
		MatchField: "mcp_server_name", MatchOpen: true,
		Fields: []string{"mcp_server_name", "message", "mode", "url", "elicitation_id", "requested_schema"},
		Types:  noModel, Block: "declines the request", BlockByExit: true, Output: []string{"action", "content"},
		BlockUntold: true,
		Sample: prompted + `"mcp_server_name":"notes","message":"Which folder?","mode":"form",` +
			`"requested_schema":{"type":"object","properties":{}}`,
	},
	{
		Name: "ElicitationResult", Fires: "when the user has answered an MCP server",
		MatchField: "mcp_server_name", MatchOpen: true,
		Fields: []string{"mcp_server_name", "action", "content", "mode", "elicitation_id"},
		Types:  noModel, Block: "declines the request", BlockByExit: true, Output: []string{"action", "content"},
		BlockUntold: true,
		Sample:      prompted + `"mcp_server_name":"notes","mode":"form","action":"accept"`,
	},
	{
		Name: "ConfigChange", Fires: "when a settings or skill file changes",
		MatchField:  "source",
		MatchValues: []string{"user_settings", "project_settings", "local_settings", "policy_settings", "skills"},
		Fields:      []string{"source", "file_path"},
		Types:       noModel, Block: "keeps the old settings",
		BlockUntold: true, Unblockable: "policy_settings",
		Sample: prompted + `"source":"project_settings","file_path":"$CWD/.claude/settings.json"`,
	},
	{
		Name: "InstructionsLoaded", Fires: "when a CLAUDE.md or a rule file is loaded",
		MatchField:  "load_reason",
		MatchValues: []string{"session_start", "nested_traversal", "path_glob_match", "include", "compact"},
		Fields:      []string{"load_reason", "file_path", "memory_type", "globs", "trigger_file_path", "parent_file_path"},
		Types:       noModel,
		Sample:      `"file_path":"$CWD/CLAUDE.md","memory_type":"Project","load_reason":"session_start"`,
	},
	{
		Name: "WorktreeCreate", Fires: "when a worktree is needed, in place of git's own creation",
		Fields: []string{"name"}, Types: noModel, Block: "fails the creation", Output: []string{"worktreePath"},
		Sample: prompted + `"name":"feature"`,
	},
	{
		Name: "WorktreeRemove", Fires: "when a worktree that a hook created is removed",
		Fields: []string{"worktree_path"}, Types: noModel,
		Sample: prompted + `"worktree_path":"$CWD/.claude/worktrees/feature"`,
	},
	{
		Name: "CwdChanged", Fires: "when Claude changes folder",
		Fields: []string{"old_cwd", "new_cwd"}, Types: noModel, Output: []string{"watchPaths"}, EnvFile: true,
		Sample: prompted + `"old_cwd":"$CWD","new_cwd":"$CWD/src"`,
	},
	{
		Name: "FileChanged", Fires: "when a watched file changes",
		MatchField: "file_path", MatchOpen: true, PipeOnly: true, Watches: true, Fields: []string{"file_path", "event"},
		Types: noModel, Output: []string{"watchPaths"}, EnvFile: true,
		Sample: prompted + `"file_path":"$CWD/.env","event":"change"`,
	},
	{
		Name: "DirectoryAdded", Fires: "when a working folder is added to a session",
		MatchField: "source", MatchValues: []string{"slash_command", "register_repo_root"},
		Fields: []string{"source", "directory"}, Types: noModel,
		Sample: prompted + `"source":"slash_command","directory":"$CWD/docs"`,
	},
	{
		Name: "MessageDisplay", Fires: "when Claude's text is shown",
		Fields: []string{"turn_id", "message_id", "index", "final", "delta"},
		Types:  noModel, Output: []string{"displayContent"}, Timeout: 10 * time.Second,
		Sample: prompted + `"turn_id":"c2a7e9d4-61b8-4f03-8d5a-7e40b19c3f62",` +
			`"message_id":"e8d31f6a-0c94-47b2-a6f1-95c2d7b84e10","index":0,"final":true,"delta":"Done."`,
	},
}

// LookupEvent returns the event of exactly this name, or nil.
func LookupEvent(name string) *Event {
	if i := slices.IndexFunc(Events, func(e *Event) bool { return e.Name == name }); i >= 0 {
		return Events[i]
	}
	return nil
}

// EventNames returns the name of every event.
func EventNames() []string {
	names := make([]string, len(Events))
	for i, e := range Events {
		names[i] = e.Name
	}
	return names
}

// Runs reports whether Claude Code runs handlers of this type on the event.
func (e *Event) Runs(t HandlerType) bool { return slices.Contains(e.Types, t) }
