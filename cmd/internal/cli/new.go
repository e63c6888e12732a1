package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

type newOptions struct {
	writeFlags
	hookFlags
	scope settings.Source // "" unless it is given
}

// hookFlags describe one hook to scaffold, for new and init.
type hookFlags struct {
	templates.Hook
	event string
	into  string
	input []string
}

func newNewCmd(a *app) *cobra.Command {
	var o newOptions
	cmd := &cobra.Command{
		Use:   "new [EVENT [NAME]]",
		Short: "Scaffold a hook with its test, and register it",
		Long: `Scaffold one hook, write its test, and register it. A script goes in
.claude/hooks/: it reads the event's fields, shows each way to answer, and marks
the place for your own logic. No file is overwritten.

Without an event, it asks.`,
		Example: `  hookpkg new PreToolUse no-deploys --if 'Bash(make deploy *)'
  hookpkg new PostToolUse --lang node --matcher 'Edit|Write'
  hookpkg new Stop finished --type prompt
  hookpkg new SessionEnd --type http --url https://example.com/hook
  hookpkg new PreToolUse guard --into my-bundle`,
		SuggestFor:        []string{"create", "scaffold", "generate"},
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: a.completeFirst(eventCompletions),
		RunE: func(cmd *cobra.Command, args []string) error {
			args = append(args, "", "")
			o.event, o.Name = args[0], args[1]
			return a.runNew(cmd.Context(), &o)
		},
	}
	addHookFlags(cmd, &o.hookFlags)
	addScopeFlag(cmd, &o.scope, "register it in this `SCOPE`")
	addWriteFlags(cmd, &o.writeFlags)
	return cmd
}

func addHookFlags(cmd *cobra.Command, h *hookFlags) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&h.Type), "type", "", "`TYPE`: command, prompt, agent, http or mcp_tool")
	flags.StringVar(&h.Language, "lang", "", "`LANGUAGE` of the script: python, sh or node")
	flags.StringVar(&h.Matcher, "matcher", "", "fire for these `NAMES`, such as 'Edit|Write'")
	flags.StringVar(&h.If, "if", "", "fire under this `RULE`, such as 'Bash(git *)'")
	flags.StringVar(&h.Prompt, "prompt", "", "`TEXT` of a prompt or agent handler")
	flags.StringVar(&h.URL, "url", "", "`URL` that an http handler posts to")
	flags.StringVar(&h.Server, "server", "", "MCP `SERVER` of an mcp_tool handler")
	flags.StringVar(&h.Tool, "tool", "", "`TOOL` of that server")
	flags.StringArrayVar(&h.input, "input", nil, "`KEY=VALUE` to pass to that tool (repeatable)")
	flags.StringVar(&h.into, "into", "", "write into the bundle in `DIR`, which may be new")
	_ = cmd.MarkFlagDirname("into")
	completeFlag(cmd, "type", "command", "prompt", "agent", "http", "mcp_tool")
	completeFlag(cmd, "lang", templates.Languages()...)
	completeFlag(cmd, "matcher", schema.ToolNames()...)
}

// complete checks the flags against each other, and fills in the hook from them.
func (h *hookFlags) complete() (err error) {
	if h.event != "" {
		if h.Event, err = parseEvent(h.event); err != nil {
			return err
		}
	}
	h.Input = map[string]string{}
	for _, pair := range h.input {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return usagef("--input %q is not KEY=VALUE", pair)
		}
		h.Input[key] = value
	}
	for _, flag := range []struct {
		name  string
		given bool
		of    schema.HandlerType
	}{
		{"--lang", h.Language != "", schema.Command},
		{"--prompt", h.Prompt != "" && h.Type != schema.Agent, schema.Prompt},
		{"--url", h.URL != "", schema.HTTP},
		{"--server", h.Server != "", schema.MCPTool},
		{"--tool", h.Tool != "", schema.MCPTool},
		{"--input", len(h.input) > 0, schema.MCPTool},
	} {
		if flag.given && h.Type == "" {
			h.Type = flag.of
		}
		if flag.given && h.Type != flag.of {
			return usagef("%s is for handlers of the type %s, not %s", flag.name, flag.of, h.Type)
		}
	}
	return nil
}

func (a *app) runNew(ctx context.Context, o *newOptions) error {
	if err := a.completeNewOptions(o); err != nil {
		return err
	}
	draft, err := a.draftHook(o.hookFlags, o.scope)
	if err != nil {
		return err
	}
	r := a.newRegistry(o.dryRun)
	defer r.Close()
	plan, err := r.Plan(ctx, draft.requests()...)
	if err != nil {
		return err
	}
	if o.dryRun {
		a.showPlan(plan)
		a.warnOfDraft(draft)
	} else {
		if err := applyWith(ctx, plan, draft); err != nil {
			return err
		}
		a.printDraft(draft)
		a.warnOfDraft(draft)
		a.warnOfResult(ctx, draft)
		a.printNextSteps(a.stepsAfter(draft))
	}
	if a.json {
		return a.printJSON(draft.view())
	}
	return nil
}

func (a *app) completeNewOptions(o *newOptions) error {
	if err := o.complete(); err != nil {
		return err
	}
	switch {
	case o.into != "" && o.scope != "":
		return usagef("--into writes into a bundle and --scope into a layer; give one of them")
	case o.Event != nil:
		return nil
	case a.prompter == nil || o.yes:
		return usagef("name the EVENT, as in: hookpkg new PreToolUse")
	}
	if o.into == "" {
		if err := a.askScope(&o.scope); err != nil {
			return err
		}
		if err := a.checkRoom(o.scope, nil); err != nil {
			return err
		}
	}
	return a.askHook(&o.hookFlags, o.scope)
}
