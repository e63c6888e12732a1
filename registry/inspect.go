package registry

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/discover"
	"github.com/hookpkg/hookpkg/registry/internal/fetch"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/rewrite"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/audit"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// A Finding is a problem that lint reports in a bundle's own files.
type Finding struct {
	Severity lint.Severity
	Rule     string
	Place    string // file:line:column
	Text     string
}

// An inspection is what the preview says about a bundle, other than its handlers.
type inspection struct {
	findings  []Finding
	inventory []audit.Item
	extras    []Extra
	missing   []string // programs that are not on the PATH
	warnings  []string

	// obstacles stop an install. With --force they are only warnings.
	obstacles         []string
	frontmatterErrors int      // one more obstacle, where the skills are installed
	policyErrors      []string // not even --force passes these
}

// inspect loads and lints a bundle's files in memory, with the same code as every
// other command, and converts them to the form in which they are stored.
func (r *Registry) inspect(ctx context.Context, b *Bundle, market *fetch.Snapshot, offer *discover.Offer) error {
	dir := tree.MountPoint()
	files := b.files.Mount(dir)
	p := plugin.Loader{FS: files}.Load(dir, offer.Entry)
	for _, fault := range p.Faults {
		if fault.Kind == schema.FaultLimit {
			return errors.New(message.OneLine(within(dir, fault.Error())))
		}
	}
	diagnostics, err := lint.PluginFS(ctx, files, dir, offer.Entry)
	if err != nil {
		return err
	}
	// The launcher does apply defaults.
	diagnostics = slices.DeleteFunc(diagnostics, func(d *lint.Diagnostic) bool { return d.Rule.Name == "default-not-applied" })
	parts := p.Parts(nil)
	b.addFindings(b.leaveOutDead(p, diagnostics), p, parts, offer)
	b.readPolicy(p, market, offer)
	b.Options = optionsOf(p.Field("userConfig"))
	if b.takeInventory(p, files); offer.Fragment != "" {
		b.extras = nil // its other files are only what the hooks name
	}
	b.chooseHandlers(p, parts)
	b.missing = r.missingPrograms(b, files, dir)
	b.warnOfDependencies()

	// Claude Code reads neither, so it does not run the hooks a second time through the skills link.
	delete(b.files, realName(files, dir, plugin.HooksFile))
	b.manifest = realName(files, dir, plugin.ManifestFile)
	b.files[b.manifest], err = storedManifest(p, b.Name)
	return err
}

func (b *Bundle) readPolicy(p *plugin.Plugin, market *fetch.Snapshot, offer *discover.Offer) {
	var policy *schema.Policy
	if offer.Fragment == "" {
		policy = p.Policy()
	}
	if policy != nil {
		for _, fault := range policy.Faults {
			b.policyErrors = append(b.policyErrors, strings.TrimSuffix(within(p.Root, fault.Error())+"; "+fault.Hint, "; "))
		}
		b.settings = plugin.SettingsOf(policy.Root)
	}
	from, dir := offer.Folder()
	b.readRequirements(p, policy, market, from, dir)
}

// within makes the paths in a text start at dir.
func within(dir, text string) string {
	return strings.ReplaceAll(text, dir+string(filepath.Separator), "")
}

// realName returns a file's path from dir, past the links to folders on the way.
func realName(files vfs.FS, dir, name string) string {
	parent, err := files.Resolve(filepath.Join(dir, path.Dir(name)))
	if err != nil {
		return name
	}
	return filepath.ToSlash(within(dir, filepath.Join(parent, path.Base(name))))
}

