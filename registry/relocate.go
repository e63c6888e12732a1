package registry

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

var folderVariables = []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"}

// placeholder matches what the client replaces in the words of a plugin's exec form.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:(` + strings.Join(folderVariables, "|") + `)|user_config\.([^}]+))\}`)
})

// immovable says why a plugin's handler cannot run from a settings file, or returns nil.
func immovable(h *schema.Handler) error {
	switch {
	case h.Type != schema.Command:
		return nil
	case h.Shell == "powershell":
		return errors.New("it is for PowerShell, and the launcher is a script for sh")
	case strings.Contains(h.Text(), "\x00"):
		return errors.New("it holds a NUL character, which no command can")
	case h.Args == nil && strings.Contains(h.Command, "${user_config."):
		// The client does not run such a handler. A shell would, and exit 2.
		return errors.New("it has ${user_config.*} in a shell command, where the client does not fill it in")
	}
	return nil
}

// relocate returns a plugin's handler as it is written in a settings file.
func relocate(h *schema.Handler, store plugin.Store, name string) plugin.LockedHandler {
	if h.Type != schema.Command {
		return locked(h, h.Node)
	}
	return locked(h, withCommand(h, store.Command(name, innerCommand(h))))
}

// innerCommand returns the shell text that does what the handler does in a plugin.
func innerCommand(h *schema.Handler) string {
	if h.Args == nil {
		// In a settings file, the client does not run a handler that holds either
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
// a command's words lack them. Such a plugin works in the client's cache, whose
// path has no space; in a project whose path has one, it would block every call.
func quoteFolders(command string) string {
	file, err := shell.Parse(command, shell.Bash)
	if err != nil {
		return command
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
		command = command[:at] + `"` + command[at:]
	}
	return command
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

// withCommand returns a handler's fields with another command, in shell form.
func withCommand(h *schema.Handler, command string) jsondoc.Ordered {
	var fields jsondoc.Ordered
	for _, field := range h.Node.Members() {
		switch field.Key {
		case "args":
		case "command":
			fields = append(fields, jsondoc.Member{Key: field.Key, Value: command})
		default:
			fields = append(fields, jsondoc.Member{Key: field.Key, Value: field})
		}
	}
	return fields
}

func locked(h *schema.Handler, fields any) plugin.LockedHandler {
	return plugin.LockedHandler{Event: h.Event, Matcher: h.Matcher, Handler: json.RawMessage(jsondoc.Compact(fields))}
}
