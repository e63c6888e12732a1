package rewrite

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// References are the files that a script may load. They are found in its words,
// so that one reading serves every language.
type References struct {
	// Upward holds the paths of scripts that it may reach through "../", from its own folder.
	Upward []string

	names   map[string]bool // the parts of words that look like paths
	modules map[string]bool // the words of its imports
}

// ReferencesIn finds the references in the script with this file name and text.
func ReferencesIn(script, text string) *References {
	refs := &References{names: map[string]bool{}, modules: map[string]bool{}}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			continue
		}
		for _, word := range splitWords(line, "_-./") {
			refs.addPath(word, filepath.Ext(script))
		}
		if words := splitWords(line, "_-"); slices.Contains(words, "import") || slices.Contains(words, "require") || slices.Contains(words, "from") {
			for _, word := range words {
				refs.modules[word] = true
			}
		}
	}
	return refs
}

func (r *References) addPath(word, extension string) {
	if at := strings.Index(word, "../"); at >= 0 {
		// An import may leave out the extension of its own language.
		for _, name := range []string{word[at:], word[at:] + extension} {
			if shell.ByExtension(name) != "" {
				r.Upward = append(r.Upward, name)
			}
		}
	}
	if strings.ContainsAny(word, "./") {
		for name := range strings.SplitSeq(word, "/") {
			r.names[name] = true
		}
	}
}

func splitWords(line, inWord string) []string {
	return strings.FieldsFunc(line, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(inWord, r)
	})
}

// Loads reports whether the script loads the file or folder of this name beside
// it. At the top of a project or a home folder only scripts count, because
// anything else there is what the hook works on.
func (r *References) Loads(name string, isFolder, atTop bool) bool {
	isScript := shell.ByExtension(name) != ""
	imported := r.modules[strings.TrimSuffix(name, filepath.Ext(name))] && (isScript || isFolder)
	return (r.names[name] || imported) && (isScript || !atTop)
}

// IsDependencyFolder reports whether a folder of this name holds installed packages or git's data.
func IsDependencyFolder(folder string) bool {
	return slices.Contains([]string{"node_modules", "venv", ".venv", ".git"}, folder)
}

// IsCredentialFile reports whether files of this name usually hold credentials.
func IsCredentialFile(name string) bool {
	if slices.Contains([]string{".example", ".sample", ".template"}, filepath.Ext(name)) {
		return false
	}
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	return strings.HasPrefix(name, ".env") || strings.HasPrefix(name, "id_") && filepath.Ext(name) == "" ||
		slices.Contains([]string{".env", ".key", ".netrc", ".npmrc", ".p12", ".pem"}, filepath.Ext(name)) ||
		slices.Contains([]string{"credentials", "secrets"}, stem) && shell.ByExtension(name) == ""
}

// DependsOnLocation says why a line of a script may stop working once the script
// is in a bundle, or returns "".
func DependsOnLocation(line string) string {
	line, _, _ = strings.Cut(strings.TrimSpace(line), " # ")
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
	}
	switch {
	case strings.HasPrefix(line, "#"), strings.HasPrefix(line, "//"), strings.HasPrefix(line, "*"):
		return ""
	case has(".claude/hooks", `.claude\hooks`, `".claude", "hooks"`, `'.claude', 'hooks'`, `".claude" / "hooks"`):
		return "it names .claude/hooks, but those files are now under $CLAUDE_PLUGIN_ROOT"
	case has("__file__", "__dirname", "dirname", "_DIR") && has("../..", ".parent.parent.parent", "parents[2]", `"..", ".."`, `'..', '..'`):
		return "a bundle's script must find the project through $CLAUDE_PROJECT_DIR, not through its own path"
	}
	return ""
}
