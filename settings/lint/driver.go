package lint

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/gitstate"
	"github.com/hookpkg/hookpkg/settings/lint/internal/rules/command"
)

// A driver loads what a request names into passes.
type driver struct {
	ctx   context.Context
	req   Request
	files vfs.FS // req.Load.FS
	git   *gitstate.Cache

	passes     []*check.Pass
	plugins    map[string]bool        // the roots of those that have a pass
	loaded     map[string]bool        // the files that some pass has
	exceptions map[string][]exception // by project
	unlisted   []string               // the folders that a search could not read
}

func newDriver(ctx context.Context, req Request) *driver {
	req.Load.FS, req.Load.Read = req.Load.FS.WithReader(req.Load.Read), nil
	return &driver{
		ctx: ctx, req: req, files: req.Load.FS, git: gitstate.New(ctx, req.Load.FS),
		plugins: map[string]bool{}, loaded: map[string]bool{}, exceptions: map[string][]exception{},
	}
}

func (d *driver) newPass(dir string) *check.Pass {
	p := &check.Pass{
		Ctx: d.ctx, Git: d.git, Dir: dir, SearchPath: d.req.SearchPath,
		FS:     d.files,
		Loaded: d.loaded, IsInstalled: d.isInstalled,
	}
	d.passes = append(d.passes, p)
	return p
}

// addStart adds what Claude Code would load in the start folder, and the plugin
// or marketplace that the folder is.
func (d *driver) addStart() error {
	d.git.Prefetch(filepath.Join(d.req.Paths.Start, schema.ClaudeDir)) // where most scripts lie
	p, err := d.addConfig(d.req.Paths, d.req.Load)
	if err != nil {
		return err
	}
	p.AtStart = true
	d.addPluginFolder(p.Project)
	return nil
}

// addProject adds a project as every teammate has it: without the user's own
// files, those of the folders above it, and the ones that are hidden.
func (d *driver) addProject(dir string, hidden ...string) (*check.Pass, error) {
	options := d.req.Load
	options.FS = d.files.Hide(func(path string) bool {
		return slices.Contains(hidden, path) || !fspath.Within(dir, path) && isInOuterProject(dir, path)
	})
	paths := settings.Paths{Start: dir}
	// The user's own folder, when named as a target, is not a project's.
	if own := d.req.Paths; filepath.Join(dir, schema.ClaudeDir) == own.Config {
		paths.Home, paths.Config = own.Home, own.Config
	}
	p, err := d.addConfig(paths, options)
	if err == nil && paths.Config != "" {
		p.Project = ""
	}
	return p, err
}

// isInOuterProject reports whether path lies in the .claude of another project around
// dir: a parent, or the main checkout of a worktree.
func isInOuterProject(dir, path string) bool {
	mark := markAbove(filepath.VolumeName(path)+string(filepath.Separator), path)
	return filepath.Base(mark) == schema.ClaudeDir && (fspath.Within(filepath.Dir(mark), dir) || filepath.Base(path) == schema.LocalSettingsFile)
}

func (d *driver) addConfig(paths settings.Paths, options settings.Options) (*check.Pass, error) {
	config, err := settings.Load(paths, options)
	if err != nil {
		return nil, err
	}
	p := d.newPass(paths.Start)
	p.Config, p.Paths, p.Project, p.Home = config, paths, paths.Start, paths.Home
	p.Env = map[string]string{}
	// A dropped file's variables count: its handlers are checked as if it loaded.
	for _, layer := range config.Layers {
		p.AddFile(layer.File, layer.Source, layer.Source == settings.Project)
		for _, variable := range layer.Root.Get("env").Members() {
			p.Env[variable.Key] = variable.Text
		}
	}
	for _, enabled := range config.Plugins {
		if enabled.Plugin != nil {
			d.plugins[d.files.Real(enabled.Root)] = true
			p.AddPluginFiles(enabled.Plugin)
		}
	}
	checked := map[*settings.Part]bool{nil: true}
	for _, part := range config.Parts {
		checked[part] = p.AddPartFile(part)
	}
	for _, h := range config.Hooks {
		if h.Status != settings.Parked && checked[h.Part] {
			p.AddHook(h)
		}
	}
	return p, nil
}

