package shell

import "strings"

// Quote returns one word that every POSIX shell reads as s, wherever it stands
// in a command. Plain words stay bare. No shell word can hold a NUL byte, so s
// must not.
func Quote(s string) string {
	if s != "" && !strings.ContainsFunc(s, needsQuotes) && !reserved(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func needsQuotes(r rune) bool {
	plain := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !plain && !strings.ContainsRune("_-./:,+@%", r)
}

// reserved reports whether a shell takes a bare word for grammar at the start of a command.
func reserved(word string) bool {
	switch word {
	case "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function",
		"if", "in", "select", "then", "time", "until", "while":
		return true
	}
	return false
}
