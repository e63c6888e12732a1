package discover

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/rewrite"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
)

// eventsOf returns the event map of a settings file or a fragment, or nil.
func eventsOf(f *textfile.File) (*jsondoc.Node, error) {
	doc, err := jsondoc.Parse(f)
	if err != nil {
		return nil, err
	}
	if hooks := doc.Root.Get("hooks"); hooks.Is(jsondoc.Object) {
		return hooks, nil
	}
	if slices.ContainsFunc(doc.Root.Members(), func(n *jsondoc.Node) bool { return schema.LookupEvent(n.Key) != nil }) {
		return doc.Root, nil
	}
	return nil, nil
}

// A fragment is a JSON file with hooks that belongs to no plugin, such as a
// repository's own settings. It becomes a plugin of those hooks and their scripts.
type fragment struct {
	scanner
	file string
	root string // the folder of the tree that becomes the plugin's root

	selection *tree.Selection
	taken     map[string]bool
	unread    []string // taken, and not yet searched for what they load
	rewritten map[string][]byte
	warnings  []string
	suspect   []string // lines that may rely on where their script lay
	err       error
}

// readFragment returns the plugin's files, and what the user should check in them.
func (s scanner) readFragment(file string) (files tree.Files, warnings []string, err error) {
	text, err := s.ReadText(file)
	if err != nil {
		return nil, nil, err
	}
	events, err := eventsOf(text)
	if err != nil {
		return nil, nil, message.Refusef("%w", err)
	}
	f := &fragment{
		scanner: s, file: file, root: s.rootOf(file),
		selection: s.Select(neverStored), taken: map[string]bool{}, rewritten: map[string][]byte{},
	}
	// The hooks keep their lines, so that lint's line numbers match the source's file.
	wrapped := strings.Repeat("\n", events.Pos().Line()-1) + `{"hooks":` + events.Raw() + "}\n"
	hooks, err := f.rewriteHandlers(textfile.Decode(file, []byte(wrapped)))
	for err == nil && len(f.unread) > 0 {
		script := f.unread[0]
		f.unread = f.unread[1:]
		f.scanScript(script)
	}
	if err == nil {
		err = f.err
	}
	if err == nil {
		err = s.addLicence(f.selection, path.Dir(file))
	}
	if err == nil {
		files, err = f.selection.Read()
	}
	if err != nil {
		return nil, nil, err
	}
	for name, content := range f.rewritten {
		if files[name].Mode != tree.Link {
			files[name] = tree.File{Content: content, Mode: files[name].Mode}
		}
	}
	delete(files, plugin.ManifestFile)
	files[plugin.HooksFile] = tree.File{Content: hooks, Mode: tree.Plain}
	return files, slices.Concat(message.FirstFew(f.selection.LeftOut), f.warnings, message.FirstFew(f.suspect)), nil
}

// rootOf returns the project that a settings file belongs to, or else the whole tree.
func (s scanner) rootOf(file string) string {
	if dir := path.Dir(file); path.Base(dir) == schema.ClaudeDir {
		return path.Dir(dir)
	}
	return "."
}

func (f *fragment) rewriteHandlers(text *textfile.File) ([]byte, error) {
	var edits []textfile.Edit
	replace := func(n *jsondoc.Node, value string) {
		if n.Is(jsondoc.String) && n.Text != value {
			edits = append(edits, n.Replace(value))
		}
	}
	for _, h := range schema.HooksFormat.Parse(text).Handlers {
		if h.Type != schema.Command {
			continue
		}
		f.takePluginPaths(h)
		moved := rewrite.ToBundlePaths(h, f.locate)
		replace(h.Node.Get("command"), moved.Command)
		if items := h.Node.Get("args").Items(); len(items) == len(moved.Args) {
			for i, arg := range moved.Args {
				replace(items[i], arg)
			}
		}
		for _, script := range moved.Unmoved {
			if sub := f.SubmoduleOf(path.Join(f.root, script)); sub != "" {
				f.warn("%s is in the git submodule %s, which is not fetched, so the %s hook works only where that file exists", script, sub, h.Event)
			} else if !strings.Contains(script, "node_modules/") && !shell.IsAbs(script) && !inStore(script) {
				f.warn("%s is not in the source, so the %s hook works only where that file exists", script, h.Event)
			}
		}
	}
	return text.Apply(edits...)
}

// takePluginPaths serves a fragment that was written for a plugin, such as an
// alternative to its hooks.json. The plugin is the folder that has the scripts.
func (f *fragment) takePluginPaths(h *schema.Handler) {
	const pluginMark = "/@plugin"
	for _, call := range (command.Site{PluginRoot: pluginMark}).Calls(h) {
		script, _ := call.ScriptPath()
		rel, ok := strings.CutPrefix(script, pluginMark+"/")
		if dir := f.above(rel); ok && dir != "" && !f.taken[dir] {
			f.taken[dir] = true
			f.fail(f.selection.Add(dir, "."))
		}
	}
}

