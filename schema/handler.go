package schema

import (
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

// A HandlerType is the value of a handler's `type`.
type HandlerType string

// The handler types.
const (
	Command HandlerType = "command"
	HTTP    HandlerType = "http"
	MCPTool HandlerType = "mcp_tool"
	Prompt  HandlerType = "prompt"
	Agent   HandlerType = "agent"
)

// A Handler is one hook as it is written. In a dropped one, fields of the wrong
// type are empty, and Event and Type may be unknown.
type Handler struct {
	Event   string
	Matcher string // its group's; "" if there is none

	Type    HandlerType
	If      string
	Timeout float64 // in seconds; 0 if there is none
	Once    bool

	Command     string
	Args        []string // not nil in exec form, even if empty
	Shell       string
	Async       bool // also set by asyncRewake
	AsyncRewake bool
	FailsShut   bool // it fails closed: onFailure is "block"

	URL            string
	Headers        map[string]string
	AllowedEnvVars []string

	Server, Tool string
	Input        map[string]any

	Prompt          string
	Model           string
	ContinueOnBlock bool

	Node  *Node // the handler
	Group *Node // the object that holds its matcher; Node itself if it is in no group

	// Dropped is the fault for which Claude Code does not load the handler, or nil.
	Dropped *Fault
}

// NewHandler reads a handler, however faulty, from its node and its group's.
func NewHandler(event string, group, n *Node) *Handler {
	h := &Handler{
		Event:   event,
		Matcher: group.Get("matcher").Str(),
		Type:    HandlerType(n.Get("type").Str()),
		If:      n.Get("if").Str(),
		Timeout: n.Get("timeout").Float(),
		Once:    n.Get("once").True(),
		Node:    n,
		Group:   group,
	}
	// Claude Code strips the fields of other types, as it does unknown ones.
	switch h.Type {
	case HTTP:
		h.URL = strings.TrimSpace(n.Get("url").Str())
		h.AllowedEnvVars = n.Get("allowedEnvVars").Strings()
		h.Headers = map[string]string{}
		for _, header := range n.Get("headers").Members() {
			h.Headers[header.Key] = header.Str()
		}
	case MCPTool:
		h.Server, h.Tool = n.Get("server").Str(), n.Get("tool").Str()
		h.Input, _ = n.Get("input").Value().(map[string]any)
	case Prompt, Agent:
		h.Prompt, h.Model = n.Get("prompt").Str(), n.Get("model").Str()
		h.ContinueOnBlock = h.Type == Prompt && n.Get("continueOnBlock").True()
		return h
	default:
		h.Command, h.Args, h.Shell = n.Get("command").Str(), n.Get("args").Strings(), n.Get("shell").Str()
		h.AsyncRewake = n.Get("asyncRewake").True()
		h.Async = h.AsyncRewake || n.Get("async").True()
	}
	onFailure := n.Get("onFailure")
	h.FailsShut = onFailure.Str() == "block" || h.Type == MCPTool && onFailure != nil && onFailure.Str() != "continue"
	return h
}

// Text returns what Claude Code's listing shows: the command with its
// arguments, the URL, the prompt, or SERVER/TOOL.
func (h *Handler) Text() string {
	switch {
	case h.Node.Is(jsondoc.String):
		return h.Node.Text
	case h.Type == HTTP:
		return h.URL
	case h.Type == MCPTool:
		return h.Server + "/" + h.Tool
	case h.Type == Prompt || h.Type == Agent:
		return h.Prompt
	default:
		return strings.Join(append([]string{h.Command}, h.Args...), " ")
	}
}

// Pos returns where the handler starts.
func (h *Handler) Pos() Pos { return h.Node.Pos() }