// addPluginFolder adds the marketplace and the plugin in dir, if there are any.
func (d *driver) addPluginFolder(dir string) {
	d.addMarketplace(filepath.Join(dir, plugin.MarketplaceFile), true)
	if !d.plugins[d.files.Real(dir)] && d.isPlugin(dir) {
		d.addPlugin(dir, nil)
	}
}

// isPlugin reports whether a folder is meant as a plugin. One needs no manifest,
// but a project's hooks/hooks.json is more likely a misplaced settings file.
func (d *driver) isPlugin(dir string) bool {
	if d.files.Occupied(dir, plugin.ManifestFile) || d.files.Occupied(dir, schema.PolicyFile) {
		return true
	}
	f := schema.HooksFormat.ReadFS(d.files, filepath.Join(dir, plugin.HooksFile))
	return f != nil && (namesPluginRoot(f.Text) || !d.files.Occupied(dir, schema.ClaudeDir) && f.Root.Get("hooks") != nil && check.HoldsClaudeHooks(f))
}

// addMarketplace adds a marketplace's file, and if deep, the plugins that lie beside it.
func (d *driver) addMarketplace(path string, deep bool) {
	market := plugin.Loader{FS: d.files}.LoadMarketplace(path)
	if market == nil {
		return
	}
	p := d.newPass(market.Root)
	p.AddFile(market.File, settings.Plugin, true)
	placed := filepath.Join(market.Root, plugin.MarketplaceFile) == path
	if placed {
		p.Marketplace = market
	}
	for _, entry := range market.Entries {
		if root := filepath.Join(market.Root, entry.Dir); deep && placed && entry.Dir != "" && d.files.IsDir(root) {
			d.addPlugin(root, entry)
			continue
		}
		for _, h := range entry.Handlers {
			p.AddHook(&settings.Hook{Handler: h, Source: settings.Plugin})
		}
	}
}

func (d *driver) addPlugin(root string, entry *plugin.Entry) *check.Pass {
	d.plugins[d.files.Real(root)] = true
	loaded := plugin.Loader{FS: d.files}.Load(root, entry)
	enabled := &settings.Enabled{Plugin: loaded}
	p := d.newPass(root)
	p.AddPluginFiles(loaded)
	if policy := loaded.Policy(); policy != nil {
		p.AddFile(policy.File, settings.Project, true) // the layer that it is usually installed into
	}
	for _, h := range loaded.Handlers {
		p.AddHook(&settings.Hook{Handler: h, Source: settings.Plugin, Plugin: enabled})
	}
	for _, found := range loaded.Parts(nil) {
		p.AddPart(&settings.Part{Part: found, Scope: settings.Plugin, Plugin: enabled})
	}
	return p
}

// askAboutScripts saves each of several passes, as in a marketplace, a git process of its own.
func (d *driver) askAboutScripts() {
	if len(d.passes) < 2 {
		return
	}
	var scripts []string
	for _, p := range d.passes {
		scripts = append(scripts, command.SharedScripts(p)...)
	}
	d.git.States(scripts)
}

// honoursExceptions is false for someone else's plugin, which must not hide its own findings.
func (d *driver) honoursExceptions() bool { return len(d.req.Targets) > 0 || d.req.Paths.Start != "" }

// exceptionsFor returns the exceptions that apply to a pass: the request's, and
// those of its folder and of each above it in the same repository or target.
func (d *driver) exceptionsFor(p *check.Pass) []exception {
	var exceptions []exception
	if len(d.req.Ignore) > 0 {
		exceptions = append(exceptions, exception{rules: d.req.Ignore})
	}
	tops := slices.Concat(d.req.Targets, []string{d.req.Paths.Start})
	if !d.honoursExceptions() {
		return nil
	}
	if root := d.git.Root(p.Dir); root != "" && root != d.req.Paths.Home {
		tops = []string{root}
	}
	inReach := func(dir string) bool {
		return dir != d.req.Paths.Home && slices.ContainsFunc(tops, func(top string) bool { return fspath.Within(top, dir) })
	}
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		if _, read := d.exceptions[dir]; !read {
			d.exceptions[dir] = readExceptions(p, dir)
		}
		exceptions = append(exceptions, d.exceptions[dir]...)
		if parent := filepath.Dir(dir); parent == dir || !inReach(parent) {
			return exceptions
		}
	}
}
