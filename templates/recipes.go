package templates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/schema"
)

// A recipe is what a scaffold says about one event, beyond what schema knows.
// An event without one gets a script from the event table alone.
type recipe struct {
	matcher    string    // the default
	mcpMatcher string    // the default for mcp_tool, where that differs
	timeout    int       // in seconds, if not 30
	note       string    // what an author must know about the event
	examples   []example // the first that suits the matcher's tool is shown
	refuseIf   string    // when the default prompt refuses, as a clause
}

// An example is the logic in a new script, in any language: if a
// field of the input contains some text, it calls an action with a message.
type example struct {
	subject string // the tools that it suits, by their schema.Tool.Subject; "" for all

	Does     string // a phrase that completes "This example"
	Field    string // a path into the input
	AsJSON   bool   // the field is not a string
	Contains string // "" to act always
	Action   string
	Message  string // %s stands for the field
	Snippet  string // a template that stands in for the action and the message

	trigger string // a value of the field that makes the example act
	setup   string // the shell commands that its test needs first
}

var guardExamples = []example{
	{
		subject: "command", Does: "stops Claude from skipping git's hooks",
		Field: "tool_input.command", Contains: "--no-verify", trigger: "git commit --no-verify",
		Action: "deny", Message: "Do not skip the git hooks. Fix what they report.",
	},
	{
		subject: "file_path", Does: "keeps Claude out of a folder of secrets",
		Field: "tool_input.file_path", Contains: "/.secrets/", trigger: "/app/.secrets/token",
		Action: "deny", Message: "The folder .secrets is private. Ask the user.",
	},
	{
		Does:  "refuses to pass a private key to a tool",
		Field: "tool_input", AsJSON: true, Contains: "PRIVATE KEY-", trigger: "--END PRIVATE KEY--",
		Action: "deny", Message: "Do not pass a private key to a tool.",
	},
}

func stopExample(who string) []example {
	return []example{{
		Does:  "sends " + who + " back to run the tests",
		Field: "last_assistant_message", Contains: "have not run the tests", trigger: "I have not run the tests.",
		Action: "block", Message: "Run the tests, and report what they show.",
	}}
}

const (
	emptyRepository = "git init -q && git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m start"

	unfinished  = "the last message clearly leaves a part of the task undone, and neither gives a reason nor asks a question"
	leaksSecret = "it contains a real password, access token or private key (a placeholder or the name of a variable is fine)"
)

