package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
)

// An eventMap parses one value that maps events to groups.
type eventMap struct {
	*parser
	// whole is what a fault under a guard event drops: the file, its hooks, or a marketplace entry.
	whole *Node
	// strict makes every fault drop that much.
	strict bool
}

// fault notes a fault that drops lost, or the whole if lost may hold a guard.
func (m eventMap) fault(fault *Fault, kind FaultKind, reach Reach, lost *Node, guard bool) {
	if guard || m.strict {
		reach, lost = m.guard, m.whole
	}
	m.report(fault, kind, reach, lost)
}

// parse reads the value of a "hooks" key, if there is one.
func (m eventMap) parse(hooks *Node) {
	switch {
	case hooks == nil:
	case hooks.Kind != jsondoc.Object:
		m.fault(&Fault{
			Node: hooks, Pos: hooks.Pos(),
			Message: fmt.Sprintf(`"hooks" must be an object that maps events to groups, not %s`, describe(hooks)),
			Hint:    `write "hooks": {"EVENT": [{"matcher": "...", "hooks": [HANDLER]}]}`,
		}, FaultShape, LosesHooks, hooks, holdsObject(hooks))
		m.salvage("", hooks)
	case isBareGroup(hooks):
		m.fault(&Fault{
			Node: hooks, Pos: hooks.Get("hooks").KeyPos(),
			Message: `"hooks" contains a group that belongs to no event`,
			Hint:    `put the group in an event's list: "hooks": {"EVENT": [GROUP]}`,
		}, FaultShape, LosesHooks, hooks, true)
		m.salvage("", hooks)
	default:
		for _, member := range hooks.Members() {
			if event := LookupEvent(member.Key); event != nil {
				m.event(event, member)
			} else {
				m.unknownEvent(member)
			}
		}
	}
}

func holdsObject(n *Node) bool {
	return slices.ContainsFunc(n.Items(), func(item *Node) bool { return item.Is(jsondoc.Object) || holdsObject(item) })
}

// isBareGroup reports whether an event map is really a group (hooks-is-a-group).
func isBareGroup(hooks *Node) bool {
	isEvent := func(member *Node) bool { return LookupEvent(member.Key) != nil }
	return len(hooks.Get("hooks").Items()) > 0 && (hooks.Get("matcher") != nil || !slices.ContainsFunc(hooks.Children, isEvent))
}

// otherNames are what people call events, too far off for a near miss.
var otherNames = map[string]string{
	"PreToolCall": "PreToolUse", "PreTool": "PreToolUse", "BeforeToolUse": "PreToolUse", "BeforeToolCall": "PreToolUse",
	"PostToolCall": "PostToolUse", "PostTool": "PostToolUse", "AfterToolUse": "PostToolUse", "AfterToolCall": "PostToolUse",
	"PostToolUseError": "PostToolUseFailure", "PromptSubmit": "UserPromptSubmit", "UserPrompt": "UserPromptSubmit",
	"SessionStop": "SessionEnd", "SubagentEnd": "SubagentStop",
}

func (m eventMap) unknownEvent(member *Node) {
	fault := &Fault{Node: member, Pos: member.KeyPos(), Message: quote(member.Key) + " is not an event"}
	kind := FaultUnknownEvent
	guard := findMisplacedGuard(member, eventDepth, member.Kind != jsondoc.Array)
	fault.Meant = cmp.Or(suggest.Nearest(member.Key, EventNames()), otherNames[member.Key])
	switch guess := cmp.Or(fault.Meant, suggest.Closest(member.Key, EventNames())); {
	case member.Key == "hooks" && member.Kind == jsondoc.Object:
		kind = FaultWrapped
		fault.Message, fault.Hint = `these events are inside a second "hooks" key`, "move them up one level"
	case guess != "":
		fault.Hint = "did you mean " + guess + "?"
	case guard != nil && guard != member:
		fault.Message += ", and it contains what looks like a hook that guards tool calls"
	}
	m.fault(fault, kind, LosesEvent, member, guard != nil)
	m.salvage(member.Key, member)
}

func (m eventMap) event(event *Event, groups *Node) {
	if groups.Kind == jsondoc.Null {
		return
	}
	if groups.Kind != jsondoc.Array {
		m.fault(&Fault{
			Node: groups, Pos: groups.Pos(),
			Message: fmt.Sprintf("%s must be a list of groups, not %s", event.Name, describe(groups)),
			Hint:    fmt.Sprintf(`write "%s": [{"hooks": [HANDLER]}]`, event.Name),
		}, FaultShape, LosesEvent, groups, event.Guard || findMisplacedGuard(groups, eventDepth, false) != nil)
		m.salvage(event.Name, groups)
		return
	}
	for _, group := range groups.Children {
		m.group(event, group)
	}
}

