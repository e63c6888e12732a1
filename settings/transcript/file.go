package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/vfs"
)

// maxLine is the length past which a line is skipped.
const maxLine = 64 << 20

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 256<<10) }}

// A file is the state of reading one transcript.
type file struct {
	*reading
	start   string // the folder in which the conversation started
	foreign bool   // it belongs to another project whose folder has the same name
	agent   string
	mode    string
	session string
	version string
	skipped int
	pending map[string]*pendingCall // by id, the calls that have no result yet
}

// A pendingCall holds the runs of its hooks until it is known whether it went ahead.
type pendingCall struct {
	Call
	key  string
	runs []*run
}

func (r *reading) readFile(ctx context.Context, path string) error {
	in, err := vfs.FS{}.Open(path)
	if err != nil {
		r.noteUnreadable(err)
		return nil
	}
	defer func() { _ = in.Close() }()
	lines := buffers.Get().(*bufio.Reader)
	defer buffers.Put(lines)
	lines.Reset(in)
	if start, _ := lines.Peek(3); string(start) == "\ufeff" {
		_, _ = lines.Discard(3)
	}

	f := &file{reading: r, agent: agentType(path), pending: map[string]*pendingCall{}}
	var long []byte
	for err == nil && !f.foreign && ctx.Err() == nil {
		var line []byte
		line, err = lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			long, err = readLong(lines, append(long[:0], line...))
			line = long
		}
		f.readLine(bytes.TrimSpace(line), err != nil)
	}
	if !errors.Is(err, io.EOF) {
		r.noteUnreadable(err)
	}
	for _, id := range slices.Sorted(maps.Keys(f.pending)) {
		f.finish(f.pending[id])
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !f.foreign {
		r.coverage.SkippedLines += f.skipped
	}
	return ctx.Err()
}

// readLong reads the rest of a line that does not fit in the buffer. Of one past the limit it returns only the start.
func readLong(lines *bufio.Reader, line []byte) ([]byte, error) {
	for size := len(line); ; {
		more, err := lines.ReadSlice('\n')
		if size += len(more); size <= maxLine {
			line = append(line, more...)
		} else {
			line = line[:1]
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// agentType returns the type of the subagent whose transcript is at path, or "".
func agentType(path string) string {
	if !strings.Contains(path, "subagents") {
		return ""
	}
	meta, _ := vfs.FS{}.ReadFile(strings.TrimSuffix(path, ".jsonl") + ".meta.json") // older versions write none
	return cmp.Or(gjson.GetBytes(meta, "agentType").Str, "general-purpose")
}

// An entry holds the fields of a line that matter. Its text points into the reader's
// buffer, so whatever outlives the line is cloned.
type entry struct {
	kind, subtype, uuid, timestamp, session, cwd, version, mode string
	message, attachment, decision, content                      gjson.Result
	whole                                                       gjson.Result
}

// matters reports whether a line may be about a call, a hook or the mode. Most bytes
// are in lines that are not, and searching them is much faster than parsing them.
func matters(line []byte) bool {
	const head, tail = 400, 1000
	switch start := line[:min(len(line), head)]; {
	case bytes.Contains(start, []byte(`"tool_use`)):
		return true
	case bytes.Contains(start, []byte(`"attachment":{"type":"`)):
		_, kind, _ := bytes.Cut(line, []byte(`"attachment":{"type":"`))
		return bytes.HasPrefix(kind, []byte("hook_")) || bytes.HasPrefix(kind, []byte("async_hook"))
	case bytes.HasPrefix(start, []byte(`{"type":"api-request`)):
		return false
	}
	return bytes.Contains(line[max(len(line)-tail, 0):], []byte("permission")) || bytes.Contains(line, []byte("tool_use")) || bytes.Contains(line, []byte("hook"))
}

func (f *file) readLine(line []byte, unfinished bool) {
	if len(line) == 0 {
		return
	}
	if line[0] != '{' || line[len(line)-1] != '}' || unfinished && !gjson.ValidBytes(line) {
		f.skipped++
		return
	}
	text := unsafe.String(&line[0], len(line))
	if f.session != "" && (!matters(line) || f.skimResult(text)) {
		return
	}
	e := parseEntry(text)
	if e.mode != "" && e.mode != f.mode {
		f.mode = strings.Clone(e.mode)
	}
	if f.start == "" && e.cwd != "" {
		f.start = strings.Clone(e.cwd)
		f.foreign = !f.AllProjects && !fspath.Within(f.Config.Paths.Start, f.start)
	}
	at, err := time.Parse(time.RFC3339, e.timestamp)
	if err != nil || f.foreign || at.Before(f.Since) || e.cwd == "" && f.start == "" {
		return
	}
	f.noteSession(e)
	switch e.kind {
	case "assistant":
		f.readCalls(e, at)
	case "user":
		f.readResults(e, at)
	case "attachment":
		f.readAttachment(e, at)
	case "system":
		f.readNotice(e, at)
	}
}

// skimResult reads a tool's long result from the two ends of its line, and reports false if that is not enough.
// Such lines are most of a transcript. A key with its quotes cannot occur inside a string, where quotes are escaped.
func (f *file) skimResult(line string) bool {
	const head, tail, idKey, decisionKey = 500, 1000, `"content":[{"tool_use_id":"`, `"permissionDecision":{`
	if len(line) < head+tail {
		return false
	}
	_, rest, _ := strings.Cut(line[:head], idKey)
	id, _, _ := strings.Cut(rest, `"`)
	c := f.pending[id]
	if c == nil || len(f.pending) > 1 && strings.Contains(line[head:], `_use_id":"`) {
		return false
	}
	var decision gjson.Result
	if i := strings.Index(line[len(line)-tail:], decisionKey); i >= 0 {
		decision = gjson.Parse(line[len(line)-tail+i+len(decisionKey)-1:])
	} else if strings.Contains(line, decisionKey[len(`"permission`):]) {
		return false
	}
	if c.decide(decision); c.Outcome == Blocked {
		return false // its reason is in the content
	}
	f.finish(c)
	return true
}

func parseEntry(line string) *entry {
	e := &entry{whole: gjson.Result{Type: gjson.JSON, Raw: line}}
	e.whole.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			e.kind = value.Str
		case "subtype":
			e.subtype = value.Str
		case "uuid":
			e.uuid = value.Str
		case "timestamp":
			e.timestamp = value.Str
		case "sessionId":
			e.session = value.Str
		case "cwd":
			e.cwd = value.Str
		case "version":
			e.version = value.Str
		case "permissionMode":
			e.mode = value.Str
		case "message":
			e.message = value
		case "attachment":
			e.attachment = value
		case "permissionDecision":
			e.decision = value
		case "content":
			e.content = value
		}
		return true
	})
	return e
}

