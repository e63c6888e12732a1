package audit

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// missingScript is the digest of a script that does not exist.
const missingScript = "missing"

// handlerOf makes a handler of a command that is none, so that it can be followed as one.
func handlerOf(line, args *schema.Node) *schema.Handler {
	fields := map[string]any{"type": schema.Command, "command": line.Str()}
	if args.Is(jsondoc.Array) {
		fields["args"] = args.Strings()
	}
	node, _ := jsondoc.ParseStrict(textfile.Decode("", jsondoc.Format(fields))) // it was just written as JSON
	return schema.NewHandler("", node, node)
}

func (c *collector) followCommand(item *Item, line *schema.Node) {
	if item.Kind == Helper && line.Is(jsondoc.String) {
		c.followScripts(item, handlerOf(line, nil), c.site)
	}
}

// followScripts notes the files below the root that a handler runs or names.
func (c *collector) followScripts(item *Item, h *schema.Handler, site command.Site) {
	if line, levels := command.CutSynced(h.Command); levels > 0 {
		h = handlerOf(&schema.Node{Kind: jsondoc.String, Text: line}, nil)
		site.Project = filepath.Join(site.Project, strings.Repeat("../", levels))
	}
	for _, step := range c.resolver.Resolve(h, site).Steps {
		if step.File != nil {
			c.addScript(item, step.File.Path)
		}
		// An argument may be a script behind an unknown runner, or the hook's own configuration.
		for _, arg := range step.Args {
			path := filepath.FromSlash(arg.Value)
			if step.Script != nil && step.File != nil && !filepath.IsAbs(path) {
				path = filepath.Join(filepath.Dir(step.File.Path), path)
			}
			if step.In == nil && filepath.IsAbs(path) && c.files.IsFile(path) {
				c.addScript(item, path)
			}
		}
	}
	if h.Shell == "powershell" {
		for _, word := range pathWords(h.Command) {
			if path := filepath.Join(site.Project, strings.TrimPrefix(word, command.ProjectDir)); c.files.IsFile(path) {
				c.addScript(item, path)
			}
		}
	}
}

func (c *collector) addScript(item *Item, path string) {
	if !fspath.Within(c.root, path) || c.files.IsDir(path) {
		return
	}
	if c.digests[path] == nil {
		c.digests[path] = map[string]string{}
		c.digestWithModules(c.digests[path], path)
	}
	if item.digests == nil {
		item.digests = map[string]string{}
	}
	maps.Copy(item.digests, c.digests[path])
	if !slices.Contains(item.Scripts, path) {
		item.Scripts = append(item.Scripts, path)
	}
}

var moduleEndings = []string{"", ".py", ".js", ".mjs", ".cjs", ".ts", ".sh", "/__init__.py", "/index.js", "/index.ts"}

// digestWithModules records a script, and the files that it names from its own
// folder. That finds what it imports or sources without knowing its language.
func (c *collector) digestWithModules(digests map[string]string, path string) {
	const mostFiles = 500
	name := c.relative(path)
	if _, done := digests[name]; done || len(digests) >= mostFiles {
		return
	}
	digests[name] = c.digest(path)
	text, err := c.files.ReadText(path)
	if err != nil || command.LanguageOf(path, text.Text) == "" {
		return
	}
	c.scanFile(path)
	dir := filepath.Dir(path)
	neighbours := c.namesIn(dir)
	for _, word := range pathWords(string(text.Text)) {
		for _, rel := range tails(word) {
			if first, _, _ := strings.Cut(rel, "/"); !neighbours[first] {
				continue
			}
			for _, ending := range moduleEndings {
				if module := filepath.Join(dir, rel+ending); fspath.Within(c.root, module) && c.files.IsFile(module) {
					c.digestWithModules(digests, module)
				}
			}
		}
	}
}

// namesIn returns the names by which a script may refer to what is in its folder.
func (c *collector) namesIn(dir string) map[string]bool {
	if c.names[dir] == nil {
		c.names[dir] = map[string]bool{"..": true}
		entries, _ := c.files.ReadDir(dir) // without a listing, only the script itself counts
		for _, entry := range entries {
			c.names[dir][entry.Name()], c.names[dir][strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))] = true, true
		}
	}
	return c.names[dir]
}

// pathWords returns the distinct words of a text that could be paths or names of modules.
func pathWords(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	})
	slices.Sort(words)
	return slices.Compact(words)
}

// tails returns a word as a Python module, and without each of its leading folders, which may be variables.
func tails(word string) []string {
	paths := []string{strings.ReplaceAll(strings.TrimLeft(word, "."), ".", "/")}
	for more := true; more && len(paths) < 8; _, word, more = strings.Cut(word, "/") {
		paths = append(paths, word)
	}
	return paths
}

func (c *collector) digest(path string) string {
	info, err := c.files.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return missingScript
	}
	f, err := c.files.Open(path)
	if err != nil {
		return missingScript
	}
	defer func() { _ = f.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, f); err != nil {
		return missingScript
	}
	executable := info.Mode()&0o100 != 0 && runtime.GOOS != "windows" // which has no such bit to compare with a commit's
	return fmt.Sprintf("%x %t", sum.Sum(nil), executable)
}
