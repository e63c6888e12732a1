package permission

import "strings"

// These lists change between releases of Claude Code. They hold what was
// recorded, which may be less than all there is.
var (
	// Writing to these prompts in spite of any allow rule (protected-paths).
	protectedFolders = strings.Fields(".git .claude .vscode .idea .husky .cargo .devcontainer .yarn .mvn .config/git")
	protectedFiles   = strings.Fields(`.gitconfig .gitmodules .mcp.json .claude.json .bashrc .bash_profile .zshrc .profile
		.envrc .npmrc .yarnrc.yml .pre-commit-config.yaml lefthook.yml .ripgreprc .bazelrc bunfig.toml`)

	// freeTools run without an allow rule.
	freeTools = strings.Fields("Agent")

	// contentFields cannot be matched by a rule of the form Tool(field:value) (parameter-rules).
	contentFields = strings.Fields("command file_path notebook_path path url")
)
