package settings_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestOverrides(t *testing.T) {
	tests := []struct{ name, key, user, project, managed, want string }{
		{"a higher layer", "model", `{"model": "a"}`, `{"model": "b"}`, `{}`, "model by project"},
		{"joined lists", "permissions", `{"permissions": {"deny": ["Bash"]}}`, `{"permissions": {"deny": ["Read"]}}`, `{}`, ""},
		{"one member", "env", `{"env": {"A": "1", "B": "1"}}`, `{"env": {"B": "2"}}`, `{}`, "env.B by project"},
		{"a layer that is not read", "processWrapper", `{"processWrapper": "a"}`, `{"processWrapper": "b"}`, `{}`, ""},
		{"a replaced parent", "new.a.b", `{"new": {"a": {"b": 1}}}`, `{"new": 2}`, `{}`, "new.a.b by project"},
		{"managed rules only", "permissions", `{"permissions": {"deny": ["Bash"]}}`, `{}`, `{"allowManagedPermissionRulesOnly": true}`, "permissions.deny by managed"},
		{"that policy outside managed settings", "permissions", `{"permissions": {"deny": ["Bash"]}}`, `{"allowManagedPermissionRulesOnly": true}`, `{}`, ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			config := mustLoad(t, layOut(t, map[string]string{
				"home/.claude/settings.json": test.user, "project/.claude/settings.json": test.project, "managed/managed-settings.json": test.managed,
			}))
			var got []string
			for _, o := range config.Overrides(config.Layers[0].Path, strings.Split(test.key, ".")) {
				got = append(got, fmt.Sprintf("%s by %s", o.Key, o.By.Layer.Source))
			}
			if strings.Join(got, ", ") != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
