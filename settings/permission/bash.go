package permission

import (
	"slices"

	"github.com/hookpkg/hookpkg/settings/internal/bashview"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// A bashJudge judges a line of Bash by its simple commands.
type bashJudge struct {
	*Policy
	view bashview.View
}

func (p *Policy) bashJudge(call Call) bashJudge {
	return bashJudge{p, bashview.Read(call.subject(), p.config.Paths.Home)}
}

func (j bashJudge) match(list Decision, text string) *Result {
	return matched(j.findContent(list, "Bash", func(content string) bool { return pattern.Command(content, text) }), quote(text))
}

func (j bashJudge) restricted(list Decision) *Result {
	for _, text := range j.view.Commands {
		if result := j.match(list, text); result != nil {
			return result
		}
	}
	return nil
}

func (j bashJudge) protected() *Result { return nil }

func (j bashJudge) own() *Result {
	missing := func(text string) bool { return j.match(Allow, text) == nil }
	if j.view.Class != bashview.Understood || len(j.view.Commands) == 0 || slices.ContainsFunc(j.view.Commands, missing) {
		return probablyAsks("no allow rule matches the command")
	}
	return j.match(Allow, j.view.Commands[0])
}
