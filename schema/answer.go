package schema

import "github.com/hookpkg/hookpkg/internal/jsondoc"

// An AnswerField is a field of the JSON that a hook answers with. A wrong
// value in any one of them, null included, voids the whole answer.
type AnswerField struct {
	Name     string
	Kind     NodeKind
	Words    []string      // the values allowed, if they are few
	Required bool          // wherever the object that holds it is present
	Fields   []AnswerField // of an object
}

// AnswerFields are the fields at the top of an answer.
var AnswerFields = []AnswerField{
	{Name: "continue", Kind: jsondoc.Bool},
	{Name: "stopReason", Kind: jsondoc.String},
	{Name: "decision", Kind: jsondoc.String, Words: []string{"approve", "block"}},
	{Name: "reason", Kind: jsondoc.String},
	{Name: "systemMessage", Kind: jsondoc.String},
	{Name: "suppressOutput", Kind: jsondoc.Bool},
	{Name: "terminalSequence", Kind: jsondoc.String},
	{Name: "hookSpecificOutput", Kind: jsondoc.Object, Fields: []AnswerField{
		{Name: "hookEventName", Kind: jsondoc.String, Required: true},
	}},
}

// OutputFields are the fields of hookSpecificOutput, of which each event takes
// those in its [Event.Output]. The few that take any value are left out.
var OutputFields = []AnswerField{
	{Name: "additionalContext", Kind: jsondoc.String},
	{Name: "permissionDecision", Kind: jsondoc.String, Words: []string{"allow", "deny", "ask", "defer"}},
	{Name: "permissionDecisionReason", Kind: jsondoc.String},
	{Name: "updatedInput", Kind: jsondoc.Object},
	{Name: "decision", Kind: jsondoc.Object, Required: true, Fields: []AnswerField{
		{Name: "behavior", Kind: jsondoc.String, Words: []string{"allow", "deny"}, Required: true},
		{Name: "updatedInput", Kind: jsondoc.Object},
		{Name: "updatedPermissions", Kind: jsondoc.Array},
		{Name: "message", Kind: jsondoc.String},
		{Name: "interrupt", Kind: jsondoc.Bool},
	}},
	{Name: "action", Kind: jsondoc.String, Words: []string{"accept", "decline", "cancel"}},
	{Name: "content", Kind: jsondoc.Object},
	{Name: "worktreePath", Kind: jsondoc.String, Required: true},
	{Name: "watchPaths", Kind: jsondoc.Array},
	{Name: "classifierContext", Kind: jsondoc.String},
	{Name: "displayContent", Kind: jsondoc.String},
	{Name: "initialUserMessage", Kind: jsondoc.String},
	{Name: "sessionTitle", Kind: jsondoc.String},
	{Name: "reloadSkills", Kind: jsondoc.Bool},
	{Name: "retry", Kind: jsondoc.Bool},
	{Name: "suppressOriginalPrompt", Kind: jsondoc.Bool},
}
