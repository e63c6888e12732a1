package shell

import "path"

// A Language is what an interpreter reads.
type Language string

// The languages. Sh is whatever /bin/sh is, which may be dash.
const (
	Sh         Language = "sh"
	BashScript Language = "bash"
	Zsh        Language = "zsh"
	Python     Language = "python"
	JavaScript Language = "javascript" // TypeScript too
	Other      Language = "other"
)

// IsShell reports whether this package's parser reads the language.
func (l Language) IsShell() bool { return l == Sh || l == BashScript || l == Zsh }

// Interprets returns the language of the interpreter that a command line such as a #! line starts.
func Interprets(argv []string) Language {
	for _, call := range ExecCalls(argv, nil, nil) {
		if r, ok := lookupRunner(call.Program.Value); ok && r.language != "" {
			return r.language
		}
	}
	return ""
}

// ByExtension returns the language that a file's name suggests, or "".
func ByExtension(name string) Language {
	switch path.Ext(name) {
	case ".sh", ".bash":
		return BashScript
	case ".zsh":
		return Zsh
	case ".py":
		return Python
	case ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		return JavaScript
	case ".rb", ".pl", ".php", ".ps1":
		return Other
	}
	return ""
}
