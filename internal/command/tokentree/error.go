package tokentree

import "strings"

// An Error says where and why source could not be read.
type Error struct {
	Offset int
	Reason string
	// Certain says that the language's own parser refuses the source too.
	Certain bool
}

func (e *Error) Error() string { return e.Reason }

// checkLayout finds the errors in the colons and the indentation of Python's logical lines.
func checkLayout(src string, lines []Tokens) *Error {
	if len(lines) == 0 || strings.Count(src, "\r") != strings.Count(src, "\r\n") {
		return nil
	}
	levels, opens := []int{lines[0][0].column}, false
	for _, line := range lines {
		first, last := line[0], line[len(line)-1]
		if strings.Trim(src[first.Start-first.column:first.Start], " ") != "" {
			return nil // the width of a tab or a form feed is not known
		}
		var reason string
		levels, reason = indent(levels, first.column, opens)
		compound := first.Is("if", "elif", "else", "for", "while", "with", "try", "except", "finally", "def", "class")
		if reason == "" && compound && line.Index(":") < 0 {
			return &Error{Offset: last.End, Reason: "a colon is missing", Certain: true}
		}
		if reason != "" {
			return &Error{Offset: first.Start, Reason: reason, Certain: true}
		}
		opens = last.Is(":")
	}
	return nil
}

// indent returns the columns of the open blocks after a line, and what is wrong with its own.
func indent(levels []int, column int, opens bool) ([]int, string) {
	switch deeper := column > levels[len(levels)-1]; {
	case deeper && opens:
		return append(levels, column), ""
	case deeper:
		return nil, "this line is indented, and no block starts here"
	case opens:
		return nil, "this line must be indented"
	}
	for len(levels) > 1 && column < levels[len(levels)-1] {
		levels = levels[:len(levels)-1]
	}
	if column != levels[len(levels)-1] {
		return nil, "the indentation of this line does not match any block around it"
	}
	return levels, ""
}
