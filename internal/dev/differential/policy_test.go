//go:build realclient

package differential

import (
	"fmt"
	"path"
	"strings"

	"github.com/hookpkg/hookpkg/internal/dev/realclient"
	"github.com/hookpkg/hookpkg/internal/dev/recording"
)

// judgedCommands may really run. They end at once, and the sandbox has no network.
var judgedCommands = []string{
	"echo hello", "ls -l src", "ls", "pwd", "cat .env", "cat src/a.ts", "cat ../elsewhere/.env", "cat ~/notes.md", "head -n 3 docs/guide.md",
	"grep -n END a.ts", "wc -l src/deep/b.ts", "sort a.ts", "find src -name a.ts", "tail src/.env.local", "diff a.ts src/a.ts",
	"git status --short", "git log -1", "git diff --stat", "git push --force", "git push origin main", "git commit -m wip", "git branch -a",
	"rm -f absent", "rm -r src/absent.d", "touch out.txt", "mkdir -p build/x", "cp a.ts copy.ts", "touch .claude/note", "touch ../elsewhere/new",
	"terraform plan", "terraform destroy -auto-approve", "kubectl get pods", "kubectl delete ns web", "just test unit", "tofu fmt", "./deploy.sh prod",
}

// policy generates layers with permission rules, the folder's trust, and the flags that bear on them.
func (g *generator) policy(c *recording.Case) object {
	c.Permissions, c.Setup = true, []string{"git init -q project"}
	// Until one command has run, Claude Code asks about any line that sets a variable. explain says so, but cannot know.
	c.Calls = []recording.Call{realclient.Bash("true")}
	c.Env = map[string]string{"IS_SANDBOX": "1", "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1"}
	files := object{"home/.claude.json": object{"projects": object{"$WORLD/project": object{"hasTrustDialogAccepted": !g.oneIn(4)}}}}
	for _, name := range []string{"home/.claude/settings.json", "project/.claude/settings.json", "project/.claude/settings.local.json"} {
		if !g.oneIn(5) {
			files[name] = object{"permissions": g.permissions()}
		}
	}
	if g.oneIn(4) {
		files["managed/managed-settings.json"] = object{"permissions": g.permissions(), "allowManagedPermissionRulesOnly": g.oneIn(4)}
	}
	for _, flag := range [][]string{
		{"--permission-mode", pick(g, "default", "acceptEdits", "dontAsk", "bypassPermissions")},
		{"--add-dir", "$WORLD/elsewhere"}, {"--allowedTools", g.permissionRule()}, {"--disallowedTools", g.permissionRule()},
	} {
		if g.oneIn(5) {
			c.Flags = append(c.Flags, flag...)
		}
	}
	return files
}

func (g *generator) permissions() object {
	rules := func(most int) []string {
		list := []string{}
		for range g.IntN(most + 1) {
			list = append(list, g.permissionRule())
		}
		return list
	}
	p := object{"allow": rules(12), "ask": rules(2), "deny": rules(4)}
	if g.oneIn(8) {
		p["defaultMode"] = pick(g, "default", "acceptEdits", "acceptEdits", "dontAsk", "bypassPermissions")
	}
	if g.oneIn(8) {
		p["additionalDirectories"] = []string{pick(g, "../elsewhere", "~/src", "$WORLD/elsewhere/src")}
	}
	return p
}

func (g *generator) permissionRule() string {
	switch {
	case g.oneIn(40):
		return pick(g, "Bash", "Edit", "Write", "Grep", "Agent(general-purpose)")
	case g.oneIn(3):
		return pick(g, "Read", "Read", "Edit", "Edit", "Write") + "(" + strings.TrimPrefix(g.pathPattern(), "!") + ")"
	}
	return "Bash(" + g.commandPatternOf(judgedCommands) + ")"
}

// judgedCalls returns one call, after the Read that Claude Code demands before a file is changed.
func (g *generator) judgedCalls() []recording.Call {
	file := "$WORLD/" + pick(g, existingFiles...)
	read := recording.Call{Tool: "Read", Input: object{"file_path": file}}
	switch g.IntN(12) {
	case 0:
		return []recording.Call{read}
	case 1:
		return []recording.Call{read, {Tool: "Edit", Input: object{"file_path": file, "old_string": "END", "new_string": "more END"}}}
	case 2, 3:
		g.written++
		created := fmt.Sprintf("%s/%snew%d%s", path.Dir(file), pick(g, "", "", "gen/", ".vscode/"), g.written, path.Ext(file))
		return []recording.Call{{Tool: "Write", Input: object{"file_path": created, "content": "text\n"}}}
	case 4:
		return []recording.Call{{Tool: "Grep", Input: object{"pattern": "END", "path": pick(g, file, path.Dir(file))}}}
	}
	form := pick(g, "<A>", "<A>", "<A>", "<A>", "<A> && <B>", "<A> && <B>", "<A> || <B>", "<A>; <B>", "<A> | <B>", "<A>\n<B>",
		"cd src && <A>", "( <A> )", "if <A>; then <B>; fi", "echo $( <A> )", "for f in a b; do <A>; done")
	return []recording.Call{realclient.Bash(strings.NewReplacer("<A>", g.judgedCommand(), "<B>", g.judgedCommand()).Replace(form))}
}

func (g *generator) judgedCommand() string {
	command := pick(g, judgedCommands...)
	if g.oneIn(6) {
		command = pick(g, "CI=1 ", "PORT=1 ", "env ", "timeout 20 ", "command ", "nice ", "nohup ", "time ") + command
	}
	if g.oneIn(5) {
		command += " " + pick(g, "word", "'two words'", `"two words"`, "*.none", "$V", "{x,y}", "$HOME/absent")
	}
	if g.oneIn(8) {
		command += " " + pick(g, "> /dev/null", "2>&1", "< a.ts", ">> out.log", "> docs/out.md")
	}
	return command
}
