// Package phrase words the quotations, lists and counts in lint's messages.
package phrase

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/secret"
)

// Quote puts the user's text in quotes for a message, cut to a readable length
// and without its credentials.
func Quote(text string) string {
	const longest = 60
	text = secret.Mask("", text)
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest-3]) + "..."
	}
	return strconv.Quote(text)
}

// DidYouMean suggests a name.
func DidYouMean(name string) string { return "did you mean " + Quote(name) + "?" }

// Or lists words as "a, b or c".
func Or[S ~string](words []S) string { return enumerate(words, " or ") }

// And lists words as "a, b and c".
func And(words []string) string { return enumerate(words, " and ") }

func enumerate[S ~string](words []S, last string) string {
	var out strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			out.WriteString(last)
		default:
			out.WriteString(", ")
		}
		out.WriteString(string(word))
	}
	return out.String()
}

// Count writes "1 hook" or "7 hooks".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Its writes "its hook" or "its 7 hooks".
func Its(n int, noun string) string {
	if n == 1 {
		return "its " + noun
	}
	return "its " + Count(n, noun)
}

// Times writes "twice" or "3 times".
func Times(n int) string {
	if n == 2 {
		return "twice"
	}
	return Count(n, "time")
}
