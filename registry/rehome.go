package registry

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/schema"
)

// A placeFunc tells where a file or folder lies in the bundle, if it goes along.
// Its path is relative to the project, starts with "~/", or is absolute.
type placeFunc func(path string) (inBundle string, ok bool)

// A rehomed is a handler's command as a bundle must hold it.
type rehomed struct {
	Command string
	Args    []string // nil in shell form
	Left    []string // the scripts that it still runs from where they were
}

func (r rehomed) text() string { return strings.Join(append([]string{r.Command}, r.Args...), " ") }

// rehome points a command at the bundle's copies of its scripts, and of the
// files that it names in a .claude/hooks folder. Every other path, and every
// other use of $CLAUDE_PROJECT_DIR, means the project being worked on and stays.
func rehome(h *schema.Handler, place placeFunc) rehomed {
	if h.Type != schema.Command || h.Shell == "powershell" {
		return rehomed{Command: h.Command, Args: h.Args}
	}
	if h.Args == nil {
		command, left := rehomeShell(h.Command, place)
		return rehomed{Command: command, Left: left}
	}
	argv := append([]string{h.Command}, h.Args...)
	m := mover{text: strings.Join(argv, " "), place: place, exec: true}
	m.calls(shell.ExecCalls(argv, shell.Vars{"CLAUDE_PROJECT_DIR": projectMark}, startVars()))
	at := 0
	for i, arg := range argv {
		argv[i] = m.apply(at, at+len(arg))
		at += len(arg) + 1
	}
	return rehomed{Command: argv[0], Args: argv[1:], Left: m.left}
}

// rehomeShell is rehome for a command line or a whole shell script. Text that
// does not parse stays as it is.
func rehomeShell(text string, place placeFunc) (moved string, left []string) {
	file, err := shell.Parse(text, shell.Bash)
	if err != nil {
		return text, nil
	}
	calls, err := shell.Calls(text, startVars())
	if err != nil {
		return text, nil
	}
	m := mover{text: text, place: place}
	m.calls(calls)
	m.otherWords(file)
	return m.apply(0, len(text)), m.left
}

// These stand for the two folders while words are expanded.
const (
	projectMark = "/@project"
	homeMark    = "/@home"
)

func startVars() shell.Vars {
	return shell.Vars{
		"CLAUDE_PROJECT_DIR": projectMark, "PWD": projectMark, shell.GitRoot: projectMark,
		"HOME": homeMark, "CLAUDE_CONFIG_DIR": homeMark + "/.claude",
	}
}

// unmark turns an expanded word into the path that a placeFunc takes.
func unmark(value string) string {
	value = path.Clean(value)
	if rest, ok := strings.CutPrefix(value, homeMark+"/"); ok {
		return "~/" + rest
	}
	return strings.TrimPrefix(value, projectMark+"/")
}

// inHooksFolder reports whether a path lies where people keep only their hooks' files.
func inHooksFolder(p string) bool {
	p = "/" + p + "/"
	return strings.Contains(p, "/.claude/hooks/") || strings.Contains(p, "/.claude/scripts/")
}

// A mover collects the words of one text that are to name the bundle's files.
type mover struct {
	text  string
	place placeFunc
	exec  bool // no shell reads the outermost words

	moves   []move
	scripts []string // that go along
	left    []string
}

type move struct {
	start, end int
	text       string
}

func (m *mover) calls(calls []*shell.Call) {
	for _, call := range calls {
		m.script(call)
	}
	for _, call := range calls {
		if writesItsArguments(call.Name()) {
			continue
		}
		for _, arg := range call.Args {
			if call.Code == nil || arg.Start != call.Code.Start {
				m.operand(arg, call.Within)
			}
		}
	}
}

// A file that a hook writes belongs to the project: the bundle's are read-only.
func writesItsArguments(program string) bool {
	return slices.Contains([]string{"mkdir", "touch", "tee", "rm", "mv", "echo", "printf"}, program)
}

func (m *mover) script(call *shell.Call) {
	value, ok := call.ScriptPath()
	if !ok {
		return
	}
	p := unmark(value)
	// "If the project has scripts/test.sh, run it" asks about whichever project.
	if slices.Contains(call.Probed, call.Script.Value) && !strings.Contains(p, ".claude/") && !strings.Contains(p, "hook") {
		return
	}
	if m.move(*call.Script, call.Within, "", p) {
		m.scripts = append(m.scripts, p)
	} else if !slices.Contains(m.left, p) {
		m.left = append(m.left, p)
	}
}

// operand moves a word, or the value of --flag=PATH, that names one of the hook's own files.
func (m *mover) operand(word shell.Word, within *shell.Call) {
	prefix, value := "", word.Value
	if name, rest, ok := strings.Cut(value, "="); ok && shell.Quote(name) == name && !strings.Contains(name, "/") {
		prefix, value = name+"=", rest
	}
	if p := unmark(value); word.Known() && (inHooksFolder(p) || slices.Contains(m.scripts, p)) {
		m.move(word, within, prefix, p)
	}
}

// otherWords looks at the words that are no call's arguments.
func (m *mover) otherWords(file *syntax.File) {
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
			m.operand(shell.Expand(word, startVars()), nil)
		}
	}
}

// move replaces a word by the bundle's path for p, and reports whether it could.
func (m *mover) move(word shell.Word, within *shell.Call, prefix, p string) bool {
	if within != nil && within.Within != nil {
		return false // a third level of quotes
	}
	inBundle, ok := m.place(p)
	if !ok {
		return false
	}
	text := "${CLAUDE_PLUGIN_ROOT}/" + inBundle
	if !m.exec || within != nil {
		text = `"${CLAUDE_PLUGIN_ROOT}/` + escapeInDoubleQuotes(inBundle) + `"`
	}
	if !m.exec && within != nil {
		switch code := *within.Code; {
		case code.Value == word.Value:
			word, text = code, shell.Quote(text)
		case m.text[code.Start] == '"':
			text = escapeInDoubleQuotes(text)
		case m.text[code.Start] == '\'':
			text = strings.ReplaceAll(text, "'", `'\''`)
		}
	}
	m.moves = append(m.moves, move{word.Start, word.End, prefix + text})
	return true
}

func escapeInDoubleQuotes(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text)
}

// apply returns a part of the text with its moves made. Of two that overlap, the earlier counts.
func (m *mover) apply(start, end int) string {
	slices.SortStableFunc(m.moves, func(a, b move) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	for _, mv := range m.moves {
		if mv.start >= start && mv.end <= end {
			out.WriteString(m.text[start:mv.start] + mv.text)
			start = mv.end
		}
	}
	return out.String() + m.text[start:end]
}
