package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/report"
	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

type configEditOptions struct {
	writeFlags
	scope  settings.Source
	key    settings.Key
	values []string
}

// A configVerb is what tells the four editing commands apart.
type configVerb struct {
	apply   func(d *settings.Draft, key settings.Key, value string) ([]settings.Created, error)
	removes bool
	// done and idle take the key, the values and the file.
	done, idle string
}

func newConfigSetCmd(a *app) *cobra.Command {
	return newConfigEditCmd(a, &cobra.Command{
		Use:   "set KEY VALUE",
		Short: "Set a key",
		Long: `Set a key in one settings file, and leave the rest of the file unchanged.

The key's schema decides the type: a number for cleanupPeriodDays, a string for
env.PORT. Write an object or a list as JSON. A value that Claude Code would not
accept is refused. Put -- before a value that starts with a dash.`,
		Example: `  hookpkg config set cleanupPeriodDays 30
  hookpkg config set env.PORT 80 --scope local
  hookpkg config set statusLine '{"type": "command", "command": "./status.sh"}'`,
		Args: cobra.ExactArgs(2),
	}, configVerb{apply: (*settings.Draft).Set, done: "Set %s to %s in %s", idle: "%s is already %s in %s"})
}

func newConfigUnsetCmd(a *app) *cobra.Command {
	unset := func(d *settings.Draft, key settings.Key, _ string) ([]settings.Created, error) {
		return nil, d.Unset(key)
	}
	return newConfigEditCmd(a, &cobra.Command{
		Use:        "unset KEY",
		Short:      "Remove a key",
		Long:       "Remove a key from one settings file. Objects and files that 'config set'\ncreated for it are removed too, once they are empty.",
		Example:    "  hookpkg config unset env.PORT --scope local",
		SuggestFor: []string{"remove", "rm", "delete"},
		Args:       cobra.ExactArgs(1),
	}, configVerb{apply: unset, removes: true, done: "Unset %[1]s in %[3]s"})
}

func newConfigAddCmd(a *app) *cobra.Command {
	return newConfigEditCmd(a, &cobra.Command{
		Use:        "add KEY VALUE...",
		Short:      "Add items to a list",
		Long:       "Add items to the end of a list in one settings file, skipping duplicates.",
		Example:    "  hookpkg config add permissions.allow 'Bash(npm test)' 'Bash(npm run lint)'",
		SuggestFor: []string{"append"},
		Args:       cobra.MinimumNArgs(2),
	}, addVerb)
}

var addVerb = configVerb{apply: (*settings.Draft).Add, done: "Added %[2]s to %[1]s in %[3]s", idle: "%s already has %s in %s"}

func newConfigDropCmd(a *app) *cobra.Command {
	drop := func(d *settings.Draft, key settings.Key, value string) ([]settings.Created, error) {
		return nil, d.Drop(key, value)
	}
	return newConfigEditCmd(a, &cobra.Command{
		Use:     "drop KEY VALUE...",
		Short:   "Remove items from a list",
		Long:    "Remove items from a list in one settings file. Lists, objects and files that\n'config add' created for them are removed too, once they are empty.",
		Example: "  hookpkg config drop permissions.allow 'Bash(npm test)'",
		Args:    cobra.MinimumNArgs(2),
	}, configVerb{apply: drop, removes: true, done: "Dropped %[2]s from %[1]s in %[3]s"})
}

func newConfigEditCmd(a *app, cmd *cobra.Command, verb configVerb) *cobra.Command {
	opts := configEditOptions{scope: settings.Project}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return a.completeKey(cmd, args, typed)
		}
		return a.completeEach(func() []string { return valueCompletions(a, args[0], verb) })(cmd, args, typed)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if opts.key, err = parseKey(args[0]); err != nil {
			return err
		}
		opts.values = args[1:]
		return runConfigEdit(cmd.Context(), a, verb, opts)
	}
	addScopeFlag(cmd, &opts.scope, "the settings file to change")
	addWriteFlags(cmd, &opts.writeFlags)
	return cmd
}

