// Package rewrite adapts hooks that move: from a settings file into a bundle
// ([ToBundlePaths]), and from a bundle into a settings file ([ToLauncher]). It
// also finds the files that have to move with a script ([ReferencesIn]).
package rewrite

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
)

// A Locator returns the path that a file or folder has in the bundle, if it is included.
// Its path is relative to the project, starts with "~/", or is absolute.
type Locator func(path string) (inBundle string, ok bool)

// A Command is a handler's command as a bundle must hold it.
type Command struct {
	Command string
	Args    []string // nil in shell form
	Unmoved []string // the scripts that it still runs from where they were
}

// Text returns the command followed by its arguments.
func (c Command) Text() string { return strings.Join(append([]string{c.Command}, c.Args...), " ") }

// ToBundlePaths points a command at the bundle's copies of its scripts, and of the
// files that it names in a .claude/hooks folder. Every other path, and every
// other use of $CLAUDE_PROJECT_DIR, means the project being worked on and stays.
func ToBundlePaths(h *schema.Handler, locate Locator) Command {
	if h.Type != schema.Command || h.Shell == "powershell" {
		return Command{Command: h.Command, Args: h.Args}
	}
	if h.Args == nil {
		line, unmoved := ScriptToBundlePaths(h.Command, locate)
		return Command{Command: line, Unmoved: unmoved}
	}
	argv := append([]string{h.Command}, h.Args...)
	r := rewriter{text: strings.Join(argv, " "), locate: locate, exec: true}
	r.calls(markedSite.Calls(h))
	at := 0
	for i, arg := range argv {
		argv[i] = r.apply(at, at+len(arg))
		at += len(arg) + 1
	}
	return Command{Command: argv[0], Args: argv[1:], Unmoved: r.unmoved}
}

// ScriptToBundlePaths is ToBundlePaths for a command line or a whole shell script. Text that
// does not parse stays as it is.
func ScriptToBundlePaths(text string, locate Locator) (moved string, unmoved []string) {
	file, err := shell.Parse(text, shell.Bash)
	if err != nil {
		return text, nil
	}
	calls, err := shell.Calls(text, markedSite.Vars())
	if err != nil {
		return text, nil
	}
	r := rewriter{text: text, locate: locate}
	r.calls(calls)
	r.otherWords(file)
	return r.apply(0, len(text)), r.unmoved
}

// These stand for the two folders while words are expanded.
const (
	projectMark = "/@project"
	homeMark    = "/@home"
)

var markedSite = command.Site{Project: projectMark, GitRoot: projectMark, Home: homeMark, Config: homeMark + "/" + schema.ClaudeDir}

// locatorPath turns an expanded word into the path that a Locator takes.
func locatorPath(value string) string {
	value = path.Clean(value)
	if rest, ok := strings.CutPrefix(value, homeMark+"/"); ok {
		return "~/" + rest
	}
	return strings.TrimPrefix(value, projectMark+"/")
}

// HooksFolder is where hooks' scripts are kept by convention.
const HooksFolder = schema.ClaudeDir + "/hooks"

// InHooksFolder reports whether a path is where people keep only their hooks' files.
func InHooksFolder(p string) bool {
	p = "/" + p + "/"
	return strings.Contains(p, "/"+HooksFolder+"/") || strings.Contains(p, "/"+schema.ClaudeDir+"/scripts/")
}

// A rewriter collects the words of one text that are to name the bundle's files.
type rewriter struct {
	text   string
	locate Locator
	exec   bool // no shell reads the outermost words

	moves   []move
	scripts []string // that are included in the bundle
	unmoved []string
}

type move struct {
	start, end int
	text       string
}

func (r *rewriter) calls(calls []*shell.Call) {
	for _, call := range calls {
		r.script(call)
	}
	for _, call := range calls {
		if writesItsArguments(call.Name()) {
			continue
		}
		for _, arg := range call.Args {
			if call.Code == nil || arg.Start != call.Code.Start {
				r.operand(arg, call.Within)
			}
		}
	}
}

