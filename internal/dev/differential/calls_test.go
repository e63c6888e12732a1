//go:build realclient

package differential

import (
	"fmt"
	"path"
	"strings"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

var existingFiles = []string{
	"project/.env", "project/a.ts", "project/src/a.ts", "project/src/.env.local", "project/src/deep/b.ts", "project/src/deep/C.TS",
	"project/docs/guide.md", "project/docs/my notes.txt", "home/notes.md", "home/src/a.ts", "elsewhere/.env", "elsewhere/src/b.ts",
}

// The calls really run. With any of the words below added, these end at once,
// and remove or reach nothing: no file has these names, and there is no remote.
var simpleCommands = []string{
	"echo hello", "echo rm -rf", "ls -l src", "ls", "true", "false", "cat .env", "rm -f absent", "rm -r absent.d",
	"git status --short", "git log -1", "git push --force", "git push origin main", "wc -l a.ts",
}

// calls returns one call, after the Read that Claude Code demands before a file is changed.
func (g *generator) calls() []recording.Call {
	file := "$WORLD/" + pick(g, existingFiles...)
	read := recording.Call{Tool: "Read", Input: object{"file_path": file}}
	switch g.IntN(20) {
	case 0, 1:
		return []recording.Call{read}
	case 2, 3:
		return []recording.Call{read, {Tool: "Edit", Input: object{"file_path": file, "old_string": "END", "new_string": "more END"}}}
	case 4, 5:
		g.written++
		created := fmt.Sprintf("%s/%snew%d%s", path.Dir(file), pick(g, "", "", "gen/", "./"), g.written, path.Ext(file))
		return []recording.Call{{Tool: "Write", Input: object{"file_path": created, "content": "text\n"}}}
	case 6:
		return []recording.Call{{Tool: pick(g, "Grep", "Glob"), Input: object{"pattern": pick(g, "END", "Ends", "src/a.ts")}}}
	case 7:
		return []recording.Call{{Tool: "Agent", Input: object{
			"description": "look around", "prompt": "SUBAGENT look around", "subagent_type": "general-purpose", "run_in_background": false,
		}}}
	default:
		return []recording.Call{realclient.Bash(g.command(2))}
	}
}

// command returns a command line nested at most depth levels deep.
func (g *generator) command(depth int) string {
	if depth == 0 || g.oneIn(2) {
		return g.simpleCommand()
	}
	form := pick(g,
		"<A> && <B>", "<A> && <B>", "<A> || <B>", "<A>; <B>", "<A> | <B>", "<A>\n<B>", "<A> & <B>", "cd . && <A>",
		"( <A> )", "(<A>) && <B>", "{ <A>; }", "! <A>", "if <A>; then <B>; fi", "for f in a b; do <A>; done", "while false; do <A>; done",
		"case a in a) <A>;; esac", "[ -f a.ts ] && <A>", `echo "got $( <A> )"`, "echo $( <A> )", "V=$( <A> ); <B>", "V=word; <A>", "export V=1 && <A>",
	)
	return strings.NewReplacer("<A>", g.command(depth-1), "<B>", g.command(depth-1)).Replace(form)
}

func (g *generator) simpleCommand() string {
	command := pick(g, simpleCommands...)
	if g.oneIn(6) {
		command = pick(g, "V=1 ", "env ", "timeout 20 ", "command ", "nice ", "echo word | xargs ", "2>/dev/null ") + command
	}
	if g.oneIn(3) {
		command += " " + pick(g,
			"word", "'two words'", `"two words"`, `w\ord`, `two\ words`, "*.none", "~/absent", "{x,y}", "'{x,y}'", "@{u}", "=x",
			"$V", `"$V"`, `"a $V"`, "${V}", "$HOME/absent", `"$PWD/absent"`, "$((1+1))", "$(echo word)", `"a $(echo word)"`, "$'x'",
		)
	}
	if g.oneIn(8) {
		command += " " + pick(g, "> /dev/null", "2>&1", "< /dev/null", ">> out.log", `> "$HOME/out.log"`, "<<< text")
	}
	return command
}
