package permission

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/settings/hook"
)

const modeField = "permission_mode"

// hookInput is the part of a hook's input that bears on permissions.
type hookInput struct {
	Tool  string         `json:"tool_name"`
	Input map[string]any `json:"tool_input"`
	Dir   string         `json:"cwd"`
	Mode  Mode           `json:"permission_mode"`
}

func readInput(text string) (input hookInput) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&input) // a field of the wrong type stays empty; the session reports text that is no JSON
	return input
}

// Occur makes the occurrence that a spec describes, with the mode that its hooks
// would see: that of the options, else the one that the spec gives, else that of the settings.
func (p *Policy) Occur(session *hook.Session, spec hook.Spec) (*hook.Occurrence, error) {
	o, err := session.Occur(spec)
	if err != nil {
		return nil, err
	}
	seen := readInput(o.Input()).Mode
	given := slices.ContainsFunc(spec.Set, func(f hook.Field) bool { return f.Path[0] == modeField }) ||
		spec.Payload != nil && readInput(string(spec.Payload.Text)).Mode != ""
	mode := p.Mode
	if !p.modeFromFlag && (given || seen != Default) {
		if mode, err = startMode(p.config, seen); err != nil {
			mode = seen // a mode that is newer than hookpkg
		}
	}
	if seen == "" || seen == mode {
		return o, nil
	}
	spec.Set = append(slices.Clip(spec.Set), hook.Field{Path: []string{modeField}, Value: string(mode)})
	return session.Occur(spec)
}

// CallOf returns the call of an occurrence, if its event comes before the call
// runs. hooks is the outcome of its hooks, or nil to leave their answers out.
func CallOf(o *hook.Occurrence, hooks *hook.Outcome) (call Call, ok bool) {
	input := readInput(o.Input())
	call = Call{Tool: input.Tool, Input: input.Input, Dir: input.Dir, Mode: input.Mode}
	if o.Event.Name != "PreToolUse" {
		return call, o.Event.Name == "PermissionRequest"
	}
	if hooks != nil {
		call.Updated = hooks.UpdatedInput
		if answer := Decision(hooks.Decision); answer == Allow || answer == Ask || answer == Deny {
			call.Hook = answer
		}
	}
	return call, true
}