// A file that a hook writes belongs to the project: the bundle's are read-only.
func writesItsArguments(program string) bool {
	return slices.Contains([]string{"mkdir", "touch", "tee", "rm", "mv", "echo", "printf"}, program)
}

func (r *rewriter) script(call *shell.Call) {
	value, ok := call.ScriptPath()
	if !ok {
		return
	}
	p := locatorPath(value)
	// "If the project has scripts/test.sh, run it" asks about whichever project.
	if slices.Contains(call.Probed, call.Script.Value) && !strings.Contains(p, schema.ClaudeDir+"/") && !strings.Contains(p, "hook") {
		return
	}
	if r.move(*call.Script, call.Within, "", p) {
		r.scripts = append(r.scripts, p)
	} else if !slices.Contains(r.unmoved, p) {
		r.unmoved = append(r.unmoved, p)
	}
}

// operand moves a word, or the value of --flag=PATH, that names one of the hook's own files.
func (r *rewriter) operand(word shell.Word, within *shell.Call) {
	prefix, value := "", word.Value
	if name, rest, ok := strings.Cut(value, "="); ok && shell.Quote(name) == name && !strings.Contains(name, "/") {
		prefix, value = name+"=", rest
	}
	if p := locatorPath(value); word.Known() && (InHooksFolder(p) || slices.Contains(r.scripts, p)) {
		r.move(word, within, prefix, p)
	}
}

// otherWords looks at the words that are no call's arguments.
func (r *rewriter) otherWords(file *syntax.File) {
	for node := range syntax.Preorder(file) {
		var operand syntax.Node
		switch node := node.(type) {
		case *syntax.UnaryTest:
			operand = node.X
		case *syntax.Redirect:
			if node.Op == syntax.RdrIn {
				operand = node.Word
			}
		case *syntax.Assign:
			// A variable that holds a folder may also lead to what the hook writes.
			if node.Value != nil && node.Name != nil &&
				(strings.HasSuffix(node.Name.Value, "PATH") || path.Ext(shell.Expand(node.Value, nil).Value) != "") {
				operand = node.Value
			}
		}
		if word, ok := operand.(*syntax.Word); ok {
			r.operand(shell.Expand(word, markedSite.Vars()), nil)
		}
	}
}

// move replaces a word by the bundle's path for p, and reports whether it could.
func (r *rewriter) move(word shell.Word, within *shell.Call, prefix, p string) bool {
	if within != nil && within.Within != nil {
		return false // a third level of quotes
	}
	inBundle, ok := r.locate(p)
	if !ok {
		return false
	}
	text := "${CLAUDE_PLUGIN_ROOT}/" + inBundle
	if !r.exec || within != nil {
		text = `"${CLAUDE_PLUGIN_ROOT}/` + escapeInDoubleQuotes(inBundle) + `"`
	}
	if !r.exec && within != nil {
		switch code := *within.Code; {
		case code.Value == word.Value:
			word, text = code, shell.Quote(text)
		case r.text[code.Start] == '"':
			text = escapeInDoubleQuotes(text)
		case r.text[code.Start] == '\'':
			text = strings.ReplaceAll(text, "'", `'\''`)
		}
	}
	r.moves = append(r.moves, move{word.Start, word.End, prefix + text})
	return true
}

func escapeInDoubleQuotes(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text)
}

// apply returns a part of the text with its moves made. Of two that overlap, the earlier counts.
func (r *rewriter) apply(start, end int) string {
	slices.SortStableFunc(r.moves, func(a, b move) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	for _, mv := range r.moves {
		if mv.start >= start && mv.end <= end {
			out.WriteString(r.text[start:mv.start] + mv.text)
			start = mv.end
		}
	}
	return out.String() + r.text[start:end]
}
