package yamldoc

import (
	"bytes"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// Frontmatter is the YAML between the two --- lines that open a Markdown file.
type Frontmatter struct {
	file       *textfile.File
	start, end int
	// Body is the offset of the text after it; 0 if the file has no frontmatter.
	Body int
}

// FindFrontmatter returns a file's frontmatter, which is empty if there is none.
func FindFrontmatter(f *textfile.File) Frontmatter {
	at, start := 0, 0
	for line := range bytes.Lines(f.Text) {
		fence := string(bytes.TrimRight(line, " \t\r\n")) == "---"
		switch {
		case at == 0 && !fence:
			return Frontmatter{file: f}
		case at == 0:
			start = len(line)
		case fence:
			return Frontmatter{file: f, start: start, end: at, Body: at + len(line)}
		}
		at += len(line)
	}
	return Frontmatter{file: f}
}

// Unfenced says why a file that sets key in what is meant as frontmatter has
// none, or returns "".
func (m Frontmatter) Unfenced(key string) string {
	if m.Body > 0 {
		return ""
	}
	for _, saved := range []struct{ stray, meant, why string }{
		{"\x00", "", jsondoc.NULMessage},
		{"\r", "\n", "its lines end in a carriage return alone, so its frontmatter is not read"},
	} {
		if bytes.Contains(m.file.Text, []byte(saved.stray)) && !bytes.Contains(m.file.Text, []byte("\r\n")) {
			text := bytes.ReplaceAll(m.file.Text, []byte(saved.stray), []byte(saved.meant))
			if FindFrontmatter(&textfile.File{Text: text}).Mentions(key + ":") {
				return saved.why
			}
		}
	}
	text := bytes.TrimLeft(m.file.Text, " \t\r\n")
	if !bytes.HasPrefix(text, []byte("---")) {
		return ""
	}
	meant, _, _ := bytes.Cut(text, []byte("\n---"))
	meant, _, _ = bytes.Cut(meant, []byte("\n```"))
	switch {
	case !bytes.Contains(meant, []byte("\n"+key+":")):
		return ""
	case len(text) < len(m.file.Text):
		return "the frontmatter's --- is not at the very start of the file"
	}
	return "the frontmatter is not between two lines of ---"
}

// Mentions reports whether word occurs in the frontmatter. It is far cheaper than Parse.
func (m Frontmatter) Mentions(word string) bool {
	return bytes.Contains(m.file.Text[m.start:m.end], []byte(word))
}

// Parse parses the frontmatter for the sake of one top-level key. People write
// descriptions that are not valid YAML, and readers of frontmatter forgive
// that; so where the whole does not parse, that key's lines are parsed alone.
func (m Frontmatter) Parse(key string) (*jsondoc.Node, error) {
	if root, err := parseLines(m.file, m.start, m.end); err == nil {
		return root, nil
	}
	start, at := -1, m.start
	for line := range bytes.Lines(m.file.Text[m.start:m.end]) {
		if start >= 0 && !bytes.ContainsAny(line[:1], " \t\r\n#-") {
			break
		}
		if bytes.HasPrefix(line, []byte(key+":")) {
			start = at
		}
		at += len(line)
	}
	if start < 0 {
		return nil, nil
	}
	return parseLines(m.file, start, at)
}
