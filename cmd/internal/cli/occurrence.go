package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/permission"
	"github.com/hookpkg/hookpkg/settings/transcript"
)

const whatHelp = `WHAT is one of these:
  a tool call, which means PreToolUse   'Bash(git push)' or 'Edit(src/a.ts)'
  an event                              Stop or 'SessionStart(compact)'
  an event and a tool call              PostToolUse 'Edit(src/a.ts)'

Input fields that you do not give get realistic values.`

// occurrenceOptions describe one occurrence of an event, for explain and run.
type occurrenceOptions struct {
	policyOptions
	call    string
	what    []string
	payload string
	agent   string
	set     []string
}

func (a *app) addOccurrenceFlags(cmd *cobra.Command, opts *occurrenceOptions) {
	flags := cmd.Flags()
	flags.StringVar(&opts.payload, "payload", "", "read the input from `FILE`; - is standard input")
	flags.StringArrayVar(&opts.set, "set", nil, "change one field of the input, as `PATH=VALUE`")
	flags.StringVar(&opts.agent, "agent", "", "act as a subagent of this `TYPE`")
	flags.StringVar(&opts.call, "call", "", "use the call with this `ID` from 'hookpkg log --calls'")
	cmd.MarkFlagsMutuallyExclusive("call", "payload")
	opts.add(cmd)
	completeFlag(cmd, "agent", schema.LookupEvent("SubagentStart").MatchValues...)
	cmd.ValidArgsFunction = a.completeEach(func() []string { return slices.Concat(eventCompletions(), schema.ToolNames()) })
}

// A simulation is one occurrence, in a session of Claude Code that starts here.
type simulation struct {
	config     *settings.Config
	policy     *permission.Policy
	session    *hook.Session
	occurrence *hook.Occurrence
}

func (a *app) newSimulation(ctx context.Context, opts occurrenceOptions) (*simulation, error) {
	spec, err := a.parseSpec(opts)
	if err != nil {
		return nil, err
	}
	config, policy, err := a.loadPolicy(ctx, opts.policyOptions)
	if err != nil {
		return nil, err
	}
	if opts.call != "" {
		call, err := findCall(ctx, config, "", opts.call)
		if err != nil {
			return nil, err
		}
		spec.Payload, spec.Agent = call.Payload(), cmp.Or(spec.Agent, call.Agent)
		a.maskOutput(call)
	}
	a.hintAtPluginDir(config)
	session := hook.NewSession(config, a.environ)
	occurrence, err := policy.Occur(session, spec)
	if err != nil {
		return nil, usagef("%w", err)
	}
	return &simulation{config, policy, session, occurrence}, nil
}

// maskOutput keeps the credentials in a logged call out of everything that is printed. The hooks get the real call.
func (a *app) maskOutput(call *transcript.Call) {
	var visit func(key string, value any)
	visit = func(key string, value any) {
		switch value := value.(type) {
		case string:
			for _, credential := range secret.Hidden(key, value) {
				a.stdout.Redact(credential)
				a.errOut.Redact(credential)
			}
		case map[string]any:
			for key, member := range value {
				visit(key, member)
			}
		case []any:
			for _, item := range value {
				visit(key, item)
			}
		}
	}
	visit("", call.Fields())
}

func (a *app) parseSpec(opts occurrenceOptions) (hook.Spec, error) {
	spec, err := hook.ParseSpec(opts.what)
	if err != nil {
		return spec, usagef("%w", err)
	}
	spec.Agent = opts.agent
	for _, pair := range opts.set {
		path, value, ok := strings.Cut(pair, "=")
		steps := strings.Split(path, ".")
		if !ok || slices.Contains(steps, "") {
			return spec, usagef("--set %s: write PATH=VALUE, such as tool_input.content=hello", pair)
		}
		spec.Set = append(spec.Set, hook.Field{Path: steps, Value: hook.Text(value)})
	}
	switch opts.payload {
	case "":
	case "-":
		const name = "standard input"
		var raw []byte
		raw, err = textfile.ReadAll(name, a.in)
		spec.Payload = textfile.Decode(name, raw)
	default:
		spec.Payload, err = vfs.FS{}.ReadText(a.abs(opts.payload))
	}
	return spec, err
}
