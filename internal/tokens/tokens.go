// Package tokens estimates how many tokens a text costs. Claude's tokenizer
// is not published, so each character gets a weight for its writing system.
package tokens

import (
	"unicode"
	"unicode/utf8"
)

// Method states the weights below, for the reader of an estimate.
const Method = "one token is about 4 Latin letters or spaces; 2 digits, punctuation marks or Cyrillic letters; " +
	"or 1 Chinese, Japanese or Korean character"

// What one character costs, in hundredths of a token.
const (
	whole = 100

	latin       = 25
	punctuation = 50 // digits, punctuation and line ends break words apart
	alphabet    = 50 // Cyrillic, Greek, Hebrew and Arabic
	kana        = 100
	ideograph   = 120 // Han and Hangul: the rarer ones take a token for each byte
	other       = 100
	emoji       = 250
)

// Estimate returns about how many tokens text costs. Only an empty text is free.
func Estimate(text string) int {
	sum := 0
	for _, r := range text {
		sum += weight(r)
	}
	return (sum + whole - 1) / whole
}

func weight(r rune) int {
	switch {
	case r == ' ', r == '\t', 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
		return latin
	case r == '\r':
		return 0 // one token with the line feed after it
	case r < utf8.RuneSelf:
		return punctuation
	case r > 0xFFFF:
		return emoji
	case unicode.In(r, unicode.Han, unicode.Hangul):
		return ideograph
	case unicode.In(r, unicode.Hiragana, unicode.Katakana):
		return kana
	case unicode.In(r, unicode.Cyrillic, unicode.Greek, unicode.Hebrew, unicode.Arabic):
		return alphabet
	}
	return other
}
