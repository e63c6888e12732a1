package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/permission"
)

// policyOptions say which permission rules are in force.
type policyOptions struct {
	load        settings.Options
	permissions permissionFlags
}

func (o *policyOptions) add(cmd *cobra.Command) {
	addLayerFlags(cmd, &o.load)
	o.permissions.add(cmd)
}

func (a *app) loadPolicy(ctx context.Context, opts policyOptions) (*settings.Config, *permission.Policy, error) {
	config, err := settings.Load(a.paths, opts.load)
	if err != nil {
		return nil, nil, err
	}
	policy, err := opts.permissions.load(ctx, config)
	return config, policy, err
}

func newPermissionsCmd(a *app) *cobra.Command {
	var opts policyOptions
	cmd := &cobra.Command{
		Use:   "permissions",
		Short: "List the permission rules and their state, or tidy them",
		Long: `List the deny, ask and allow rules of all layers, in the order in which Claude
Code tries them. A rule that makes no difference is marked:

  redundant    another rule of its list covers it
  overridden   a deny or ask rule covers it
  dead         it can match nothing
  ignored      the folder is not trusted, or managed policy sets it aside

To see which rule decides a call, run 'hookpkg explain'.`,
		Example: `  hookpkg permissions
  hookpkg permissions tidy --scope local
  hookpkg permissions suggest`,
		Args: subcommandOnly,
		RunE: func(cmd *cobra.Command, _ []string) error { return runPermissions(cmd.Context(), a, opts) },
	}
	opts.add(cmd)
	cmd.AddCommand(newPermissionsTidyCmd(a), newPermissionsSuggestCmd(a))
	return cmd
}

type verdictJSON struct {
	permissionRuleJSON
	State  permission.State `json:"state"`
	Reason string           `json:"reason"`
}

func newVerdictsJSON(verdicts []permission.Verdict) []verdictJSON {
	views := make([]verdictJSON, len(verdicts))
	for i, v := range verdicts {
		views[i] = verdictJSON{newPermissionRuleJSON(v.Rule), v.State, v.Reason}
	}
	return views
}

var ruleLists = []permission.Decision{permission.Deny, permission.Ask, permission.Allow}

func runPermissions(ctx context.Context, a *app, opts policyOptions) error {
	_, policy, err := a.loadPolicy(ctx, opts)
	if err != nil {
		return err
	}
	verdicts := append(policy.Review(), policy.Lost()...)
	slices.SortStableFunc(verdicts, func(a, b permission.Verdict) int {
		return slices.Index(ruleLists, a.List) - slices.Index(ruleLists, b.List)
	})
	if a.json {
		return a.printJSON(struct {
			Mode    permission.Mode `json:"mode"`
			Trusted bool            `json:"trusted"`
			Rules   []verdictJSON   `json:"rules"`
		}{policy.Mode, policy.Trusted, newVerdictsJSON(verdicts)})
	}
	a.printVerdicts(verdicts)
	a.printRuleSummary(policy, verdicts)
	return nil
}

var statePaint = map[permission.State]func(string) ui.Span{
	permission.Active: ui.Yellow, permission.Redundant: ui.Dim, permission.Overridden: ui.Yellow, permission.Dead: ui.Red, permission.Ignored: ui.Yellow,
}

// printVerdicts prints rules under the names of their lists.
func (a *app) printVerdicts(verdicts []permission.Verdict) {
	column := 0
	for _, v := range verdicts {
		column = max(column, min(ui.Width(v.Text), a.out.Width/2-4))
	}
	for i, v := range verdicts {
		if i == 0 || v.List != verdicts[i-1].List {
			a.out.Println(ui.Bold(string(v.List)))
		}
		a.out.Printf("  %s  %s\n", ui.Pad(secret.Mask("", v.Text), column), ui.Dim(a.ruleOrigin(v.Rule)))
		if label := string(v.State); v.Reason != "" {
			if v.State == permission.Active {
				label = "doubtful"
			}
			a.out.Wrap(statePaint[v.State]("    "+label+": "), secret.Mask("", v.Reason))
		}
	}
	if len(verdicts) > 0 {
		a.out.Println()
	}
}

func (a *app) printRuleSummary(policy *permission.Policy, verdicts []permission.Verdict) {
	counts := map[permission.State]int{}
	for _, v := range verdicts {
		counts[v.State]++
	}
	parts := []string{ui.Count(len(verdicts), "rule")}
	for _, state := range []permission.State{permission.Dead, permission.Ignored, permission.Overridden, permission.Redundant} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprint(counts[state], " ", state))
		}
	}
	trust := "trusted"
	if !policy.Trusted {
		trust = "not trusted"
	}
	a.out.Wrap("", fmt.Sprintf("%s. The mode is %s, and the folder is %s.", strings.Join(parts, ", "), policy.Mode, trust))
	if counts[permission.Dead] > 0 {
		a.out.Printf("Run %s to see how to correct the dead rules.\n", ui.Cyan("hookpkg lint"))
	}
	if i := slices.IndexFunc(verdicts, func(v permission.Verdict) bool { return v.State == permission.Redundant && v.Layer == v.By.Layer }); i >= 0 && slices.Contains(settings.Scopes(), verdicts[i].Source) {
		a.out.Printf("Run %s to remove redundant ones.\n", ui.Cyan("hookpkg permissions tidy --scope "+string(verdicts[i].Source)))
	}
}
