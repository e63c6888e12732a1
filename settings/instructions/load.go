package instructions

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// Options is what Load needs to know besides the settings.
type Options struct {
	// Folders lists where, below the start folder, to look for files that load later.
	Folders []string
	// Touched, if set, is a file that Claude reads. Of the files that load
	// later, only those that it brings in are returned.
	Touched string

	AddDirs []string            // as Claude Code's --add-dir
	Getenv  func(string) string // Claude Code's environment; nil for an empty one
}

type loader struct {
	Options
	config   *settings.Config
	paths    settings.Paths
	fs       schema.FS
	excludes []string

	root, mainRoot string // of the checkout around the start folder, and of the main one; or ""

	files []*File
	seen  map[string]bool // the real paths of the files that load
}

// Load returns the instruction files in Claude Code's order, each import after its importer.
// Without a home folder in the paths, it reads nothing above the start folder.
func Load(config *settings.Config, opts Options) []*File {
	start := config.Paths.Start
	l := &loader{
		Options: opts, config: config, paths: config.Paths, fs: config.Options.FS,
		root: git.Root(start), mainRoot: git.MainRoot(start), seen: map[string]bool{},
	}
	for _, origin := range config.Origins("claudeMdExcludes") {
		l.excludes = append(l.excludes, origin.Node.Strings()...)
	}

	l.managed()
	l.user()
	folders := l.ancestors()
	claude := false
	for _, dir := range folders {
		claude = l.folder(dir, "") || claude
	}
	l.addedFolders()
	l.autoMemory()
	for _, dir := range folders {
		l.agents(dir, "", claude)
	}
	for _, dir := range slices.Concat(opts.Folders, foldersAbove(start, opts.Touched)) {
		own := l.folder(dir, dir)
		l.agents(dir, dir, claude || own)
	}
	return slices.DeleteFunc(l.files, func(f *File) bool {
		loadsElsewhere := f.Loads == Never && l.seen[l.fs.Real(f.Path)]
		return loadsElsewhere || opts.Touched != "" && f.Patterns != nil && !f.waitsFor(opts.Touched)
	})
}

func (l *loader) managed() {
	if l.paths.Managed == "" {
		return
	}
	from := origin{scope: Managed}
	l.open(filepath.Join(l.paths.Managed, claudeFile), from)
	if text := strings.TrimSpace(l.setting("claudeMd").Str()); text != "" {
		l.files = append(l.files, &File{Path: managedSetting, Scope: Managed, Loads: AtStart, Sent: text})
	}
	l.rules(l.paths.Managed, filepath.Join(schema.ClaudeDir, schema.RulesDir), from, l.paths.Start)
}

func (l *loader) user() {
	if l.paths.Config == "" {
		return
	}
	from := l.origin(User, "")
	l.open(filepath.Join(l.paths.Config, claudeFile), from)
	l.rules(l.paths.Config, schema.RulesDir, from, l.paths.Start)
	l.lookalikes(l.paths.Config, User, claudeFile)
}

// ancestors returns the folders from the top down to the start folder.
func (l *loader) ancestors() []string {
	folders := []string{l.paths.Start}
	for dir := l.paths.Start; l.paths.Home != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Dir(dir))
	}
	slices.Reverse(folders)
	return folders
}

// folder adds one folder's files, which load at start or else with the subfolder
// later. It reports whether it has a CLAUDE.md of any kind, which turns AGENTS.md off.
func (l *loader) folder(dir, later string) (claude bool) {
	from, dot := l.projectOrigin(dir, later), filepath.Join(dir, schema.ClaudeDir)
	claude = l.open(filepath.Join(dir, claudeFile), from)
	if l.open(filepath.Join(dot, claudeFile), from) && dot != l.paths.Config {
		claude = true
	}
	l.rules(dir, filepath.Join(schema.ClaudeDir, schema.RulesDir), from, dir)
	claude = l.open(filepath.Join(dir, localFile), l.origin(Local, later)) || claude

	if fspath.Within(cmp.Or(l.root, l.paths.Start), dir) && dot != l.paths.Config {
		l.lookalikes(dir, Project, claudeFile, localFile, agentsFile)
		l.lookalikes(dot, Project, claudeFile, agentsFile)
	}
	return claude
}

