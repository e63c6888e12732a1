package templates

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// A scaffold's test ends in a comment that lists what was written, each with a digest. It travels
// with the files, so any teammate's hookpkg, of any version, can tell whether they were edited.
const (
	recordTitle  = "\n# 'hookpkg remove' deletes these, unless they have been edited.\n"
	recordPrefix = "# created: "
	handlerEntry = "handler"
	testSuffix   = ".hooktest.yaml"
)

// digest ignores line endings, which git may convert.
func digest(text []byte) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
}

// handlerDigest covers what a handler runs, so that a changed matcher or timeout does not hide it.
func handlerDigest(h *schema.Handler) string { return digest([]byte(h.Event + " " + h.Text())) }

// withRecord returns a test with the record of a handler, of the files beside it, and of itself.
func withRecord(test File, handler *schema.Handler, files []File) File {
	record := recordTitle + recordPrefix + handlerEntry + " " + handlerDigest(handler) + "\n"
	for _, file := range append(slices.Clone(files), test) {
		record += recordPrefix + file.Name + " " + digest(file.Content) + "\n"
	}
	return File{test.Name, append(test.Content, record...)}
}

// A Written is a scaffolded hook as it is now on the disk.
type Written struct {
	Name string
	// Files are those of its files that still exist, by absolute path and as they are saved. The test is last.
	Files  []File
	Edited []string // the paths of those that have changed

	handler string
}

// Is reports whether a handler is the scaffold's.
func (w *Written) Is(h *schema.Handler) bool { return handlerDigest(h) == w.handler }

// Written returns the scaffolded hooks of a layer.
func (p Place) Written() (all []*Written, err error) {
	entries, err := disk.ReadDir(p.tests)
	if textfile.Absent(err) {
		return nil, nil
	}
	for _, entry := range entries {
		name, isTest := strings.CutSuffix(entry.Name(), testSuffix)
		if !isTest {
			continue
		}
		w, err := p.readRecord(name)
		if err != nil {
			return nil, err
		}
		if w.handler != "" {
			all = append(all, w)
		}
	}
	return all, err
}

func (p Place) readRecord(name string) (*Written, error) {
	test, err := disk.ReadText(filepath.Join(p.tests, name+testSuffix))
	if err != nil {
		return nil, err
	}
	w := &Written{Name: name}
	var body []byte
	var entries [][]string
	for line := range strings.Lines(strings.Replace(strings.ReplaceAll(string(test.Text), "\r\n", "\n"), recordTitle, "", 1)) {
		if entry, ok := strings.CutPrefix(line, recordPrefix); ok && len(strings.Fields(entry)) == 2 {
			entries = append(entries, strings.Fields(entry))
		} else {
			body = append(body, line...)
		}
	}
	for _, entry := range entries {
		if entry[0] == handlerEntry {
			w.handler = entry[1]
			continue
		}
		// A record may come with a clone, so it must not name a file elsewhere.
		path := filepath.Join(p.tests, entry[0])
		if !filepath.IsLocal(entry[0]) || disk.Real(path) != filepath.Join(disk.Real(p.tests), entry[0]) {
			continue
		}
		raw, err := disk.ReadFile(path)
		if textfile.Absent(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		text := textfile.Decode(path, raw).Text
		if path == test.Path {
			text = body
		}
		if w.Files = append(w.Files, File{path, raw}); digest(text) != entry[1] {
			w.Edited = append(w.Edited, path)
		}
	}
	return w, nil
}
