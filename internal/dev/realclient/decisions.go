package realclient

import (
	"encoding/json"
	"regexp"
	"strconv"
)

// refused matches the results of calls that are denied before the permission check.
var refused = regexp.MustCompile(`^(<tool_use_error>Error: No such tool available|Agent type '.*' has been denied by permission rule)`)

// A checkMessage is the part of Claude Code's output that tells of the permission check.
type checkMessage struct {
	Subtype string `json:"subtype"`
	Mode    string `json:"permissionMode"`
	Request struct {
		ID string `json:"tool_use_id"`
	} `json:"request"`
	Notes []struct {
		ID    string `json:"id"`
		Check struct {
			Decision string `json:"decision"`
		} `json:"permission_decision"`
	} `json:"tool_result_meta"`
}

// setDecisions notes the mode, and what the permission check made of each call.
func (o *Observation) setDecisions(calls int) {
	asked, verdicts := map[string]bool{}, map[string]string{}
	for _, raw := range o.Messages {
		var m checkMessage
		if json.Unmarshal(raw, &m) != nil {
			continue // a message of another shape
		}
		if m.Subtype == "init" && o.Mode == "" {
			o.Mode = m.Mode
		}
		asked[m.Request.ID] = true
		for _, note := range m.Notes {
			verdicts[note.ID] = note.Check.Decision
		}
	}
	var numbers []int
	for number := range calls {
		numbers = append(numbers, number)
	}
	results := map[int]Result{}
	for _, result := range o.Results {
		results[result.Call], numbers = result, append(numbers, result.Call)
	}
	for _, number := range sortedSet(numbers) {
		id, decision := callPrefix+strconv.Itoa(number), "none"
		switch result, made := results[number]; {
		case asked[id]:
			decision = "ask"
		case verdicts[id] == "reject", result.Error && refused.MatchString(result.Content):
			decision = "deny"
		case verdicts[id] == "accept", made && !result.Error:
			decision = "allow"
		}
		o.Decisions = append(o.Decisions, decision)
	}
}
