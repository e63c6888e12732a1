package cli

import (
	"context"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/transcript"
)

type callJSON struct {
	ID      string             `json:"id"`
	Time    time.Time          `json:"time"`
	Session string             `json:"session"`
	Tool    string             `json:"tool"`
	Input   any                `json:"input"`
	Outcome transcript.Outcome `json:"outcome"`
	By      string             `json:"by"`
	Agent   string             `json:"agent,omitempty"`
}

func newCallJSON(c *transcript.Call) callJSON {
	return callJSON{c.ID, c.Time, c.Session, c.Tool, maskValue("", c.Fields()), c.Outcome, secret.Mask("", c.By), c.Agent}
}

// callText returns a call in the form that explain takes, with credentials masked.
func (a *app) callText(c *transcript.Call) string {
	input, _ := maskValue("", c.Fields()).(map[string]any)
	if tool := schema.LookupTool(c.Tool); tool != nil {
		if subject, ok := input[tool.Subject].(string); ok && tool.Rule == schema.PathRule {
			return c.Tool + "(" + a.short(subject) + ")"
		} else if ok {
			return c.Tool + "(" + subject + ")"
		}
	}
	return c.Tool + "(" + jsondoc.Inline(input) + ")"
}

var outcomePaint = map[transcript.Outcome]func(string) ui.Span{
	transcript.Allowed: ui.Green, transcript.Approved: ui.Yellow, transcript.Rejected: ui.Red,
	transcript.Denied: ui.Red, transcript.Blocked: ui.Red, transcript.Unknown: ui.Dim,
}

func (a *app) printCalls(ctx context.Context, q transcript.Query) error {
	calls, coverage, err := transcript.Calls(ctx, q, nil)
	if err != nil {
		return err
	}
	a.warnOfCoverage(coverage)
	if a.json {
		views := make([]callJSON, len(calls))
		for i, c := range calls {
			views[i] = newCallJSON(c)
		}
		return a.printJSON(map[string]any{"calls": views})
	}
	if coverage.Sessions == 0 {
		a.printNoConversations(q)
		return nil
	}
	const margin = "          "
	for _, c := range calls {
		a.out.Printf("%s%s\n", outcomePaint[c.Outcome](ui.Pad(string(c.Outcome), len(margin))), ui.Truncate(a.callText(c), a.out.Width-len(margin)))
		a.out.Printf("%s%s\n", margin, ui.Dim(strings.TrimSpace(showTime(c.Time)+"  "+c.ID+"  "+c.Agent)))
		if c.By != "" && c.By != "the user" && c.Outcome != transcript.Allowed {
			a.out.Wrap(margin, ui.Truncate("by "+secret.Mask("", c.By), 3*a.out.Width))
		}
	}
	a.out.Printf("\n%s in %s.\n", ui.Count(len(calls), "call"), ui.Count(coverage.Sessions, "conversation"))
	if len(calls) > 0 {
		a.out.Printf("To see what decides one now, run %s.\n", ui.Cyan("hookpkg explain --call ID"))
	}
	return nil
}

func (a *app) printCallAsTest(c *transcript.Call) error {
	text, masked := c.AsTest(a.paths)
	if masked {
		a.warn("credentials in the call are masked, so a hook that looks for them needs made-up ones in their place")
	}
	if a.json {
		return a.printJSON(map[string]string{"test": text})
	}
	_, err := a.stdout.Write([]byte(text))
	return err
}
