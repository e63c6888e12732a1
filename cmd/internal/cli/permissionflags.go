package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/permission"
)

// permissionFlags are Claude Code's own flags for permissions, and --trusted.
type permissionFlags permission.Options

func (f *permissionFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.Mode), "permission-mode", "", "start in this permission `MODE`")
	flags.StringArrayVar(&f.AddDirs, "add-dir", nil, "add `DIR` to the working folders")
	flags.StringArrayVar(&f.Allowed, "allowed-tools", nil, "add these allow `RULES`")
	flags.StringArrayVar(&f.Disallowed, "disallowed-tools", nil, "add these deny `RULES`")
	flags.BoolFunc("trusted", "assume that the folder is trusted, or not", func(value string) error {
		trusted, err := strconv.ParseBool(value)
		f.Trusted = &trusted
		return err
	})
	_ = cmd.MarkFlagDirname("add-dir")
	completeFlag(cmd, "permission-mode", permission.ModeNames()...)
}

func (f *permissionFlags) load(ctx context.Context, config *settings.Config) (*permission.Policy, error) {
	policy, err := permission.Load(ctx, config, permission.Options(*f))
	if err != nil {
		return nil, usagef("--permission-mode: %w", err)
	}
	return policy, nil
}

// permissionRuleJSON is a rule in the output of explain, run and permissions.
type permissionRuleJSON struct {
	Rule   string              `json:"rule"`
	List   permission.Decision `json:"list"`
	Source settings.Source     `json:"source"`
	File   string              `json:"file"`
	Line   int                 `json:"line"`
}

func newPermissionRuleJSON(r *permission.Rule) permissionRuleJSON {
	return permissionRuleJSON{r.Text, r.List, r.Source, r.File(), r.Line()}
}

// ruleOrigin says whose a rule is and where it is written: "project  .claude/settings.json:7".
func (a *app) ruleOrigin(r *permission.Rule) string {
	switch {
	case r.Node != nil:
		return string(r.Source) + "  " + a.place(r.Node.Pos())
	case r.List == permission.Deny:
		return "--disallowed-tools"
	}
	return "--allowed-tools"
}
