package schema

import (
	"slices"
	"time"
)

// An Event is a moment at which the client runs hooks.
type Event struct {
	Name  string
	Fires string // when, as a phrase

	// Guard events decide about tool calls. The client would rather drop a
	// whole file than load it with one of their hooks missing.
	Guard bool
	// Tool events are about one tool call: their matcher sees the tool's name,
	// and only they evaluate a handler's `if`.
	Tool bool

	MatchField  string   // the input field that a matcher sees; "" if matchers are ignored
	MatchValues []string // its known values
	MatchOpen   bool     // users and plugins add values of their own
	PipeOnly    bool     // a list of names is split at | alone, and anything else is a regular expression
	Watches     bool     // the matcher is also the list of files to watch

	Fields []string // the input's own fields, besides CommonFields

	Types []HandlerType // the types that run; the others load and never do

	Block       string   // what exit 2 does, as a phrase; "" if it is ignored
	BlockByExit bool     // only exit 2 blocks, and `decision: "block"` does not
	Halts       bool     // `continue: false` ends the turn
	Stops       bool     // a block keeps the model going, and the input has stop_hook_active
	Text        bool     // plain standard output reaches the model
	Context     bool     // additionalContext reaches the model
	Output      []string // the fields of hookSpecificOutput; nil if one that names the event voids the answer

	Timeout time.Duration // of a handler without its own, where it is not the type's
	EnvFile bool          // CLAUDE_ENV_FILE is set
}

// CommonFields are the input fields that no one event owns. Some are present only at times.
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

func toolFields(more ...string) []string {
	return append([]string{"tool_name", "tool_input", "tool_use_id", "mcp_server"}, more...)
}

