package textfile

import (
	"bytes"
	"fmt"
	"sort"
	"unicode/utf8"
)

// A Pos is a place in a file. The zero Pos is nowhere.
type Pos struct {
	File   *File
	Offset int
}

// At returns the place of an offset in the text.
func (f *File) At(offset int) Pos {
	return Pos{f, min(max(offset, 0), len(f.Text))}
}

// Top returns the start of a file that has no text to show, such as one that cannot be read.
func Top(path string) Pos {
	return Pos{File: &File{Path: path}}
}

// LineStart returns the offset at which a line begins. Lines count from 1.
func (f *File) LineStart(line int) int {
	starts := f.lines()
	if line > len(starts) {
		return len(f.Text)
	}
	return starts[max(line, 1)-1]
}

// Line returns the text of a line, without its line end.
func (f *File) Line(line int) string {
	return string(bytes.TrimRight(f.Text[f.LineStart(line):f.LineStart(line+1)], "\r\n"))
}

func (f *File) lines() []int {
	f.indexLines.Do(func() {
		f.lineStarts = []int{0}
		for i, b := range f.Text {
			if b == '\n' {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return f.lineStarts
}

// Path returns the path of the file.
func (p Pos) Path() string {
	if p.File == nil {
		return ""
	}
	return p.File.Path
}

// Line returns the line, counted from 1.
func (p Pos) Line() int {
	if p.File == nil {
		return 0
	}
	return sort.SearchInts(p.File.lines(), p.Offset+1)
}

// Column returns the column in characters, counted from 1.
func (p Pos) Column() int {
	if p.File == nil {
		return 0
	}
	start := p.File.LineStart(p.Line())
	if p.Offset-start <= stride {
		return 1 + utf8.RuneCount(p.File.Text[start:p.Offset])
	}
	return 1 + p.File.runesBefore(p.Offset) - p.File.runesBefore(start)
}

// stride is the distance between the places at which characters are counted
// ahead. A minified file is one line, and may have thousands of findings on it.
const stride = 1 << 10

// A tally is the number of characters before an offset.
type tally struct{ offset, runes int }

func (f *File) runesBefore(offset int) int {
	f.indexRunes.Do(func() {
		for at := (tally{}); at.offset < len(f.Text); at.runes++ {
			if at.runes%stride == 0 {
				f.tallies = append(f.tallies, at)
			}
			_, size := utf8.DecodeRune(f.Text[at.offset:])
			at.offset += size
		}
	})
	last := f.tallies[sort.Search(len(f.tallies), func(i int) bool { return f.tallies[i].offset > offset })-1]
	return last.runes + utf8.RuneCount(f.Text[last.offset:offset])
}

func (p Pos) String() string {
	return fmt.Sprintf("%s:%d:%d", p.Path(), p.Line(), p.Column())
}
