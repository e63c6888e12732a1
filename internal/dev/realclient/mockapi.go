package realclient

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

const (
	callPrefix   = "toolu_"
	subagentWord = "SUBAGENT" // in the prompt of the subagent that makes SubagentCalls
	verdictTool  = "StructuredOutput"
)

// A mockAPI serves the Messages API from a script: it makes the scenario's
// calls, one per turn, and then says that it is done. It also receives http hooks.
type mockAPI struct {
	sayWord, askWord *regexp.Regexp
	verdict          json.RawMessage

	mu             sync.Mutex
	main, subagent script
	turns, answers int
	conversation   []byte
	said, asked    []string
	posts          []firing
}

// A script is the calls that are still to be made, and the number of the first.
type script struct {
	calls []recording.Call
	next  int
}

type modelRequest struct {
	Model    string          `json:"model"`
	Stream   bool            `json:"stream"`
	Messages json.RawMessage `json:"messages"`
	Tools    []tool          `json:"tools"`
}

type tool struct {
	Name string `json:"name"`
}

func newMockAPI(scenario recording.Scenario) *mockAPI {
	s := &mockAPI{
		sayWord:  regexp.MustCompile(`SAY_\w+`),
		askWord:  regexp.MustCompile(`ASK_\w+`),
		verdict:  scenario.Verdict,
		main:     script{calls: scenario.Calls},
		subagent: script{calls: scenario.SubagentCalls, next: 100},
	}
	if s.verdict == nil {
		s.verdict = json.RawMessage(`{"ok": true}`)
	}
	return s
}

func (s *mockAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = s.serve(w, r.URL.Path, body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func (s *mockAPI) serve(w http.ResponseWriter, path string, body []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if name, ok := strings.CutPrefix(path, "/hook/"); ok {
		s.posts = append(s.posts, newFiring(name, body))
		return json.NewEncoder(w).Encode(object{})
	}
	if path != "/v1/messages" {
		return json.NewEncoder(w).Encode(object{"input_tokens": 1})
	}
	var request modelRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return err
	}
	s.answers++
	block, stop := s.answer(request, body), "end_turn"
	if block["type"] == "tool_use" {
		stop = "tool_use"
	}
	reply := object{
		"id": "msg_" + strconv.Itoa(s.answers), "type": "message", "role": "assistant", "model": request.Model,
		"content": []object{block}, "stop_reason": stop, "usage": object{"input_tokens": 1, "output_tokens": 1},
	}
	if !request.Stream {
		return json.NewEncoder(w).Encode(reply)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	return stream(w, reply, block)
}

// answer returns the next content block of Claude's reply.
func (s *mockAPI) answer(request modelRequest, body []byte) object {
	agentHook := slices.Contains(request.Tools, tool{verdictTool})
	if agentHook || len(request.Tools) == 0 {
		s.asked = append(s.asked, s.askWord.FindAllString(string(body), -1)...)
		if agentHook {
			return toolUse("verdict_"+strconv.Itoa(s.answers), verdictTool, s.verdict)
		}
		return object{"type": "text", "text": string(s.verdict)} // a prompt hook, or a summary
	}
	s.turns++
	s.conversation = request.Messages
	s.said = append(s.said, s.sayWord.FindAllString(string(request.Messages), -1)...)

	speaker := &s.main
	var first [1]json.RawMessage
	if json.Unmarshal(request.Messages, &first) == nil && bytes.Contains(first[0], []byte(subagentWord)) {
		speaker = &s.subagent
	}
	if len(speaker.calls) == 0 {
		return object{"type": "text", "text": "done"}
	}
	call, number := speaker.calls[0], speaker.next
	*speaker = script{speaker.calls[1:], number + 1}
	return toolUse(strconv.Itoa(number), call.Tool, call.Input)
}

func toolUse(id, name string, input any) object {
	return object{"type": "tool_use", "id": callPrefix + id, "name": name, "input": input}
}

// stream sends a reply of one block as server-sent events.
func stream(w io.Writer, reply, block object) error {
	opened, empty := maps.Clone(reply), maps.Clone(block)
	opened["content"], opened["stop_reason"] = []object{}, nil
	var delta object
	if block["type"] == "text" {
		empty["text"], delta = "", object{"type": "text_delta", "text": block["text"]}
	} else {
		input, err := json.Marshal(block["input"])
		if err != nil {
			return err
		}
		empty["input"], delta = object{}, object{"type": "input_json_delta", "partial_json": string(input)}
	}
	for _, event := range []object{
		{"type": "message_start", "message": opened},
		{"type": "content_block_start", "index": 0, "content_block": empty},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reply["stop_reason"]}, "usage": reply["usage"]},
		{"type": "message_stop"},
	} {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data); err != nil {
			return err
		}
	}
	return nil
}

// report notes what reached Claude, and returns the http hooks that fired.
func (s *mockAPI) report(seen *Observation) []firing {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen.Turns, seen.Conversation = s.turns, string(s.conversation)
	seen.ModelSaw, seen.Judged = sortedSet(s.said), sortedSet(s.asked)
	return s.posts
}
