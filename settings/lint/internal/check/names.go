package check

import (
	"path"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

// PluginDir marks its parent as a plugin or a marketplace.
var PluginDir = path.Dir(plugin.ManifestFile)

// A project's settings files, by their paths in it.
const (
	ProjectSettings = schema.ClaudeDir + "/" + schema.SettingsFile
	LocalSettings   = schema.ClaudeDir + "/" + schema.LocalSettingsFile
)

// SameName returns the name that differs from word only in case and separators, or "".
func SameName(word string, names []string) string {
	bare := strings.NewReplacer("_", "", "-", "", " ", "")
	if name := suggest.Nearest(word, names); strings.EqualFold(bare.Replace(name), bare.Replace(word)) {
		return name
	}
	return ""
}

// MCPPrefix starts the name of every tool of an MCP server.
const MCPPrefix = "mcp__"

// IsName reports whether text has only the characters of a name.
func IsName(text string) bool { return !strings.ContainsFunc(text, IsPunctuation) }

// ListsTools reports whether text is the names of tools, with only punctuation around them.
func ListsTools(text string) bool {
	words := strings.FieldsFunc(text, IsPunctuation)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return schema.LookupTool(word) == nil })
}

// IsPunctuation reports whether r cannot be part of a name.
func IsPunctuation(r rune) bool { return !IsNameRune(r) }

// IsNameRune reports whether r can be part of a tool's name.
func IsNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}

// HoldsClaudeHooks reports whether a file has hooks for Claude Code, and not only for another tool.
func HoldsClaudeHooks(f *schema.File) bool {
	return slices.ContainsFunc(f.Handlers, func(h *schema.Handler) bool { return schema.LookupEvent(h.Event) != nil })
}

// IsCommentKey reports whether a key, such as "_note", is meant as a comment.
func IsCommentKey(key string) bool {
	return strings.IndexAny(key, "_/#") == 0 || strings.HasPrefix(key, "x-") || strings.Contains(strings.ToLower(key), "comment")
}

// PermissionLists are the lists of rules in "permissions", from the strongest.
var PermissionLists = []string{"deny", "ask", "allow"}
