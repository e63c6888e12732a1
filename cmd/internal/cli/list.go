package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

type listOptions struct {
	load  settings.Options
	event string
	full  bool
}

func newListCmd(a *app) *cobra.Command {
	var opts listOptions
	cmd := &cobra.Command{
		Use:   "list [EVENT]",
		Short: "Show every hook, where it is written and whether it can run",
		Long: `Show the hooks of every settings file, plugin, skill and agent, grouped by event.
A hook that Claude Code drops, that a setting turns off or that can never fire
is marked with the reason.`,
		Example: `  hookpkg list
  hookpkg list PreToolUse
  hookpkg list --setting-sources project --json`,
		SuggestFor:        []string{"ls", "show", "hooks", "status"},
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeFirst(eventCompletions),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				event, err := parseEvent(args[0])
				if err != nil {
					return err
				}
				opts.event = event.Name
			}
			return runList(a, opts)
		},
	}
	addLayerFlags(cmd, &opts.load)
	cmd.Flags().BoolVar(&opts.full, "full", false, "do not shorten long commands and matchers")
	return cmd
}

// hintAtPluginDir tells an author why the hooks of the plugin in the current folder are not shown.
func (a *app) hintAtPluginDir(config *settings.Config) {
	files := config.Options.FS
	loaded := slices.ContainsFunc(config.Plugins, func(p *settings.Enabled) bool { return p.Plugin != nil && files.Same(p.Root, a.paths.Start) })
	if !loaded && files.Exists(a.paths.Start, plugin.ManifestFile) {
		a.warn("this folder is a plugin, which Claude Code does not load by itself; add --plugin-dir . to include its hooks")
	}
}

func runList(a *app, opts listOptions) error {
	config, err := settings.Load(a.paths, opts.load)
	if err != nil {
		return err
	}
	a.hintAtPluginDir(config)
	hooks := slices.DeleteFunc(config.Listing(), func(h *settings.Hook) bool { return opts.event != "" && h.Event != opts.event })
	if a.json {
		views := make([]hookJSON, len(hooks))
		for i, h := range hooks {
			views[i] = newHookJSON(h)
		}
		return a.printJSON(map[string]any{"hooks": views})
	}

	l := listing{app: a, full: opts.full, counts: map[string]int{}}
	if a.printLosses(a.out, config) {
		a.out.Println()
	}
	for i, h := range hooks {
		newEvent := i == 0 || hooks[i-1].Event != h.Event
		if newEvent {
			l.printEvent(h.Event, i == 0)
		}
		if newEvent || hooks[i-1].Matcher != h.Matcher {
			l.printMatcher(h)
		}
		l.printHook(h)
	}
	l.printSummary(len(hooks), opts.event)
	return nil
}

// A listing prints hooks, and counts them by how they are marked.
type listing struct {
	*app
	full   bool
	counts map[string]int
}

// neverMark marks a hook that is active, and yet cannot fire.
const neverMark = "never fires"

func (l listing) printEvent(name string, first bool) {
	if !first {
		l.out.Println()
	}
	about := "not an event"
	if event := schema.LookupEvent(name); event != nil {
		about = event.Fires
	}
	name = cmp.Or(name, "(no event)")
	l.out.Printf("%s  %s\n", ui.Bold(ui.Truncate(name, l.out.Width/2)), ui.Dim(about))
}

func (l listing) printMatcher(h *settings.Hook) {
	if event := schema.LookupEvent(h.Event); h.Matcher == "" && (event == nil || event.MatchField == "") {
		return
	}
	const label = "  matcher "
	l.out.Wrap(ui.Dim(label), ui.Cyan(l.shorten(cmp.Or(h.Matcher, "(all)"), len(label))))
}

func (l listing) printHook(h *settings.Hook) {
	mark, reason := string(h.Status), h.Reason
	if never := neverFires(h); never != "" {
		mark, reason = neverMark, never
	}
	l.counts[mark]++

	sign, style := "✓", ui.Green
	switch mark {
	case string(settings.Dropped), neverMark:
		sign, style = "✗", ui.Red
	case string(settings.Disabled), string(settings.Parked):
		sign, style = "-", ui.Yellow
	case string(settings.Conditional):
		sign, style = "?", ui.Cyan
	}
	prefix := fmt.Sprintf("    %s %s  ", sign, h.ID)
	indent := strings.Repeat(" ", ui.Width(prefix))
	l.out.Wrap(style(prefix), l.shorten(hookText(h), len(indent)))
	if traits := traitsOf(h); traits != "" {
		l.out.Wrap(indent, l.shorten(traits, len(indent)))
	}
	l.out.Wrap(indent, ui.Dim(l.hookOrigin(h)))
	if reason == "" {
		return
	}
	if h.Cause.File != nil && (h.Cause.Path() != h.Pos().Path() || h.Cause.Line() != h.Pos().Line()) {
		reason += " (" + l.place(h.Cause) + ")"
	}
	l.out.Wrap(indent, style(mark+": "+reason))
}

// shorten cuts text to the rest of the line, unless --full is set.
func (l listing) shorten(text string, indent int) string {
	if l.full {
		return text
	}
	return ui.Truncate(text, l.out.Width-indent)
}

// traitsOf returns the fields that change when a hook runs or what its answer counts for.
func traitsOf(h *settings.Hook) string {
	var traits []string
	if h.If != "" {
		traits = append(traits, "if "+h.If)
	}
	if h.Async {
		traits = append(traits, "async")
	}
	if h.FailsShut {
		traits = append(traits, "blocks on failure")
	}
	if h.Timeout != 0 {
		traits = append(traits, fmt.Sprintf("timeout %g s", h.Timeout))
	}
	return strings.Join(traits, ", ")
}

func (l listing) printSummary(total int, event string) {
	switch {
	case total == 0 && event != "":
		l.out.Printf("No hooks on %s. 'hookpkg new %s' writes one.\n", event, event)
		return
	case total == 0:
		l.out.Println("No hooks here. 'hookpkg init' sets some up.")
		return
	}
	var parts []string
	for _, mark := range []settings.Status{settings.Active, settings.Conditional, neverMark, settings.Disabled, settings.Parked, settings.Dropped} {
		if n := l.counts[string(mark)]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.Replace(string(mark), neverMark, "that can never fire", 1)))
		}
	}
	summary := fmt.Sprintf("%s: %s.", ui.Count(total, "hook"), strings.Join(parts, ", "))
	if l.counts[string(settings.Dropped)]+l.counts[neverMark] > 0 {
		summary += " 'hookpkg lint' shows how to fix the problems."
	}
	l.out.Println()
	l.out.Wrap("", summary)
}
