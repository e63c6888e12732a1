package hooktest

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/permission"
)

// testsRules reports whether a test has something to check even if no hook
// loads: every step expects a permission, and the settings files were read.
func (t *Test) testsRules(config *settings.Config) bool {
	return t.subject.bundle == "" && t.subject.kind != source &&
		!slices.ContainsFunc(t.steps, func(step *jsondoc.Node) bool { return step.Get("permission") == nil }) &&
		!slices.ContainsFunc(config.Layers, func(layer *settings.Layer) bool { return layer.Dropped() != nil })
}

// occur makes a step's occurrence, and the policy that judges it. In a step that
// says nothing of permissions there is no policy, and hooks see the default mode.
func (sc *scratch) occur(ctx context.Context, step *jsondoc.Node) (*hook.Occurrence, *permission.Policy, error) {
	if step.Get("permission") == nil && step.Get("mode") == nil {
		o, err := sc.session.Occur(spec(step))
		return o, nil, err
	}
	policy, err := permission.Load(ctx, sc.config, permission.Options{Mode: permission.Mode(step.Get("mode").Str()), Trusted: new(true)})
	if err != nil {
		return nil, nil, err
	}
	o, err := policy.Occur(sc.session, spec(step))
	return o, policy, err
}

func wrongPermission(want string, policy *permission.Policy, o *hook.Occurrence, out *hook.Outcome) []string {
	if want == "" {
		return nil
	}
	call, ok := permission.CallOf(o, out)
	if !ok {
		return []string{fmt.Sprintf("permission is for a call that has yet to run, not for %s", o.Event.Name)}
	}
	if result := policy.Decide(call); string(result.Decision) != want {
		return []string{fmt.Sprintf("expected the permission %s, got %s: %s", want, result.Decision, result.Why)}
	}
	return nil
}
