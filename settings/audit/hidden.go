package audit

import (
	"fmt"
	"unicode"

	"github.com/hookpkg/hookpkg/schema"
)

// findHidden returns the offset of the first character in text that cannot be seen or
// that changes the direction of writing, and how many there are.
func findHidden(text string) (offset, count int) {
	afterLetter := false
	for i, r := range text {
		// These two join letters and emoji, and the selectors choose an emoji's style.
		ordinary := afterLetter && (r == '\u200c' || r == '\u200d') || r == '\ufe0e' || r == '\ufe0f'
		hidden := r > unicode.MaxASCII && !ordinary && unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
		if hidden || r == '\x1b' || r == '\b' {
			if count++; count == 1 {
				offset = i
			}
		}
		afterLetter = r > unicode.MaxASCII && !hidden && r != '\u200c' && r != '\u200d'
	}
	return offset, count
}

// scanFile flags hidden characters in a file that instructs Claude or that runs.
func (c *collector) scanFile(path string) {
	if !c.first("scan", path) {
		return
	}
	if text := c.read(path); text != nil {
		if offset, count := findHidden(string(text.Text)); count > 0 {
			c.addHidden(text.At(offset), string(text.Text[offset:]), count)
		}
	}
}

// scanText does so in a decoded value, where JSON may have had them as escapes.
func (c *collector) scanText(pos schema.Pos, text string) {
	if offset, count := findHidden(text); count > 0 && !c.seen[fmt.Sprintln("scan", pos.Path())] {
		c.addHidden(pos, text[offset:], count)
	}
}

func (c *collector) addHidden(pos schema.Pos, from string, count int) {
	text := fmt.Sprintf("the invisible or direction-changing character %U", []rune(from[:min(len(from), 4)])[0])
	if count > 1 {
		text += fmt.Sprintf(", and %d more", count-1)
	}
	c.add(Item{Kind: HiddenText, Name: c.relative(pos.Path()), Text: text, Pos: pos, effect: grants})
}