func (l *loader) agents(dir, later string, claude bool) {
	from := l.projectOrigin(dir, later)
	if claude && from.off == "" {
		from.off = "AGENTS.md is read only if there is no CLAUDE.md or CLAUDE.local.md; import it with @AGENTS.md"
	}
	l.open(filepath.Join(dir, agentsFile), from)
	l.open(filepath.Join(dir, schema.ClaudeDir, agentsFile), from)
}

func (l *loader) addedFolders() {
	const variable = "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"
	for _, dir := range l.AddDirs {
		shared, local := origin{scope: Project}, l.origin(Local, "")
		if !l.switchedOn(variable) {
			shared.off = "an --add-dir folder's files load only with " + variable + "=1"
			local.off = shared.off
		}
		l.open(filepath.Join(dir, claudeFile), shared)
		l.open(filepath.Join(dir, schema.ClaudeDir, claudeFile), shared)
		l.rules(dir, filepath.Join(schema.ClaudeDir, schema.RulesDir), shared, dir)
		l.open(filepath.Join(dir, localFile), local)
	}
}

// origin returns the origin of a scope that --setting-sources can leave out.
func (l *loader) origin(scope Scope, later string) origin {
	from := origin{scope: scope, folder: later}
	if !l.config.Options.Reads(settings.Source(scope)) {
		from.off = "--setting-sources leaves out " + string(scope)
	}
	return from
}

func (l *loader) projectOrigin(dir, later string) origin {
	from := l.origin(Project, later)
	if l.root != l.mainRoot && fspath.Within(l.mainRoot, l.root) && fspath.Within(l.mainRoot, dir) && !fspath.Within(l.root, dir) {
		from.off = "it belongs to the main checkout, and the start folder is in a worktree" // order-worktree
	}
	return from
}

// rules adds the rules in the folder at a path from dir, whose patterns start at base.
func (l *loader) rules(dir, path string, from origin, base string) {
	if !l.exists(filepath.Join(dir, path)) {
		return
	}
	from.base = base
	l.rulesAt(filepath.Join(l.fs.Real(dir), path), from, map[string]bool{})
}

func (l *loader) rulesAt(path string, from origin, entered map[string]bool) {
	f := &File{Path: l.fs.Real(path), Scope: from.scope}
	info, err := l.fs.Stat(f.Path)
	switch {
	case err != nil:
		l.never(f, Unreadable, "the link is broken")
	case f.Path != path && !l.mayLoad(f):
		f.Path = path
		l.never(f, Outside, "it is a link to a place outside the start folder")
	case info.IsDir() && !entered[f.Path]:
		entered[f.Path] = true
		for _, name := range l.namesIn(f.Path) {
			l.rulesAt(filepath.Join(f.Path, name), from, entered)
		}
	case info.IsDir():
	case strings.HasSuffix(path, ".md"):
		l.add(f, from)
	case !strings.HasPrefix(info.Name(), "."):
		l.never(f, Misnamed, "a rule's name must end in .md, in lower case")
	}
}

// setting returns a key's value in the highest layer from which Claude Code takes it, or nil.
func (l *loader) setting(key ...string) *schema.Node {
	return l.config.Winner(key).Node
}

// switchedOn reports whether a variable is true in the env setting, or else in the environment.
func (l *loader) switchedOn(variable string) bool {
	n := l.setting("env", variable)
	value := n.Str()
	if n == nil && l.Getenv != nil {
		value = l.Getenv(variable)
	}
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// exists also counts a file that is there and cannot be read, so that reading it reports why.
func (l *loader) exists(path string) bool {
	_, err := l.fs.Stat(path)
	return !textfile.Absent(err)
}
