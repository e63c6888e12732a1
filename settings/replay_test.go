package settings_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hookpkg/hookpkg/internal/dev/recording"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/internal/replay"
)

// untakenFlags are Claude Code's flags that change what loads, and that hookpkg does not take.
var untakenFlags = map[string]string{
	"cases/load/mode-bare":     "--bare",
	"cases/load/mode-safe":     "--safe-mode",
	"cases/plugin/policy-bare": "--bare",
}

// TestReplay holds the loader to every recording's listing, merged settings and errors.
func TestReplay(t *testing.T) {
	for _, c := range slices.Concat(recording.Load(t, "cases/*/*"), recording.Load(t, "defects/*/*")) {
		if flag, excepted := untakenFlags[c.Name]; excepted {
			if !slices.Contains(c.Flags, flag) {
				t.Errorf("%s is excepted for %s, which it does not use", c.Name, flag)
			}
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			world := c.Lay(t)
			config := replay.Load(t, world)

			if diff := cmp.Diff(world.Observed.Listed, clientListing(config), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("listed (-recorded +hookpkg):\n%s", diff)
			}
			if diff := cmp.Diff(filesOf(world.Observed.Errors), rejectedFiles(config), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("files with errors (-recorded +hookpkg):\n%s", diff)
			}
			if world.Effective {
				merged, _ := config.Value()
				if diff := cmp.Diff(world.Observed.Effective, plain(t, merged), cmpopts.EquateEmpty()); diff != "" {
					t.Errorf("effective (-recorded +hookpkg):\n%s", diff)
				}
			}
		})
	}
}

// clientListing is what Claude Code's /hooks shows. Under two managed policies
// that hides settings hooks, managed ones included, which still run. It also
// shows an http hook outside the allow list as if it ran.
func clientListing(config *settings.Config) []recording.Listed {
	sources := map[settings.Source]string{
		settings.User: "userSettings", settings.Project: "projectSettings", settings.Local: "localSettings",
		settings.Flag: "flagSettings", settings.Managed: "policySettings", settings.Plugin: "pluginHook",
	}
	managed := func(key string) any {
		for _, origin := range slices.Backward(config.Origins(key)) {
			if origin.Layer.Source == settings.Managed {
				return origin.Node.Value()
			}
		}
		return nil
	}
	managedOnly, pluginOnly := managed("allowManagedHooksOnly") == true, managed("strictPluginOnlyCustomization") != nil
	visible := strings.NewReplacer("\ufeff", `\u{FEFF}`, ",\t", ",␉") // as Claude Code shows these

	var listed []recording.Listed
	for _, h := range config.Listing() {
		hidden := managedOnly && h.Layer != nil || pluginOnly && (h.Source == settings.Flag || h.Source == settings.Managed)
		if h.Status == settings.Dropped || h.Part != nil || hidden {
			continue
		}
		entry := recording.Listed{
			Event: h.Event, Matcher: visible.Replace(h.Matcher), Source: sources[h.Source], Type: string(h.Type),
			Text:     visible.Replace(h.Text()),
			Disabled: h.Status == settings.Disabled && !strings.Contains(h.Reason, "allowedHttpHookUrls"),
		}
		listed = append(listed, entry)
	}
	return listed
}

// rejectedFiles returns the files that Claude Code reports: those that it drops,
// and managed ones in which it finds a guard that it cannot load.
func rejectedFiles(config *settings.Config) []string {
	var files []string
	for _, layer := range config.Layers {
		lostGuard := layer.Source == settings.Managed && slices.ContainsFunc(layer.Faults, func(f *schema.Fault) bool {
			return f.Reach == schema.LosesHooks || f.Kind == schema.FaultMisplaced
		})
		if layer.Dropped() != nil || lostGuard {
			files = append(files, filepath.ToSlash(layer.Path))
		}
	}
	slices.Sort(files)
	return files
}

// filesOf takes the key paths off Claude Code's errors.
func filesOf(errors []string) []string {
	files := make([]string, len(errors))
	for i, line := range errors {
		file, _, _ := strings.Cut(line, ".json")
		files[i] = file + ".json"
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// plain returns a value as it comes back from JSON.
func plain(t *testing.T, value any) map[string]any {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	var decoded map[string]any
	if err := json.Unmarshal(data, &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}
