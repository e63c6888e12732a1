package lint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/secret"
)

// quote puts the user's text in quotes for a message, cut to a readable length
// and without its credentials.
func quote(text string) string {
	const longest = 60
	text = secret.Mask("", text)
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest-3]) + "..."
	}
	return strconv.Quote(text)
}

func didYouMean(name string) string { return "did you mean " + quote(name) + "?" }

// either lists words as "a, b or c".
func either[S ~string](words []S) string { return enumerate(words, " or ") }

// all lists words as "a, b and c".
func all(words []string) string { return enumerate(words, " and ") }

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

// count writes "1 hook" or "7 hooks".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// its writes "its hook" or "its 7 hooks".
func its(n int, noun string) string {
	if n == 1 {
		return "its " + noun
	}
	return "its " + count(n, noun)
}

func times(n int) string {
	if n == 2 {
		return "twice"
	}
	return count(n, "time")
}