// above returns the nearest folder around the fragment that holds rel, or "".
func (f *fragment) above(rel string) string {
	for dir := f.file; dir != "."; {
		dir = path.Dir(dir)
		if name := path.Join(dir, rel); f.IsFile(name) || f.IsDir(name) {
			return dir
		}
	}
	return ""
}

// locate is the fragment's rewrite.Locator.
func (f *fragment) locate(name string) (string, bool) {
	file := f.find(name)
	if file == "" || inStore(file) || !tree.Within(file, f.root) || slices.ContainsFunc(strings.Split(file, "/"), rewrite.IsDependencyFolder) {
		return "", false
	}
	f.take(file)
	return f.inBundle(file), true
}

// find returns the file of the source that a command means. A fragment names
// the place to which its author copies the script, which is seldom where it is.
func (f *fragment) find(name string) string {
	rel := strings.TrimPrefix(name, "~/")
	if shell.IsAbs(rel) || strings.HasPrefix(rel, "..") {
		return ""
	}
	inClaude, copied := strings.CutPrefix(rel, schema.ClaudeDir+"/")
	if dir := f.above(rel); dir != "" && (copied || rel == name) {
		return path.Join(dir, rel)
	}
	if !copied {
		return ""
	}
	for _, guess := range []string{inClaude, path.Base(rel)} {
		if dir := f.above(guess); dir != "" {
			return path.Join(dir, guess)
		}
	}
	namesakes := slices.DeleteFunc(f.List(f.root), func(other string) bool { return path.Base(other) != path.Base(rel) || inStore(other) })
	if len(namesakes) != 1 {
		return ""
	}
	return path.Join(f.root, namesakes[0])
}

func (f *fragment) inBundle(file string) string { return tree.Relative(f.root, file) }

// take adds a file or a folder. A script in a folder of hooks brings all of that
// folder; in a catalogue of fragments, which are alternatives, it comes alone.
func (f *fragment) take(name string) {
	if f.taken[name] || f.err != nil {
		return
	}
	f.taken[name] = true
	if f.IsDir(name) {
		for _, inside := range f.List(name) {
			if !slices.ContainsFunc(strings.Split(inside, "/"), rewrite.IsDependencyFolder) && !rewrite.IsCredentialFile(path.Base(inside)) {
				f.take(path.Join(name, inside))
			}
		}
		return
	}
	if f.SubmoduleOf(name) != "" {
		f.warn("%s is left out: it is a git submodule, and submodules are not fetched", name)
		return
	}
	if !f.IsFile(name) {
		f.warn("%s is left out: it is a symbolic link that is broken or points outside the source", name)
		return
	}
	f.fail(f.selection.Add(name, f.inBundle(name)))
	f.unread = append(f.unread, name)
	if before, _, ok := strings.Cut("/"+name, "/"+rewrite.HooksFolder+"/"); ok {
		f.take(path.Join(".", before, rewrite.HooksFolder))
	}
}

// scanScript adds the files that a script names, and points a shell script
// at the bundle's copies of those that it finds through the project.
func (f *fragment) scanScript(script string) {
	text, err := f.ReadText(script)
	if err != nil {
		return // too large to be a script
	}
	language := command.LanguageOf(script, text.Text)
	if language == "" {
		return
	}
	if language.IsShell() {
		moved, _ := rewrite.ScriptToBundlePaths(string(text.Text), func(name string) (string, bool) {
			if !rewrite.InHooksFolder(name) {
				return "", false // a script of the project that a hook starts is the project's
			}
			return f.locate(name)
		})
		if moved != string(text.Text) {
			f.rewritten[f.inBundle(script)] = text.Encoding.Encode([]byte(moved))
			text = textfile.Decode(script, []byte(moved))
		}
	}
	f.takeReferenced(script, string(text.Text))
	number := 0
	for line := range strings.Lines(string(text.Text)) {
		number++
		if why := rewrite.DependsOnLocation(line); why != "" && !usesPluginRoot(line) {
			f.suspect = append(f.suspect, fmt.Sprintf("check %s:%d: %s", script, number, why))
			break
		}
	}
}

func (f *fragment) takeReferenced(script, text string) {
	dir, refs := path.Dir(script), rewrite.ReferencesIn(script, text)
	for _, rel := range refs.Upward {
		if file := path.Join(dir, rel); f.IsFile(file) && tree.Within(file, f.root) {
			f.take(file)
		}
	}
	for _, inside := range f.List(dir) {
		name, _, isFolder := strings.Cut(inside, "/")
		if refs.Loads(name, isFolder, dir == f.root) && !rewrite.IsDependencyFolder(name) && !rewrite.IsCredentialFile(name) {
			f.take(path.Join(dir, name))
		}
	}
}

func (f *fragment) warn(format string, args ...any) {
	f.warnings = message.AppendOnce(f.warnings, format, args...)
}

func (f *fragment) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}