func (f *file) noteSession(e *entry) {
	if e.session == "" || e.session == f.session && e.version == f.version {
		return
	}
	f.session, f.version = strings.Clone(e.session), strings.Clone(e.version)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sessions[f.session], f.versions[f.version] = true, true
}

func (f *file) readCalls(e *entry, at time.Time) {
	e.message.Get("content").ForEach(func(_, block gjson.Result) bool {
		if block.Get("type").Str != "tool_use" {
			return true
		}
		input := block.Get("input")
		if !input.IsObject() {
			f.skipped++
			return true
		}
		id := strings.Clone(block.Get("id").Str)
		f.pending[id] = &pendingCall{key: e.uuid + e.timestamp + id, Call: Call{
			ID: id, Session: f.session, Time: at, Tool: strings.Clone(block.Get("name").Str), Input: json.RawMessage(input.Raw),
			Dir: strings.Clone(e.cwd), Mode: f.mode, Agent: f.agent, Outcome: Unknown,
		}}
		return true
	})
}

// layerNames holds what Claude Code's names of layers mean.
var layerNames = map[string]string{
	"userSettings": "user settings", "projectSettings": "project settings", "localSettings": "local settings",
	"policySettings": "managed settings", "flagSettings": "--settings", "cliArg": "a flag", "session": "this session", "command": "a skill",
}

func (f *file) readResults(e *entry, at time.Time) {
	e.message.Get("content").ForEach(func(_, block gjson.Result) bool {
		c := f.pending[block.Get("tool_use_id").Str]
		if c == nil {
			return true
		}
		if c.decide(e.decision); c.Outcome == Blocked {
			c.By = f.readBlock(c, e, at, textOf(block.Get("content")))
		}
		f.finish(c)
		return true
	})
}

// decide notes the outcome that a result's permissionDecision records.
func (c *pendingCall) decide(decision gjson.Result) {
	accepted, layer := decision.Get("decision").Str == "accept", decision.Get("ruleSource").Str
	rule := "rule in " + cmp.Or(layerNames[layer], layer)
	switch source := decision.Get("source").Str; {
	case source == "hook" && accepted:
		c.Outcome, c.By = Allowed, "a hook"
	case source == "hook":
		c.Outcome = Blocked
	case strings.HasPrefix(source, "user"):
		if c.Outcome, c.By = Rejected, "the user"; accepted {
			c.Outcome = Approved
		}
		if layer != "" {
			c.By += ", after an ask " + rule
		}
	case source == "config" && accepted:
		if c.Outcome, c.By = Allowed, "a rule, the mode or the tool's own check"; layer != "" {
			c.By = "an allow " + rule
		}
	case source == "config":
		if c.Outcome, c.By = Denied, "a deny rule or the mode"; layer != "" {
			c.By = "a deny " + rule
		}
	}
}

// textOf returns a result's content, which is a string or a list of blocks.
func textOf(content gjson.Result) string { return cmp.Or(content.Str, content.Get("0.text").Str) }

// finish hands over a call and the runs of the hooks before it.
func (f *file) finish(c *pendingCall) {
	delete(f.pending, c.ID)
	if f.call != nil && json.Valid(c.Input) {
		f.once(c.key, func() { f.call(&c.Call) })
	} else if f.call != nil {
		f.skipped++
	}
	for _, r := range c.runs {
		r.call = &c.Call
		f.emit(r)
	}
}

// readBlock notes the run of a hook that refused a call, and returns a phrase for that hook.
func (f *file) readBlock(c *pendingCall, e *entry, at time.Time, text string) string {
	event := strings.TrimPrefix(cmp.Or(e.decision.Get("reasonCode").Str, "hook:PreToolUse"), "hook:")
	r := f.newRun(e, at, event, c.Tool)
	_, reason, framed := strings.Cut(text, " hook error: ")
	if !framed {
		reason = text
	}
	r.readRefusal(reason)
	c.runs = append(c.runs, r)
	if r.command == "" {
		return fmt.Sprintf("a hook: %s", firstLine(reason))
	}
	return fmt.Sprintf("the hook %s: %s", r.command, firstLine(r.message))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}
