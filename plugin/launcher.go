package plugin

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
)

// configFolder is Claude Code's config folder, as a shell finds it.
const configFolder = "${CLAUDE_CONFIG_DIR:-$HOME/" + schema.ClaudeDir + "}"

// SecretsFile is the file in a bundle's data folder that holds its sensitive options.
const SecretsFile = "hookpkg-secrets.sh"

// The launcher never exits 2 by itself, since that would block every call.
const launcherStart = `#!/bin/sh
# Written by hookpkg from lock.json. Runs its argument as a hook of ./plugin.
export CLAUDE_PLUGIN_ROOT="${0%%/*}/plugin"
export CLAUDE_PLUGIN_DATA="%s/%s"
if [ ! -d "$CLAUDE_PLUGIN_ROOT" ]; then
  echo "the files of %s are absent: run hookpkg install" >&2
  exit 1
fi
[ -d "$CLAUDE_PLUGIN_DATA" ] || mkdir -p "$CLAUDE_PLUGIN_DATA"
`

const launcherSecrets = `secrets="$CLAUDE_PLUGIN_DATA/` + SecretsFile + `"
# shellcheck source=/dev/null
[ ! -r "$secrets" ] || . "$secrets"
`

// Launcher returns the script through which the bundle's commands run.
func (l *Lock) Launcher() []byte {
	script := fmt.Appendf(nil, launcherStart, configFolder, l.dataPath(), l.Name)
	values := l.Values()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		script = fmt.Appendf(script, "export %s=%s\n", OptionVariable(key), shell.Quote(values[key]))
	}
	if len(l.Secrets) > 0 {
		script = append(script, launcherSecrets...)
	}
	return append(script, "exec /bin/sh -c \"$1\"\n"...)
}

// Values returns the options that the launcher sets, except the sensitive ones.
func (l *Lock) Values() map[string]string {
	values := map[string]string{}
	maps.Copy(values, l.Defaults)
	maps.Copy(values, l.RequiredOptions)
	maps.Copy(values, l.Options)
	return values
}

// DataDir returns the folder that CLAUDE_PLUGIN_DATA names for the bundle's hooks.
func (l *Lock) DataDir(config string) string { return filepath.Join(config, l.dataPath()) }

// dataPath is where Claude Code keeps the data of the plugin NAME@skills-dir, so
// that the bundle's hooks and its skills share one folder.
func (l *Lock) dataPath() string {
	return "plugins/data/" + strings.ReplaceAll(l.Name, ".", "-") + "-skills-dir"
}

// OptionVariable returns the environment variable that holds an option for a hook.
func OptionVariable(key string) string {
	return "CLAUDE_PLUGIN_OPTION_" + strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(key))
}