func (b *Bundle) addFindings(diagnostics []*lint.Diagnostic, p *plugin.Plugin, parts []*plugin.Part, offer *discover.Offer) {
	errs := 0
	for _, d := range diagnostics {
		file := filepath.ToSlash(within(p.Root, d.Pos.Path()))
		place := fmt.Sprintf("%s:%d:%d", file, d.Pos.Line(), d.Pos.Column())
		if offer.Fragment != "" && file == plugin.HooksFile {
			place = fmt.Sprintf("%s:%d", offer.Fragment, d.Pos.Line()) // its commands were rewritten
		}
		text := within(p.Root, d.Text())
		if d.Rule.Name == "unquoted-placeholder" && path.Ext(file) == ".json" {
			text += " (installing adds the quotes)"
		}
		b.findings = append(b.findings, Finding{d.Severity, d.Rule.Name, place, text})

		switch i := slices.IndexFunc(parts, func(part *plugin.Part) bool { return part.File.Path == d.Pos.Path() }); {
		case d.Severity != lint.Error || !concernsHooks(d, p):
		case i < 0:
			errs++
		case !parts[i].Agent: // Claude Code runs no hook of a plugin's agent, valid or not
			b.frontmatterErrors++
		}
	}
	if errs > 0 {
		b.obstacles = append(b.obstacles, fmt.Sprintf("lint finds %s in its hooks or rules", message.Count(errs, "error")))
	}
}

// concernsHooks is false for an error in the manifest that affects only its own field.
func concernsHooks(d *lint.Diagnostic, p *plugin.Plugin) bool {
	if p.Manifest == nil || p.Dropped != nil || d.Pos.Path() != p.Manifest.Path {
		return true
	}
	hooks := p.Manifest.Root.Get("hooks")
	return hooks != nil && hooks.KeyStart <= d.Pos.Offset && d.Pos.Offset < hooks.End
}

// chooseHandlers keeps those that a settings file can hold. That includes the
// ones which Claude Code drops only for a neighbour's fault, and those of an
// event that may just be newer than hookpkg.
func (b *Bundle) chooseHandlers(p *plugin.Plugin, parts []*plugin.Part) {
	runnable := slices.ContainsFunc(parts, func(part *plugin.Part) bool { return len(part.File.Handlers) > 0 })
	for _, h := range p.Handlers {
		if slices.Contains(b.dead, h) || h.Dropped != nil && (h.Dropped.Kind == schema.FaultReplaced || !validAlone(h)) {
			continue
		}
		if launch, ok := plugin.ProjectStore("/project").Launch(h.Command); ok {
			b.warnings = message.AppendOnce(b.warnings, "the source has the bundle %s installed, which is left out: install it from its own source", launch.Bundle)
			continue
		}
		if err := rewrite.CheckLaunchable(h); err != nil {
			b.obstacles = message.AppendOnce(b.obstacles, "one of its %s hooks cannot be installed: %v", h.Event, err)
			continue
		}
		b.handlers = append(b.handlers, h)
		runnable = runnable || schema.LookupEvent(h.Event) != nil
	}
	hasOtherUse := len(p.Handlers) == 0 && (b.hasParts() || len(b.settings)+len(b.requires) > 0)
	if !runnable && !hasOtherUse && len(b.obstacles) == 0 {
		b.obstacles = append(b.obstacles, "it has no hook that Claude Code would run, and nothing else that it would use")
	}
}

// validAlone reports whether a handler has no fault of its own.
func validAlone(h *schema.Handler) bool {
	if matcher := h.Group.Get("matcher"); h.Group == h.Node || matcher != nil && !matcher.Is(jsondoc.String) {
		return false
	}
	alone := map[string]any{"hooks": map[string]any{h.Event: []any{groupOf(h.Matcher, h.Node)}}}
	file := schema.SettingsFormat.Parse(textfile.Decode("", jsondoc.Format(alone)))
	return !slices.ContainsFunc(file.Faults, func(f *schema.Fault) bool {
		return f.Kind != schema.FaultUnknownEvent || f.Meant != "" || f.Reach >= schema.LosesHooks
	})
}

// warnOfDependencies names what copying the files does not provide.
func (b *Bundle) warnOfDependencies() {
	for _, extra := range b.extras {
		if extra.configured {
			b.warnings = message.AppendOnce(b.warnings, "its %s %s reads options from Claude Code's pluginConfigs; --set affects only hooks", extra.Kind, extra.Name)
		}
	}
	for name, file := range b.files {
		if path.Base(name) != "package.json" || strings.Count(name, "/") > 2 || strings.Contains(name, "node_modules/") {
			continue
		}
		root, err := jsondoc.ParseStrict(textfile.Decode(name, file.Content))
		if err == nil && len(root.Get("dependencies").Members()) > 0 {
			b.warnings = message.AppendOnce(b.warnings, "it has a package.json with dependencies, which are not installed with it")
		}
	}
}
