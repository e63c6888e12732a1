package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/registry/setup"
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

	publishing templates.Publishing
	taken      []hookFlags // the hooks that the same run creates before this one
}

func newNewCmd(a *app) *cobra.Command {
	var o newOptions
	cmd := &cobra.Command{
		Use:   "new [EVENT [NAME]]",
		Short: "Create a hook and its test",
		Long: `Create a hook and its test in .claude/hooks/, and add the hook to your settings.
Existing files are never overwritten, and 'hookpkg remove NAME' undoes it.

With --command, the hook runs an existing command. If that fails, the hook keeps
Claude from stopping (Stop), tells Claude (PostToolUse) or refuses the call
(PreToolUse). On SessionStart and UserPromptSubmit, its output becomes context.
In the command, {file} is the edited file, safely quoted.

With --deny, the hook refuses the commands or files that match a rule, also
behind sudo, bash -c and the like.

Otherwise you get a script with an example in it, to edit. Without arguments,
hookpkg asks you for the details.`,
		Example: `  hookpkg new Stop --command 'npm test'
  hookpkg new PostToolUse --command 'npx eslint {file}'
  hookpkg new PreToolUse --deny 'Bash(terraform destroy *)' --message 'Use CI.'
  hookpkg new PreToolUse no-deploys --lang sh --if 'Bash(make deploy *)'
  hookpkg new Stop finished --type prompt
  hookpkg new PreToolUse guard --into my-bundle --license MIT --marketplace`,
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
	addScopeFlag(cmd, &o.scope, "add the hook to this `SCOPE`")
	addWriteFlags(cmd, &o.writeFlags)
	return cmd
}

func addHookFlags(cmd *cobra.Command, h *hookFlags) {
	flags := cmd.Flags()
	flags.StringVar(&h.Command, "command", "", "run the existing shell command `CMD`")
	flags.StringArrayVar(&h.Deny, "deny", nil, "refuse the calls that match `RULE` (repeatable)")
	flags.StringVar(&h.Message, "message", "", "`TEXT` that tells Claude why --deny refuses")
	flags.StringVar((*string)(&h.Type), "type", "", "handler `TYPE`: command, prompt, agent, http or mcp_tool")
	flags.StringVar(&h.Language, "lang", "", "`LANGUAGE` of the script: python, sh or node")
	flags.StringVar(&h.Matcher, "matcher", "", "run only for these `NAMES`, such as 'Edit|Write'")
	flags.StringVar(&h.If, "if", "", "run only if `RULE` matches, such as 'Bash(git *)'")
	flags.StringVar(&h.Prompt, "prompt", "", "`TEXT` of a prompt or agent handler")
	flags.StringVar(&h.URL, "url", "", "`URL` that an http handler posts to")
	flags.StringVar(&h.Server, "server", "", "MCP `SERVER` of an mcp_tool handler")
	flags.StringVar(&h.Tool, "tool", "", "MCP `TOOL` of an mcp_tool handler")
	flags.StringArrayVar(&h.input, "input", nil, "`KEY=VALUE` to pass to the MCP tool (repeatable)")
	flags.StringVar(&h.into, "into", "", "add the hook to a new or existing bundle in `DIR`")
	addPublishingFlags(cmd, &h.publishing)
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
	if !h.publishing.Empty() && h.into == "" {
		return usagef("--option, --license and --marketplace need --into DIR, the folder of a bundle")
	}
	h.Input = map[string]string{}
	for _, pair := range h.input {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return usagef("--input takes KEY=VALUE, not %q", pair)
		}
		h.Input[key] = value
	}
	for _, flag := range []struct {
		name  string
		given bool
		of    schema.HandlerType
	}{
		{"--command", h.Command != "", schema.Command},
		{"--deny", len(h.Deny) > 0, schema.Command},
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
			return usagef("%s only applies to %s handlers, but the type of this one is %s", flag.name, flag.of, h.Type)
		}
	}
	return nil
}

