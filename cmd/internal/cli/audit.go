package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings/audit"
)

func newAuditCmd(a *app) *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "audit [SOURCE]",
		Short: "Show everything that a repository would run or permit",
		Long: `Show everything that this repository, or a SOURCE, would run or permit in Claude
Code: hooks, servers, shell lines in skills, helper commands, variables, rules
and the mode. Unknown settings and invisible characters are shown too.

Use it before you open someone else's repository in Claude Code. Nothing is
executed, and your own settings are left out. 'hookpkg install --help'
describes sources.`,
		Example: `  hookpkg audit
  hookpkg audit ../cloned-repository
  hookpkg audit acme/hooks`,
		SuggestFor:        []string{"inspect", "scan", "review"},
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSource,
		RunE:              func(cmd *cobra.Command, args []string) error { return runAudit(cmd.Context(), a, args, timeout) },
	}
	addTimeoutFlag(cmd, &timeout)
	return cmd
}

// repository returns the root of the repository around the start folder, or else that folder.
func (a *app) repository() string {
	if root := git.Root(a.paths.Start); root != "" && root != a.paths.Home {
		return root
	}
	return a.paths.Start
}

type itemJSON struct {
	Kind    audit.Kind `json:"kind"`
	Text    string     `json:"text"`
	File    string     `json:"file"`
	Line    int        `json:"line"`
	Scope   string     `json:"scope,omitempty"`
	Off     string     `json:"off,omitempty"`
	Scripts []string   `json:"scripts,omitempty"`
}

func runAudit(ctx context.Context, a *app, args []string, timeout time.Duration) error {
	config := a.registryConfig(timeout, true)
	config.Untrusted = true
	r := registry.New(config)
	defer r.Close()
	var items []audit.Item
	root, err := a.repository(), error(nil)
	if len(args) == 0 {
		items, err = audit.Folder(disk, root)
	} else {
		items, root, err = r.Audit(ctx, args[0])
	}
	if err != nil {
		return err
	}
	slices.SortStableFunc(items, func(a, b audit.Item) int {
		return cmp.Or(strings.Compare(a.Scope, b.Scope), slices.Index(audit.Kinds(), a.Kind)-slices.Index(audit.Kinds(), b.Kind))
	})
	if !a.json {
		a.printItems(items, root)
		a.printAuditSummary(items)
		return nil
	}
	// The files of a fetched source have no path on this machine.
	name := func(path string) string {
		if disk.Exists(root) {
			return path
		}
		return fromRoot(root, path)
	}
	views := []itemJSON{}
	for _, item := range items {
		view := itemJSON{item.Kind, itemLine(&item), name(item.Pos.Path()), item.Pos.Line(), item.Scope, item.Off, nil}
		for _, script := range item.Scripts {
			view.Scripts = append(view.Scripts, name(script))
		}
		views = append(views, view)
	}
	return a.printJSON(map[string]any{"items": views})
}

func fromRoot(root, path string) string {
	if rel, ok := fspath.Below(root, path); ok {
		return filepath.ToSlash(rel)
	}
	return path
}

// itemText returns what an item runs or sets. Only a variable's value is masked, since a mask could hide code.
func itemText(item *audit.Item) string {
	if item.Kind == audit.Variable && len(secret.FindIn(item.Name, item.Text)) > 0 {
		return secret.Mask(item.Name, item.Text)
	}
	return item.Text
}

func isAssignment(item *audit.Item) bool {
	return item.Kind == audit.Variable || item.Kind == audit.Setting || item.Kind == audit.OtherPlugin
}

// itemLine returns all of an item as one text.
func itemLine(item *audit.Item) string {
	text := itemText(item)
	if isAssignment(item) {
		text = item.Name + " = " + text
	} else if item.Name != "" {
		text = item.Name + ": " + text
	}
	if len(item.Details) > 0 {
		text += " (" + strings.Join(item.Details, ", ") + ")"
	}
	return text
}

// printItems prints items under the names of their kinds. The places are given from root.
func (a *app) printItems(items []audit.Item, root string) {
	for i, item := range items {
		newScope := item.Scope != "" && (i == 0 || item.Scope != items[i-1].Scope)
		if newScope {
			a.out.Printf("%s\n\n", ui.Bold("── "+describeScope(item.Scope)))
		}
		if i == 0 || newScope || item.Kind != items[i-1].Kind {
			a.out.Println(kindHeading(item.Kind))
		}
		a.printItem(&item, root)
		if i == len(items)-1 || item.Kind != items[i+1].Kind || item.Scope != items[i+1].Scope {
			a.out.Println()
		}
	}
}

func describeScope(scope string) string {
	if strings.HasPrefix(scope, "plugin ") {
		return "If the " + scope + " is installed"
	}
	return "If Claude Code starts or works in " + scope
}

func kindHeading(kind audit.Kind) ui.Span {
	title := strings.ToUpper(string(kind[:1])) + string(kind[1:])
	switch kind {
	case audit.Unreadable:
		return ui.Red(title + "s")
	case audit.HiddenText:
		return ui.Red(title)
	case audit.AllowedTools:
		return ui.Bold("Tools that skills and commands may use without a prompt")
	case audit.Setting:
		return ui.Bold("Other settings")
	}
	return ui.Bold(title + "s")
}

func (a *app) printItem(item *audit.Item, root string) {
	place := fmt.Sprintf("%s:%d", fromRoot(root, item.Pos.Path()), item.Pos.Line())
	title, body := item.Name, append([]string{itemText(item)}, item.Details...)
	if isAssignment(item) {
		title, body = item.Name+" = "+body[0], body[1:]
	} else if item.Name == "" || item.Kind == audit.HiddenText {
		title, body = body[0], body[1:]
	}
	if ui.Width(title)+ui.Width(place)+6 <= a.out.Width {
		a.out.Printf("  • %s  %s\n", title, ui.Dim(place))
	} else {
		a.out.Quote(ui.Span{Text: "  • "}, title)
		a.out.Quote(ui.Span{Text: "    at "}, place)
	}
	for _, line := range body {
		a.out.Quote(ui.Dim("    │ "), line)
	}
	for _, script := range item.Scripts {
		a.out.Quote(ui.Dim("    runs "), fromRoot(root, script))
	}
	if item.Off != "" {
		a.out.Wrap("    ", ui.Yellow("not in effect: "+item.Off))
	}
}

func (a *app) printAuditSummary(items []audit.Item) {
	if len(items) == 0 {
		a.out.Println("Found nothing that Claude Code would run or permit.")
		return
	}
	text := ui.Count(len(items), "item") + ". Nothing was executed."
	if slices.ContainsFunc(items, func(item audit.Item) bool { return len(item.Scripts) > 0 || item.Kind == audit.Program }) {
		text += " The scripts are named but not shown, so read those too."
	}
	a.out.Wrap("", text)
}
