package schema

// A Fault is one mistake for which Claude Code leaves something out.
type Fault struct {
	Kind  FaultKind
	Reach Reach
	Pos   Pos
	// Node is the value at fault, or the object that lacks a field. It is nil
	// where the file as a whole is at fault.
	Node *Node
	// Lost is the value that Claude Code leaves out for it, with all handlers
	// inside. It is nil where the file has no value, or does not parse.
	Lost *Node

	Message string // what is wrong
	Hint    string // how to fix it; may be empty
	Meant   string // the name or value that was very likely meant; may be empty
	Quoted  bool   // Node is a string, and would be a valid number or boolean without its quotes
}

func (f *Fault) Error() string { return f.Pos.String() + ": " + f.Message }

// A FaultKind classifies a fault by how it is fixed.
type FaultKind string

// The kinds of fault.
const (
	FaultUnreadable    FaultKind = "unreadable-file" // a folder, a pipe, no permission, over Claude Code's size limit
	FaultLimit         FaultKind = "over-limit"      // past a limit of hookpkg's own, so hookpkg cannot tell whether it loads
	FaultEncoding      FaultKind = "file-encoding"
	FaultSyntax        FaultKind = "json-syntax"
	FaultTrailingComma FaultKind = "trailing-comma"
	FaultComment       FaultKind = "json-comment"
	FaultFrontmatter   FaultKind = "frontmatter-syntax"

	FaultUnknownEvent FaultKind = "unknown-event"
	FaultMisplaced    FaultKind = "misplaced-hooks" // Node is an event, a group or a key meant as "hooks", outside the place for it
	FaultNoWrapper    FaultKind = "missing-wrapper" // Node is the root of a hooks file that holds events itself
	FaultWrapped      FaultKind = "extra-wrapper"   // Node is a "hooks" key among the events
	FaultShape        FaultKind = "hooks-shape"     // "hooks", an event, a group or a handler is of the wrong type
	FaultFlatHandler  FaultKind = "flat-handler"    // Node is a handler where a group belongs
	FaultMatcherType  FaultKind = "matcher-type"
	FaultHandlerType  FaultKind = "handler-type" // Node is an unknown type, or the handler that has none
	FaultHandlerField FaultKind = "handler-field"

	FaultSetting        FaultKind = "invalid-setting"
	FaultPermissionRule FaultKind = "permission-rule"
	FaultManifest       FaultKind = "invalid-manifest"
	FaultHooksPath      FaultKind = "hooks-path"
	FaultReplaced       FaultKind = "hooks-replaced" // by those of the plugin's marketplace entry
	FaultMarketplace    FaultKind = "invalid-marketplace"
	FaultPolicy         FaultKind = "invalid-policy" // anything in a bundle's PolicyFile
)

// A Reach is how much Claude Code leaves out for a fault, from least to most.
type Reach int

// The reaches of a fault.
const (
	LosesValue   Reach = iota // one key or one item of a list, with any hooks in it
	LosesHandler              // one handler
	LosesGroup                // one group
	LosesEvent                // the groups of one event
	LosesHooks                // all hooks of the file, whose other keys count
	LosesFile                 // the whole file
	LosesPlugin               // the whole plugin
	StopsClient               // Claude Code refuses to start
)

// String names what is left out, as the object of "Claude Code ignores".
func (r Reach) String() string {
	return [...]string{
		"this value", "this handler", "this group", "this event's hooks", "all hooks of this file",
		"this whole file", "this whole plugin", "everything and refuses to start",
	}[r]
}