var recipes = map[string]recipe{
	"SessionStart": {
		mcpMatcher: "clear|compact", // At start-up no server is connected yet.
		note:       "It cannot block. Lines of `export NAME=value` that it appends to the file $CLAUDE_ENV_FILE reach Claude's Bash commands.",
		examples: []example{{
			Does: "tells Claude how the session began", Field: "source",
			Action: "add_context", Message: "Session start (%s): read a file before you change it.",
		}},
	},
	"UserPromptSubmit": {
		note: "The reason for a block is shown to the user; Claude sees neither it nor the prompt.",
		examples: []example{{
			Does: "keeps a pasted private key from reaching Claude", Field: "prompt", Contains: "PRIVATE KEY-", trigger: "--END PRIVATE KEY--",
			Action: "block", Message: "The prompt contains a private key. Remove it and try again.",
		}},
		refuseIf: "the prompt is unsafe to send because " + leaksSecret,
	},
	"UserPromptExpansion": {refuseIf: "command_args is unsafe to send because " + leaksSecret},
	"PreToolUse": {
		matcher:  "Bash",
		note:     "Without an answer, the usual permission rules decide. If the script fails or cannot start, the call is refused, because the handler sets onFailure.",
		examples: guardExamples,
		refuseIf: "the call in tool_input would destroy data that cannot be restored, or send a secret to someone else",
	},
	"PermissionRequest": {
		matcher:  "Bash",
		note:     "Without an answer, the user is asked. Exit code 2 has no effect on this event. If the script fails or cannot start, the call is refused, because the handler sets onFailure.",
		examples: guardExamples,
	},
	"PostToolUse": {
		matcher: "Edit|Write",
		note:    "The call has already run, so blocking does not undo it.",
		examples: []example{
			{
				subject: "file_path", Does: "reminds Claude to update a lock file",
				Field: "tool_input.file_path", Contains: "/package.json", trigger: "/app/package.json",
				Action: "add_context", Message: "If the dependencies change, update the lock file too.",
			},
			{
				Does:  "points out a warning in the result",
				Field: "tool_response", AsJSON: true, Contains: "DeprecationWarning", trigger: "DeprecationWarning: old()",
				Action: "add_context", Message: "Tell the user about the deprecation in this result.",
			},
		},
		refuseIf: "what the call wrote is unsafe to keep because " + leaksSecret,
	},
	"PostToolUseFailure": {
		matcher: "Bash",
		note:    "It does not run for a call that was refused.",
		examples: []example{{
			Does: "gives advice on a missing program", Field: "error", Contains: "command not found", trigger: "tsc: command not found",
			Action: "add_context", Message: "Read the README before you install anything.",
		}},
		refuseIf: "the error shows a missing permission or credential, which only the user can supply",
	},
	"PostToolBatch": {refuseIf: "the results in tool_calls show that data was destroyed by mistake"},
	"Notification": {
		note: "It cannot block, and none of its output reaches Claude.",
		examples: []example{{
			Does: "rings the bell when Claude Code waits for the user", Field: "notification_type", Contains: "_prompt", trigger: "idle_prompt",
			Action: "ring",
		}},
	},
	"SubagentStart": {
		note: "It cannot block. Added context goes to the subagent.",
		examples: []example{{
			Does: "tells the subagent how to report", Field: "agent_type",
			Action: "add_context", Message: "As the %s agent, list any files you change.",
		}},
	},
	"SubagentStop": {
		note:     "Compaction fires it too, with an empty agent_type.",
		examples: stopExample("the subagent"),
		refuseIf: unfinished,
	},
	"Stop": {
		note:     "The reason for a block is Claude's next instruction.",
		examples: stopExample("Claude"),
		refuseIf: unfinished,
	},
	"TaskCreated": {refuseIf: "task_subject and task_description together do not say what is to be done"},
	"TaskCompleted": {
		note: "The reason for a block goes to Claude.",
		examples: []example{{
			Does: "keeps a task open while it is marked as unfinished", Field: "task_subject", Contains: "[WIP]", trigger: "[WIP] Fix the build",
			Action: "block", Message: "Finish the task and remove [WIP] from its subject.",
		}},
		refuseIf: "task_subject or task_description says that a part of the work is still open",
	},
	"TeammateIdle": {refuseIf: "there is clear evidence that the teammate has left a task of its own unfinished"},
	"PreCompact": {
		note: "Blocking an automatic compaction can leave the conversation too long to continue.",
		examples: []example{{
			Does: "logs where the whole conversation can still be read", Field: "transcript_path",
			Action: "log", Message: "compacting %s",
		}},
	},
	"SessionEnd": {
		timeout: 5,
		note:    "It cannot block, and Claude Code waits for it only as long as the handler's timeout.",
		examples: []example{{
			Does: "logs why the session ended", Field: "reason",
			Action: "log", Message: "the session ended: %s",
		}},
	},
	"FileChanged": {matcher: "package.json", note: "The matcher is also the list of files to watch: literal paths, separated by |."},
	"WorktreeCreate": {
		timeout: 300,
		note:    "It replaces Claude Code's own `git worktree add`: it must create the folder, and print its path and nothing else.",
		examples: []example{{
			Does: "creates a git worktree on a branch of its own", Field: "name",
			Snippet: "create worktree", Message: "/.claude/worktrees/", setup: emptyRepository,
		}},
	},
	"WorktreeRemove": {
		timeout: 300,
		examples: []example{{
			Does: "removes the git worktree, unless it has changes", Field: "worktree_path", trigger: "tree",
			Snippet: "remove worktree", Message: "removed ", setup: emptyRepository + " && git worktree add -q tree",
		}},
	},
}

// chooseExample returns the event's example for the tool of a sample, or one from the event table.
func chooseExample(h Hook, s sample) example {
	examples := recipes[h.Event.Name].examples
	if i := slices.IndexFunc(examples, func(e example) bool { return e.subject == "" || e.subject == s.subject() }); i >= 0 {
		return examples[i]
	}
	field := cmp.Or(h.Event.MatchField, h.Event.Fields[0])
	return example{Does: "only reports its input", Field: field, AsJSON: true, Action: "trace", Message: field + " is %s"}
}

// promptText returns the prompt of a prompt or agent handler.
func (h Hook) promptText() string {
	if h.Prompt != "" {
		return h.Prompt
	}
	parts := []string{"This is the " + h.Name + " check, which runs " + h.Event.Fires + ". Its input is: $ARGUMENTS\n"}
	if h.Event.Stops {
		parts = append(parts, `If stop_hook_active is true, answer {"ok": true} in every case.`)
	}
	if h.Type == schema.Agent {
		parts = append(parts, "Read the project's files where the input is not enough, and change nothing.")
	}
	condition := cmp.Or(recipes[h.Event.Name].refuseIf, "continuing would clearly do harm")
	return strings.Join(append(parts,
		`Answer {"ok": false, "reason": "what is wrong, and what to do"} only if `+condition+".",
		`Otherwise, and when in doubt, answer {"ok": true}.`,
	), "\n")
}
