// Package cli is the command line: one file for each command. It is the only
// code that reads the environment, the working folder or the terminal.
package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
)

// cleanUpTime is how long an interrupted command has to stop by itself. After
// that the process exits, since the command may be blocked on standard input.
const cleanUpTime = 3 * time.Second

// Main runs hookpkg with the process's arguments, and returns its exit code.
func Main(version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cancelWatch := context.AfterFunc(ctx, func() {
		stop() // a second Ctrl-C does not wait at all
		time.Sleep(cleanUpTime)
		os.Exit(exitInterrupted)
	})
	defer cancelWatch()

	a := newApp(buildVersion(version))
	cmd, err := newRoot(a).ExecuteContextC(ctx)
	if err != nil && !a.started {
		err = &exitError{exitUsage, err} // cobra's own, from before the command started
	}
	if ctx.Err() != nil && err != nil {
		err = context.Canceled
	}
	return a.finish(cmd, err)
}

// finish reports how a command ended, and returns the exit code.
func (a *app) finish(cmd *cobra.Command, err error) int {
	if err == nil || errors.Is(err, errReported) {
		if a.json && !a.printedJSON && a.started {
			_ = a.printJSON(struct{}{})
		}
		if a.stdout.Err() == nil {
			return exitCode(err)
		}
		err = a.stdout.Err()
	}
	code, message := exitCode(err), err.Error()
	if code == exitInterrupted {
		message = "interrupted"
	}
	if a.json && !a.printedJSON {
		_ = a.printJSON(map[string]string{"error": message})
	}
	first, rest, _ := strings.Cut(message, "\n")
	a.errOut.Printf("%s %s\n", ui.Red("hookpkg:"), first)
	a.errOut.Block("  ", rest)
	if code == exitUsage {
		a.errOut.Printf("Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	return code
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "hookpkg",
		Short: "Check, write and share Claude Code hooks",
		Long: `hookpkg checks, writes and shares Claude Code hooks.

A hook with a mistake in it fails silently: it just does not run. hookpkg reads
your user, project, local and managed settings and your plugins the way Claude
Code does, and tells you which hooks will run, which will not, and why.`,
		Example: `  hookpkg init                      set up a project
  hookpkg lint                      find the hooks that will not work
  hookpkg install block-dangerous   add a ready-made guard`,
		Version:       a.version,
		Args:          subcommandOnly,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			a.started = true
			return a.prepare()
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.errOut)
	root.SetVersionTemplate("hookpkg {{.Version}} (follows Claude Code " + schema.ClaudeCodeVersion + ")\n")
	root.SetFlagErrorFunc(rewordFlagError)
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", "", "run as if started in `DIR`")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	_ = root.MarkPersistentFlagDirname("directory")

	cobra.EnableCommandSorting = false
	addGroup(root, "Start here:", newInitCmd(a), newLintCmd(a), newListCmd(a), newExplainCmd(a), newInstallCmd(a))
	addGroup(root, "Find out more:",
		newRunCmd(a), newLogCmd(a), newPermissionsCmd(a), newConfigCmd(a), newContextCmd(a), newAuditCmd(a), newDiffCmd(a))
	addGroup(root, "Write and test hooks:", newNewCmd(a), newTestCmd(a), newDisableCmd(a), newEnableCmd(a), newRemoveCmd(a))
	addGroup(root, "Share with a team:", newBundlesCmd(a), newUpdateCmd(a), newVerifyCmd(a), newPackCmd(a), newSyncCmd(a))
	addGroup(root, "Reference and editors:", newRulesCmd(a), newSchemaCmd(a), newLSPCmd(a))
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
		rewordArgs(cmd)
	}
}

// rewordArgs replaces cobra's error for a wrong number of arguments with the command's usage line.
func rewordArgs(cmd *cobra.Command) {
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			err := check(cmd, args)
			if _, worded := errors.AsType[*exitError](err); err == nil || worded {
				return err
			}
			return usagef("wrong number of arguments; usage: %s", strings.TrimSuffix(cmd.UseLine(), " [flags]"))
		}
	}
	for _, sub := range cmd.Commands() {
		rewordArgs(sub)
	}
}

// subcommandOnly rejects any argument as an unknown command, and suggests a known one.
func subcommandOnly(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		if slices.Contains(sub.SuggestFor, args[0]) {
			return usagef("unknown command %q; did you mean %q?", args[0], sub.Name())
		}
		names = append(names, sub.Name())
	}
	return usagef("unknown command %q%s", args[0], suggest.DidYouMean(args[0], names))
}

func rewordFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && errors.Is(err, strconv.ErrSyntax) && invalid.GetFlag().Value.Type() != "bool" {
		return usagef("--%s takes a whole number, not %q", invalid.GetFlag().Name, invalid.GetValue())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return usagef("%w%s", err, suggest.DidYouMean(unknown.GetSpecifiedName(), names))
}

// buildVersion returns the version that the release was linked with, or else what go install recorded.
func buildVersion(linked string) string {
	info, ok := debug.ReadBuildInfo()
	if linked != "" || !ok {
		return cmp.Or(linked, "(unknown)")
	}
	return strings.TrimPrefix(info.Main.Version, "v")
}
