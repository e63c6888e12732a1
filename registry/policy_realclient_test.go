//go:build realclient

package registry_test

import (
	"slices"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

func TestPolicyIsEnforcedOnAFreshClone(t *testing.T) {
	w := realclient.NewWorld(t, map[string]string{
		"policy/.claude-plugin/plugin.json": `{"name": "policy"}`,
		"policy/hookpkg.json": `{"settings": {"permissions": {"deny": ["Bash(touch denied)"]}, "env": {"TEAM": "web"}},
			"requires": [{"source": "block-dangerous", "options": {"allow": "dist"}}]}`,
		"project/web/keep/a": "",
	})
	w.WithHookpkg().Run(`git init -q && hookpkg install ../policy --yes && hookpkg sync web && git add -A &&
		git -c user.name=test -c user.email=test@example.com commit -qm policy && git clone -q . ../clone && rm -r .claude ../policy`)
	calls := []recording.Call{
		realclient.Bash("touch denied"), realclient.Bash("rm -rf keep"), realclient.Bash(`test "$TEAM" = web`), realclient.Bash("rm -rf $WORLD/clone/dist"),
	}
	for _, start := range []string{"clone", "clone/web"} {
		if seen := w.Play(recording.Scenario{Cwd: start, Calls: calls}); !slices.Equal(seen.FailedCalls, []int{0, 1}) {
			t.Errorf("in %s, the failed calls are %v: %+v", start, seen.FailedCalls, seen.Results)
		}
	}
}