// placeOf returns where the hook goes: into the bundle of --into, or else into a scope.
func (a *app) placeOf(h *hookFlags, scope settings.Source) (templates.Place, error) {
	if h.into == "" {
		target, err := a.paths.Target(cmp.Or(scope, settings.Project))
		return templates.InLayer(target), err
	}
	place, err := templates.InBundle(a.abs(h.into))
	if err != nil {
		return place, usagef("%w", err)
	}
	return place, nil
}

// planHook plans a scaffold, and words its errors in terms of the flags.
func (a *app) planHook(h *hookFlags, scope settings.Source) (*templates.Plan, error) {
	place, err := a.placeOf(h, scope)
	if err != nil {
		return nil, err
	}
	plan, err := h.Plan(place)
	switch {
	case err == nil:
		return plan, nil
	case errors.Is(err, templates.ErrUnsupported):
		return nil, &exitError{exitFinding, err}
	case h.Type == schema.HTTP && h.URL == "":
		return nil, usagef("an http handler needs --url URL")
	case h.Type == schema.MCPTool && (h.Server == "" || h.Tool == ""):
		return nil, usagef("an mcp_tool handler needs --server SERVER and --tool TOOL")
	default:
		return nil, usagef("%w", err)
	}
}

// shortenExisting gives an error about a scaffold's existing file a short path.
func (a *app) shortenExisting(err error) error {
	if exists, ok := errors.AsType[*templates.ExistsError](err); ok {
		return &templates.ExistsError{Path: a.short(exists.Path)}
	}
	return err
}

func (a *app) runNew(ctx context.Context, o *newOptions) error {
	if err := a.completeNewOptions(o); err != nil {
		return err
	}
	if o.Event == nil {
		return a.runPublish(ctx, o)
	}
	scaffold, err := a.planHook(&o.hookFlags, o.scope)
	if err != nil {
		return err
	}
	r, project := a.newRegistry(o.dryRun), setup.Open(a.paths)
	defer r.Close()
	if err := project.CheckHook(ctx, r, scaffold); err != nil {
		return a.shortenExisting(err)
	}
	choices := setup.Choices{Hook: scaffold}
	a.addPublishing(ctx, &choices, &o.hookFlags)
	plan, err := project.Plan(ctx, r, choices)
	if err != nil {
		return a.shortenExisting(err)
	}
	if o.dryRun {
		a.showPlan(plan)
		a.warnAboutScaffold(scaffold)
	} else {
		if err := plan.Apply(ctx); err != nil {
			return err
		}
		a.rememberScaffold(scaffold)
		a.printScaffold(scaffold)
		a.printPublishing(o.publishing)
		a.warnAboutScaffold(scaffold)
		a.reviewScaffold(ctx, scaffold)
		a.printNextSteps(a.stepsAfter(scaffold))
	}
	if a.json {
		return a.printJSON(scaffoldJSON(scaffold))
	}
	return nil
}

func (a *app) rememberScaffold(s *templates.Plan) {
	if target, err := a.paths.Target(s.Place.Scope); err == nil && s.Place.Bundle == "" {
		s.Remember(newEditor(target, writeFlags{}))
	}
}

// completeNewOptions checks the flags, and asks for the hook's details if no event is given.
func (a *app) completeNewOptions(o *newOptions) error {
	if err := o.complete(); err != nil {
		return err
	}
	switch {
	case o.into != "" && o.scope != "":
		return usagef("--into and --scope cannot be used together: a hook goes either in a bundle or in a settings file")
	case o.Event != nil || !o.publishing.Empty() && !o.Finished():
		return nil
	case a.prompter == nil || o.yes:
		return usagef("specify an event, for example: hookpkg new PreToolUse")
	}
	if o.into == "" {
		if err := a.askScope(&o.scope); err != nil {
			return err
		}
		if err := setup.Open(a.paths).CheckWritable(o.scope, nil); err != nil {
			return err
		}
	}
	return a.askHook(&o.hookFlags, o.scope)
}