// valueCompletions returns the items that a list has, or else the words that the schema offers.
func valueCompletions(a *app, text string, verb configVerb) []string {
	key, err := settings.ParseKey(text)
	if err != nil || !verb.removes {
		return schema.LookupSetting(key).Words
	}
	var items []string
	if config, err := settings.Load(a.paths, settings.Options{}); err == nil {
		for _, origin := range config.Origins(key...) {
			items = append(items, origin.Node.Strings()...)
		}
	}
	return items
}

func runConfigEdit(ctx context.Context, a *app, verb configVerb, opts configEditOptions) error {
	a.recoverFirst(ctx, opts.dryRun)
	target, err := a.paths.Target(opts.scope)
	if err != nil {
		return err
	}
	change, err := newEditor(target, opts.writeFlags).EditValue(ctx, opts.key, func(d *settings.Draft) ([]settings.Created, error) {
		if len(opts.values) == 0 {
			return verb.apply(d, opts.key, "")
		}
		var all []settings.Created
		for _, value := range opts.values {
			created, err := verb.apply(d, opts.key, value)
			if err != nil {
				return nil, err
			}
			all = append(all, created...)
		}
		return all, nil
	})
	if err != nil {
		return withOtherScopes(a, err, verb, opts)
	}

	switch values := showValues(opts.key, opts.values, a.out.Width/2); {
	case change.Empty():
		a.out.Printf(verb.idle+"\n", opts.key, values, a.short(target.File))
	case opts.dryRun:
		a.printSettingsDiff(target.File, change)
	default:
		a.out.Printf(verb.done+"\n", opts.key, values, a.short(target.File))
	}
	if change.Excluded {
		a.out.Println("The new file is kept out of git by a line in .git/info/exclude")
	}
	warnings := editWarnings(a, target, change, verb, opts)
	for _, warning := range warnings {
		a.warn("%s", warning)
	}
	if a.json {
		return a.printJSON(map[string]any{"file": target.File, "changed": !change.Empty(), "warnings": warnings})
	}
	return nil
}

// showValues returns values as they were typed, masked and each cut to width columns.
func showValues(key settings.Key, values []string, width int) string {
	shown := make([]string, len(values))
	for i, value := range values {
		shown[i] = ui.Truncate(cmp.Or(secret.Mask(key[len(key)-1], maskedText([]byte(value))), `""`), width)
	}
	return strings.Join(shown, ", ")
}

func newEditor(target settings.Target, flags writeFlags) settings.Editor {
	return settings.Editor{Target: target, Notes: noteFolders(), DryRun: flags.dryRun}
}

// noteFolders returns where hookpkg notes what it has created. The temporary folder
// is the same whatever HOME is, and the cache outlasts a restart.
func noteFolders() []string {
	notes := []string{filepath.Join(os.TempDir(), fmt.Sprintf("hookpkg-notes-%d", os.Geteuid()))}
	if dir, err := os.UserCacheDir(); err == nil {
		notes = append(notes, filepath.Join(dir, "hookpkg"))
	}
	return notes
}

// printSettingsDiff shows what --dry-run leaves undone, with credentials masked.
func (a *app) printSettingsDiff(path string, change settings.Change) {
	report.Diff(a.out, filepath.ToSlash(a.short(path)), maskedText(change.Before.Settings), maskedText(change.After.Settings))
	a.out.Printf("Dry run: %s would change.\n", a.short(path))
}

// maskedText returns JSON with the credentials in its strings hidden, and any other text as it is.
func maskedText(raw []byte) string {
	file := textfile.Decode("", raw)
	root, err := jsondoc.ParseStrict(file)
	if err != nil {
		return string(file.Text)
	}
	var text strings.Builder
	done := 0
	var visit func(*jsondoc.Node)
	visit = func(n *jsondoc.Node) {
		if masked := secret.Mask(n.Key, n.Str()); masked != n.Str() {
			text.WriteString(string(file.Text[done:n.Start]) + jsondoc.Compact(masked))
			done = n.End
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(root)
	return text.String() + string(file.Text[done:])
}