// Events holds every event, in the order of the client's own listing.
var Events = []*Event{
	{
		Name: "PreToolUse", Fires: "before a tool call and its permission check",
		Guard: true, Tool: true, MatchField: "tool_name", MatchOpen: true, Fields: toolFields(),
		Types: everyType, Block: "refuses the call", Halts: true, Context: true,
		Output: []string{"permissionDecision", "permissionDecisionReason", "updatedInput", "additionalContext"},
	},
	{
		Name: "PostToolUse", Fires: "after a tool call has succeeded",
		Tool: true, MatchField: "tool_name", MatchOpen: true, Fields: toolFields("tool_response", "duration_ms"),
		Types: everyType, Block: "shows the message to the model beside the result", Halts: true, Context: true,
		Output: []string{"additionalContext", "updatedToolOutput", "updatedMCPToolOutput", "classifierContext"},
	},
	{
		Name: "PostToolUseFailure", Fires: "after a tool call has run and failed",
		Tool: true, MatchField: "tool_name", MatchOpen: true, Fields: toolFields("error", "is_interrupt", "duration_ms"),
		Types: everyType, Block: "shows the message to the model", Context: true, Output: contextOnly,
	},
	{
		Name: "PostToolBatch", Fires: "when all tool calls of one reply are over",
		Fields: []string{"tool_calls"},
		Types:  everyType, Block: "ends the turn", Halts: true, Context: true, Output: contextOnly,
	},
	{
		Name: "PermissionDenied", Fires: "when auto mode refuses a tool call",
		Tool: true, MatchField: "tool_name", MatchOpen: true, Fields: toolFields("reason"),
		Types: everyType, Output: []string{"retry"},
	},
	{
		Name: "Notification", Fires: "when the client wants the user's attention",
		MatchField: "notification_type", MatchValues: []string{
			"permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog", "elicitation_url_dialog",
			"elicitation_complete", "elicitation_response", "agent_needs_input", "agent_completed",
		},
		Fields: []string{"notification_type", "message", "title"},
		Types:  noModel, Output: contextOnly,
	},
	{
		Name: "UserPromptSubmit", Fires: "when the user sends a prompt",
		Fields: []string{"prompt", "source", "session_title"},
		Types:  everyType, Block: "drops the prompt", Halts: true, Text: true, Context: true,
		Output:  []string{"additionalContext", "sessionTitle", "suppressOriginalPrompt"},
		Timeout: 30 * time.Second,
	},
	{
		Name: "UserPromptExpansion", Fires: "when a typed command or skill is expanded",
		MatchField: "command_name", MatchOpen: true,
		Fields: []string{"command_name", "expansion_type", "command_args", "command_source", "prompt"},
		Types:  everyType, Block: "drops the command", Halts: true, Text: true, Context: true,
		Output: []string{"additionalContext", "suppressOriginalPrompt"},
	},
	{
		Name: "SessionStart", Fires: "when a session starts, and after /clear and compaction",
		MatchField: "source", MatchValues: []string{"startup", "resume", "clear", "compact", "fork"},
		Fields: []string{"source", "model", "session_title"},
		Types:  []HandlerType{Command, MCPTool}, Text: true, Context: true,
		Output:  []string{"additionalContext", "initialUserMessage", "sessionTitle", "watchPaths", "reloadSkills"},
		EnvFile: true,
	},
	{
		Name: "Stop", Fires: "when the main agent has answered",
		Fields: stopFields,
		Types:  everyType, Block: "makes the model go on", Halts: true, Stops: true, Context: true, Output: contextOnly,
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
	},
	{
		Name: "SubagentStart", Fires: "when a subagent starts",
		MatchField: "agent_type", MatchValues: agentTypes, MatchOpen: true, Fields: []string{"agent_type", "agent_id"},
		Types: noModel, Context: true, Output: contextOnly,
	},
	{
		Name: "SubagentStop", Fires: "when a subagent ends, and in compaction",
		MatchField: "agent_type", MatchValues: agentTypes, MatchOpen: true,
		Fields: append([]string{"agent_type", "agent_id", "agent_transcript_path"}, stopFields...),
		Types:  everyType, Block: "makes the subagent go on", Halts: true, Stops: true, Context: true, Output: contextOnly,
	},
	{
		Name: "PreCompact", Fires: "before compaction",
		MatchField: "trigger", MatchValues: []string{"manual", "auto"}, Fields: []string{"trigger", "custom_instructions"},
		Types: noModel, Block: "cancels the compaction",
	},
	{
		Name: "PostCompact", Fires: "after compaction",
		MatchField: "trigger", MatchValues: []string{"manual", "auto"}, Fields: []string{"trigger", "compact_summary"},
		Types: noModel,
	},
	{
		Name: "PreModelSwitch", Fires: "before the model changes",
		MatchField: "to_model", MatchOpen: true, Fields: switchFields,
		Types: noModel, Block: "cancels the switch", Output: []string{"permissionDecision", "permissionDecisionReason"},
	},
	{
		Name: "PostModelSwitch", Fires: "after the model has changed",
		MatchField: "to_model", MatchOpen: true, Fields: switchFields,
		Types: noModel, Text: true, Context: true, Output: contextOnly,
	},
	{
		Name: "SessionEnd", Fires: "at exit and on /clear",
		MatchField: "reason", MatchValues: []string{"clear", "resume", "logout", "prompt_input_exit", "other"},
		Fields: []string{"reason"},
		Types:  []HandlerType{Command, HTTP}, Timeout: 1500 * time.Millisecond,
	},
	{
		Name: "PermissionRequest", Fires: "when the user would be asked for permission",
		Guard: true, Tool: true, MatchField: "tool_name", MatchOpen: true,
		Fields: []string{"tool_name", "tool_input", "mcp_server", "permission_suggestions"},
		Types:  []HandlerType{Command, HTTP, MCPTool, Prompt}, Output: []string{"decision"},
	},
	{
		Name: "Setup", Fires: "with --init, --init-only or --maintenance",
		MatchField: "trigger", MatchValues: []string{"init", "maintenance"}, Fields: []string{"trigger"},
		Types: []HandlerType{Command}, Output: contextOnly, EnvFile: true,
	},
	{
		Name: "TeammateIdle", Fires: "when a team member runs out of work",
		Fields: []string{"teammate_name", "team_name"},
		Types:  everyType, Block: "makes the teammate go on", BlockByExit: true, Halts: true,
	},
	{
		Name: "TaskCreated", Fires: "when a task is created",
		Fields: taskFields, Types: everyType, Block: "refuses the task",
	},
	{
		Name: "TaskCompleted", Fires: "when a task is marked as completed",
		Fields: taskFields, Types: everyType, Block: "keeps the task open",
	},
	{
		Name: "Elicitation", Fires: "when an MCP server asks the user something",
		MatchField: "mcp_server_name", MatchOpen: true,
		Fields: []string{"mcp_server_name", "message", "mode", "url", "elicitation_id", "requested_schema"},
		Types:  noModel, Block: "declines the request", BlockByExit: true, Output: []string{"action", "content"},
	},
	{
		Name: "ElicitationResult", Fires: "when the user has answered an MCP server",
		MatchField: "mcp_server_name", MatchOpen: true,
		Fields: []string{"mcp_server_name", "action", "content", "mode", "elicitation_id"},
		Types:  noModel, Block: "declines the request", BlockByExit: true, Output: []string{"action", "content"},
	},
	{
		Name: "ConfigChange", Fires: "when a settings or skill file changes",
		MatchField:  "source",
		MatchValues: []string{"user_settings", "project_settings", "local_settings", "policy_settings", "skills"},
		Fields:      []string{"source", "file_path"},
		Types:       noModel, Block: "keeps the old settings",
	},
	{
		Name: "InstructionsLoaded", Fires: "when a CLAUDE.md or a rule file is loaded",
		MatchField:  "load_reason",
		MatchValues: []string{"session_start", "nested_traversal", "path_glob_match", "include", "compact"},
		Fields:      []string{"load_reason", "file_path", "memory_type", "globs", "trigger_file_path", "parent_file_path"},
		Types:       noModel,
	},
	{
		Name: "WorktreeCreate", Fires: "when a worktree is needed, in place of git's own creation",
		Fields: []string{"name"}, Types: noModel, Block: "fails the creation", Output: []string{"worktreePath"},
	},
	{
		Name: "WorktreeRemove", Fires: "when a worktree that a hook created is removed",
		Fields: []string{"worktree_path"}, Types: noModel,
	},
	{
		Name: "CwdChanged", Fires: "when the model changes folder",
		Fields: []string{"old_cwd", "new_cwd"}, Types: noModel, Output: []string{"watchPaths"}, EnvFile: true,
	},
	{
		Name: "FileChanged", Fires: "when a watched file changes",
		MatchField: "file_path", MatchOpen: true, PipeOnly: true, Watches: true, Fields: []string{"file_path", "event"},
		Types: noModel, Output: []string{"watchPaths"}, EnvFile: true,
	},
	{
		Name: "DirectoryAdded", Fires: "when a working folder is added to a session",
		MatchField: "source", MatchValues: []string{"slash_command", "register_repo_root"},
		Fields: []string{"source", "directory"}, Types: noModel,
	},
	{
		Name: "MessageDisplay", Fires: "when the model's text is shown",
		Fields: []string{"turn_id", "message_id", "index", "final", "delta"},
		Types:  noModel, Output: []string{"displayContent"}, Timeout: 10 * time.Second,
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

// Runs reports whether the client runs handlers of this type on the event.
func (e *Event) Runs(t HandlerType) bool { return slices.Contains(e.Types, t) }
