package permission

import "strings"

// These lists change between releases of Claude Code. They hold what was
// recorded, which may be less than all there is.
var (
	// Writing to these prompts in spite of any allow rule (protected-paths*).
	protectedFolders = strings.Fields(".git .claude .vscode .idea .husky .cargo .devcontainer .yarn .mvn .config/git")
	protectedFiles   = strings.Fields(`.gitconfig .gitmodules .mcp.json .claude.json .profile .envrc .ripgreprc
		.bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zprofile .zshenv .zlogin .zlogout
		.npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml
		.pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml .bazelrc .bazelversion .bazeliskrc
		gradle-wrapper.properties maven-wrapper.properties .devcontainer.json pyrightconfig.json`)

	// freeTools run without an allow rule, and promptingTools ask in every mode.
	freeTools      = strings.Fields("Agent CronList EnterPlanMode ListAgents TaskCreate TaskGet TaskList TaskUpdate ToolSearch")
	promptingTools = strings.Fields("AskUserQuestion ExitPlanMode")

	// contentFields cannot be matched by a rule of the form Tool(field:value) (parameter-rules).
	contentFields = strings.Fields("command file_path notebook_path path url")

	// Where the safety check is on, it sets aside an allow rule that names only one of these.
	interpreters = append(strings.Fields("bash sh zsh fish python python3 node deno tsx ruby perl php lua npx bunx ssh eval exec env xargs sudo"),
		"npm run", "yarn run", "pnpm run", "bun run")
)

// Lists of programs, variables and flags, separated by spaces.
const (
	// Allow rules look through an assignment to these (bash-env-prefix).
	harmlessVariables = `NODE_ENV CI TZ TERM COLORTERM NO_COLOR FORCE_COLOR RUST_LOG RUST_BACKTRACE GOOS GOARCH GO111MODULE
		CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE`
	localeVariables = "LANG LC_ALL"

	// No wildcard grants these programs, nor find with these actions (bash-runner-rules).
	runsAnything = "eval source . exec trap alias let watch setsid flock ionice"
	findActions  = "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls -files0-from"

	// With any arguments, these run whatever they are given.
	commandRunners = `bash sh zsh dash fish pwsh powershell python python3 node deno tsx ruby perl php lua osascript
		env xargs sudo doas su ssh npx bunx uvx pipx uv`

	// acceptEdits grants these, and a simple sed (bash-writes-accept-edits, bash-move).
	editCommands = "touch mkdir rm rmdir cp"
)

var grepCommand = fileCommand{
	skip: 1, supplies: "-e --regexp -f --file", files: "-f --file",
	valued: "-e --regexp -A -B -C -m -d --context --after-context --before-context --max-count --include --exclude --exclude-dir",
}

// fileCommands holds the programs whose paths Claude Code checks. Any other has none (file-rules-reach-bash).
var fileCommands = map[string]fileCommand{
	"touch": {writes: true}, "mkdir": {writes: true}, "rm": {writes: true}, "rmdir": {writes: true},
	"cp": {writes: true}, "mv": {writes: true}, "tee": {writes: true},
	"sed": {writes: true, skip: 1, supplies: "-e --expression -f --file", valued: "-e --expression", files: "-f --file"},

	"grep": grepCommand, "egrep": grepCommand, "fgrep": grepCommand, "git grep": grepCommand,
	"rg": {
		here: true, skip: 1, supplies: "-e --regexp -f", files: "-f",
		valued: "-e --regexp -A -B -C -m -d -g -t -T --context --max-count --max-depth --glob --type --type-not",
	},
	"awk":  {skip: 1, supplies: "-f", files: "-f", valued: "-F -v"},
	"jq":   {skip: 1},
	"tr":   {skip: 2},
	"ls":   {here: true},
	"find": {files: "-newer -anewer -cnewer -samefile"},
	"diff": {files: "--from-file --to-file"},
	"cut":  {valued: "-d -f -c -b"}, "paste": {valued: "-d"}, "column": {valued: "-s -o -c"},

	"cat": {}, "head": {}, "tail": {}, "wc": {}, "stat": {}, "file": {}, "cmp": {}, "comm": {}, "sort": {}, "uniq": {},
	"nl": {}, "tac": {}, "rev": {}, "fold": {}, "fmt": {}, "expand": {}, "unexpand": {}, "pr": {}, "tsort": {},
	"od": {}, "hexdump": {}, "strings": {}, "base64": {}, "md5sum": {}, "sha1sum": {}, "sha256sum": {}, "git diff": {},
}
