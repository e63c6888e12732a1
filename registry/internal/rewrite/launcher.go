package rewrite

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

var folderVariables = []string{command.PluginRoot, command.PluginData, command.ProjectDir}

// placeholder matches what Claude Code replaces in the words of a plugin's exec form.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:(` + strings.Join(folderVariables, "|") + `)|user_config\.([^}]+))\}`)
})

// CheckLaunchable says why a plugin's handler cannot run from a settings file, or returns nil.
func CheckLaunchable(h *schema.Handler) error {
	switch {
	case h.Type != schema.Command:
		return nil
	case h.Shell == "powershell":
		return errors.New("it uses PowerShell, and a bundle's launcher needs sh")
	case strings.Contains(h.Text(), "\x00"):
		return errors.New("its command contains a NUL character")
	case h.Args == nil && strings.Contains(h.Command, "${user_config."):
		// Claude Code does not run such a handler. A shell would, and exit 2.
		return errors.New("it uses ${user_config.*} in a shell command, where Claude Code does not replace it")
	}
	return nil
}

// ToLauncher returns the shell text that does what the handler does in a plugin.
func ToLauncher(h *schema.Handler) string {
	if h.Args == nil {
		// In a settings file, Claude Code does not run a handler that holds either
		// name in exactly this spelling: see the case splice-placeholder-refused.
		return strings.NewReplacer(
			"${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_ROOT:-}",
			"${CLAUDE_PLUGIN_DATA}", "${CLAUDE_PLUGIN_DATA:-}",
		).Replace(quoteFolders(h.Command))
	}
	words := []string{"exec", execWord(h.Command)}
	for _, arg := range h.Args {
		words = append(words, execWord(arg))
	}
	return strings.Join(words, " ")
}

// quoteFolders puts double quotes around the variables that name folders, where
// a command's words lack them. Such a plugin works in Claude Code's cache, whose
// path has no space; in a project whose path has one, it would block every call.
func quoteFolders(line string) string {
	file, err := shell.Parse(line, shell.Bash)
	if err != nil {
		return line
	}
	var marks []int
	for node := range syntax.Preorder(file) {
		call, _ := node.(*syntax.CallExpr)
		for i := 0; call != nil && i < len(call.Args); i++ {
			for _, part := range call.Args[i].Parts {
				if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil && p.Exp == nil && p.Repl == nil &&
					slices.Contains(folderVariables, p.Param.Value) {
					marks = append(marks, shell.Start(p), shell.End(p))
				}
			}
		}
	}
	slices.Sort(marks)
	for _, at := range slices.Backward(marks) {
		line = line[:at] + `"` + line[at:]
	}
	return line
}

// execWord quotes a word of the exec form, with its placeholders as variables.
func execWord(word string) string {
	var quoted strings.Builder
	done := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(word, -1) {
		if at[0] > done {
			quoted.WriteString(shell.Quote(word[done:at[0]]))
		}
		if at[2] >= 0 {
			quoted.WriteString(`"$` + word[at[2]:at[3]] + `"`)
		} else {
			quoted.WriteString(`"${` + plugin.OptionVariable(word[at[4]:at[5]]) + `:-}"`)
		}
		done = at[1]
	}
	if done < len(word) || word == "" {
		quoted.WriteString(shell.Quote(word[done:]))
	}
	return quoted.String()
}
