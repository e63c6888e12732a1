// Package suggest finds the known name that a mistyped one was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name of which word is a near miss, or "". A near miss
// differs in case and separators, and by about one typo in five letters.
// It is cautious, since a name that is merely new must not be reported as a mistake.
func Nearest(word string, names []string) string {
	return nearest(word, names, func(length int) int { return min(length/5, 2) })
}

// Closest is Nearest for a word that is known to be wrong, such as a
// command-line argument, where a looser guess does no harm.
func Closest(word string, names []string) string {
	return nearest(word, names, func(length int) int { return max(length*2/5, 1) })
}

// DidYouMean returns `; did you mean "NAME"?` for the closest name, or "", to end an error with.
func DidYouMean(word string, names []string) string {
	if name := Closest(word, names); name != "" {
		return `; did you mean "` + name + `"?`
	}
	return ""
}

func nearest(word string, names []string, maxTypos func(length int) int) string {
	word = fold(word)
	best, limit := "", maxTypos(len(word))
	for _, name := range names {
		folded := fold(name)
		if max(len(word)-len(folded), len(folded)-len(word)) > limit {
			continue
		}
		if d := distance(word, folded); d <= limit {
			best, limit = name, d-1
		}
	}
	return best
}

// distance counts two adjacent letters that are swapped as one typo.
func distance(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}

func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(s))
}
