package schema

// The names of Claude Code's files and folders.
const (
	ClaudeDir         = ".claude" // in a project, and by default in the home folder
	SettingsFile      = "settings.json"
	LocalSettingsFile = "settings.local.json"
	StateFile         = ".claude.json" // what the user has trusted and approved

	MCPFile           = ".mcp.json" // the MCP servers of a project or a plugin
	ManagedFile       = "managed-settings.json"
	ManagedDropInsDir = "managed-settings.d"

	// These are in a ClaudeDir, and all but RulesDir also in a plugin.
	SkillsDir   = "skills"
	CommandsDir = "commands"
	AgentsDir   = "agents"
	RulesDir    = "rules"

	SkillFile = "SKILL.md"
)

// ClaudeCodeVersion is the one release of Claude Code whose behaviour hookpkg follows.
const ClaudeCodeVersion = "2.1.358"
