package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// transportKeys are the prefixes of the settings that decide how git reaches a remote.
var transportKeys = []string{"url.", "http.", "credential.", "protocol.", "ssh.", "core.sshcommand", "core.askpass", "core.gitproxy"}

// AsIn returns a runner that reaches remotes as git does in the folder project,
// although it runs in the folder outside. The two differ by the repository's own
// configuration and by the files that includeIf adds for it.
func (r Runner) AsIn(ctx context.Context, project, outside string) (Runner, error) {
	if Root(project) == "" {
		return r, nil
	}
	here, err := r.transportSettings(ctx, project)
	if err != nil || len(here) == 0 {
		return r, err
	}
	everywhere, err := r.transportSettings(ctx, outside)
	if err != nil {
		return r, err
	}
	count := 0
	for _, entry := range r.Environ {
		if value, ok := strings.CutPrefix(entry, "GIT_CONFIG_COUNT="); ok {
			count, _ = strconv.Atoi(value) // git has just accepted it, and takes an empty one for 0
		}
	}
	r.Environ = slices.Clip(r.Environ)
	added := map[string]bool{}
	for _, entry := range here {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		// The later values of a key are repeated, so that they still override the added one.
		if added[key] || !slices.Contains(everywhere, entry) {
			r.Environ = append(r.Environ, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, value))
			added[key], count = true, count+1
		}
	}
	r.Environ = append(r.Environ, fmt.Sprint("GIT_CONFIG_COUNT=", count))
	return r, nil
}

// transportSettings returns those that apply in dir, each as its key, a line break and its value.
func (r Runner) transportSettings(ctx context.Context, dir string) ([]string, error) {
	out, err := r.Output(ctx, dir, "config", "--list", "-z")
	if err != nil {
		return nil, fmt.Errorf("git config: %w", err)
	}
	return slices.DeleteFunc(strings.Split(string(out), "\x00"), func(entry string) bool {
		return !slices.ContainsFunc(transportKeys, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	}), nil
}