func (m eventMap) group(event *Event, group *Node) {
	if guard := findMisplacedGuard(group, eventDepth-1, false); guard != nil {
		fault := &Fault{
			Node: guard, Pos: guard.KeyPos(),
			Message: fmt.Sprintf("%s is inside a group of %s", guard.Key, event.Name),
			Hint:    `move it up, directly into "hooks"`,
		}
		if m.Format != ManagedFormat {
			m.fault(fault, FaultMisplaced, LosesGroup, group, true)
			m.salvage(event.Name, group)
			return
		}
		m.report(fault, FaultMisplaced, LosesValue, guard) // managed-guard-inside-group
	}
	for _, fault := range bareGroup.check(group) {
		m.fault(fault, rewordGroupFault(fault, group), LosesGroup, group, event.Guard)
	}
	if !group.Get("hooks").Is(jsondoc.Array) {
		m.salvage(event.Name, group)
		return
	}
	for _, n := range group.Get("hooks").Children {
		m.handler(event, group, n)
	}
}

// rewordGroupFault names the usual mistakes in a group, and returns the fault's kind.
func rewordGroupFault(fault *Fault, group *Node) FaultKind {
	switch {
	case fault.Node == group.Get("matcher"):
		fault.Hint = `write the names in one string, such as "Edit|Write", or leave the key out to match all`
		return FaultMatcherType
	case fault.Node == group && looksLikeHandler(group):
		fault.Pos, fault.Message = group.Pos(), "this handler is directly in the event's list, without a group"
		fault.Hint = `put it in a group: {"hooks": [HANDLER]}`
		return FaultFlatHandler
	case !group.Is(jsondoc.Object):
		fault.Message = "a group must be an object, not " + describe(group)
		fault.Hint = `write {"hooks": [{"type": "command", "command": "..."}]}`
	case fault.Node != group:
		fault.Hint = `write "hooks": [{"type": "command", "command": "..."}]`
	case fault.Pos == group.Pos():
		fault.Message, fault.Hint = `this group has no "hooks"`, `add "hooks": [HANDLER], or delete the group`
	}
	return FaultShape
}

func (m eventMap) handler(event *Event, group, n *Node) {
	h := NewHandler(event.Name, group, n)
	m.Handlers = append(m.Handlers, h)

	if s := handlerByType[h.Type]; s != nil {
		for _, fault := range s.check(n) {
			if h.Type == MCPTool && fault.Node == n.Get("onFailure") {
				fault.Message += `, and counts as "block"` // plain-mcp-onfailure-unknown
				m.report(fault, FaultHandlerField, LosesValue, fault.Node)
				continue
			}
			m.fault(fault, FaultHandlerField, LosesHandler, n, event.Guard)
		}
		return
	}
	for _, fault := range handlerTag.check(n) {
		kind := FaultHandlerType
		if !n.Is(jsondoc.Object) {
			kind, fault.Message = FaultShape, "a handler must be an object, not "+describe(n)
			fault.Hint = `write {"type": "command", "command": "..."}`
		} else if implied := impliedType(n); fault.Meant == "" && fault.Pos == n.Pos() && implied != "" {
			fault.Meant, fault.Hint = string(implied), fmt.Sprintf(`add "type": %q`, implied)
		} else if fault.Hint == "" && implied != "" {
			fault.Hint = fmt.Sprintf("did you mean %q?", implied)
		}
		// Claude Code looks deeper for a guard in a handler of no known type.
		m.fault(fault, kind, LosesHandler, n, event.Guard || findMisplacedGuard(n, eventDepth, false) != nil)
	}
}

// impliedType returns the first type whose required fields an object has, or "".
func impliedType(n *Node) HandlerType {
	for _, t := range everyType {
		if !slices.ContainsFunc(handlerByType[t].Required, func(key string) bool { return n.Get(key) == nil }) {
			return t
		}
	}
	return ""
}

func looksLikeHandler(n *Node) bool {
	return n.Get("hooks") == nil && (handlerByType[HandlerType(n.Get("type").Str())] != nil || impliedType(n) != "")
}

// salvage notes the handlers in a value of any shape. A fault has already dropped
// them; they are found so that they can be shown, counted and checked.
func (p *parser) salvage(event string, n *Node) {
	p.salvageIn(event, nil, n)
}

func (p *parser) salvageIn(event string, group, n *Node) {
	switch {
	case looksLikeHandler(n):
		p.Handlers = append(p.Handlers, NewHandler(event, cmp.Or(group, n), n))
	case n.Kind == jsondoc.Array:
		for _, item := range n.Children {
			p.salvageIn(event, group, item)
		}
	case n.Kind == jsondoc.Object:
		for _, member := range n.Members() {
			if LookupEvent(member.Key) != nil {
				p.salvageIn(member.Key, nil, member)
			} else {
				p.salvageIn(event, n, member)
			}
		}
	}
}
