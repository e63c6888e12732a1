package instructions

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
)

// maxSize is the size past which Claude Code skips an instruction file.
const maxSize = 4 << 20

var errTooLarge = fmt.Errorf("it is larger than Claude Code's limit of %d MiB", maxSize>>20)

// An origin is the place in which Claude Code looks for a file. Imports inherit it.
type origin struct {
	scope  Scope
	folder string // the subfolder whose files make it load; "" at start
	base   string // where a rule's paths start; "" outside rules, where paths mean nothing
	off    string // why nothing loads from here; "" if it does
}

// open adds the file at path, if there is one, and reports whether it has anything to send.
func (l *loader) open(path string, from origin) bool {
	if !l.exists(path) {
		return false
	}
	return l.add(&File{Path: path, Scope: from.scope}, from)
}

// add reads a file and notes it, and then what it imports. Each file loads once, at its first place.
func (l *loader) add(f *File, from origin) (hasText bool) {
	resolved := l.fs.Real(f.Path)
	if l.seen[resolved] {
		return true
	}
	b, err := l.readInto(f, from)
	switch pattern := l.excluding(f, resolved); {
	case pattern != "":
		l.never(f, LeftOut, "it is excluded by the claudeMdExcludes pattern "+pattern)
	case err != nil:
		l.never(f, Unreadable, textfile.Cause(err).Error())
	case f.Sent == "":
		l.never(f, Empty, "it is empty, apart from frontmatter and comments")
	case from.off != "":
		l.never(f, LeftOut, from.off)
		return true
	default:
		l.seen[resolved] = true
		l.schedule(f, from)
		l.files = append(l.files, f)
		for _, m := range b.mentions {
			l.follow(from, f, filepath.Dir(resolved), m)
		}
		return true
	}
	return false
}

// readInto fills in what a file's text says about it.
func (l *loader) readInto(f *File, from origin) (*body, error) {
	file, err := l.fs.ReadText(f.Path)
	switch {
	case errors.Is(err, textfile.ErrTooLarge) || err == nil && file.Size > maxSize:
		return nil, errTooLarge
	case err != nil:
		return nil, err
	case file.Encoding != textfile.UTF8 && file.Encoding != textfile.UTF8BOM:
		// Claude Code takes the bytes for UTF-8, so it finds no frontmatter and no imports.
		f.Sent = string(file.Encoding.Encode(file.Text))
		f.Flaw = &Flaw{file.At(0), fmt.Sprintf("it is saved as %s, which reaches Claude garbled", file.Encoding), "save it as UTF-8"}
		return &body{}, nil
	}
	front := yamldoc.FindFrontmatter(file)
	b, err := parseBody(file, front.Body)
	if err != nil {
		f.Flaw = &Flaw{file.At(front.Body), err.Error() + ", so hookpkg does not follow its imports", ""}
	}
	f.Sent = strings.TrimSpace(b.sent)
	if f.Scope == Memory {
		f.Sent, f.Why = cutMemory(f.Sent)
		b.mentions = nil
	}
	if from.base != "" {
		f.fs = l.fs
		f.readPatterns(file, front, from.base)
	}
	return b, nil
}

// schedule says when a file loads. Among rules each file goes by its own paths,
// even one that is imported (rules-imports).
func (l *loader) schedule(f *File, from origin) {
	var why []string
	if f.Importer != nil {
		why = append(why, "imported by "+l.name(f.Importer.Path))
	}
	f.Loads = Later
	switch {
	case f.Patterns != nil:
		why = append(why, "when Claude reads "+f.patternList(l.name(f.base)))
	case from.folder != "":
		why = append(why, "when Claude reads a file under "+l.name(from.folder)+"/")
	default:
		f.Loads = AtStart
	}
	if f.Importer != nil && f.Importer.Patterns != nil && f.Patterns == nil {
		why = append(why, "that rule's paths do not apply to its imports")
	}
	if f.Why != "" {
		why = append(why, f.Why)
	}
	if f.Flaw != nil {
		why = append(why, f.Flaw.Message)
	}
	f.Why = strings.Join(why, "; ")
}

func (l *loader) never(f *File, cause Cause, why string) {
	f.Loads, f.Cause, f.Why, f.Patterns, f.Flaw = Never, cause, why, nil, nil
	l.files = append(l.files, f)
}

// excluding returns the pattern of claudeMdExcludes that removes a file, or "".
func (l *loader) excluding(f *File, resolved string) string {
	i := slices.IndexFunc(l.excludes, func(pattern string) bool {
		return slices.ContainsFunc([]string{f.Path, resolved}, func(path string) bool {
			matched, _ := doublestar.Match(pattern, filepath.ToSlash(path)) // a malformed pattern matches nothing
			return matched
		})
	})
	if i < 0 || f.Scope == Managed || f.Scope == Memory {
		return ""
	}
	return l.excludes[i]
}

// name returns a path as seen from the start folder, or from home if only that holds it.
func (l *loader) name(path string) string {
	if rel, ok := fspath.Below(l.paths.Home, path); ok && !fspath.Within(l.paths.Start, path) {
		return filepath.ToSlash(filepath.Join("~", rel))
	}
	if rel, err := filepath.Rel(l.paths.Start, path); err == nil {
		return filepath.ToSlash(rel)
	}
	return path
}
