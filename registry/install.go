package registry

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// Install asks for a bundle in a scope. Over an earlier version it is an update,
// which keeps the options that were set and the handlers that were disabled.
type Install struct {
	Bundle    *Bundle
	Scope     settings.Source // by default the project's
	As        string          // the name to install it under; by default its own
	Options   map[string]string
	HooksOnly bool // do not link its skills, commands and servers
	Force     bool // ignore lint errors, discard edits, and replace another bundle of the same name

	automatic bool              // only other bundles need it
	link      bool              // Claude Code looks for it as a plugin, even if it has only hooks
	required  map[string]string // the options that they ask for
}

func (i Install) scope() settings.Source { return cmp.Or(i.Scope, settings.Project) }

func (i Install) plan(p *planner) error {
	b, name := i.Bundle, cmp.Or(i.As, i.Bundle.Name)
	if err := plugin.CheckName(name); err != nil && i.As == "" {
		return message.Refusef("%w; choose another name with --as NAME", err)
	}
	p.incoming = b.files
	h, err := p.readBundle(i.scope(), name)
	if err != nil {
		return err
	}
	if h.scope.planned(name) {
		if other := h.scope.locks[name]; other != nil && !b.isVersionOf(&Installed{Target: h.Target, Lock: other}) {
			return message.Usagef("two of the sources have a bundle called %s; install one of them separately, with --as NAME", name)
		}
		return nil
	}
	if len(b.policyErrors) > 0 {
		return message.Refusef("cannot install %s, because its %s is not valid:%s", name, schema.PolicyFile, message.Lines(message.FirstFew(b.policyErrors)))
	}
	h.scope.force = h.scope.force || i.Force
	h.scope.check(name)
	to, pluginFiles, err := b.lock(h.Target, name)
	if err != nil {
		return err
	}
	earlier, err := i.admit(h, pluginFiles)
	if err != nil {
		return err
	}
	if h.Lock != nil {
		to.Disabled, to.RequiredBy, to.RequiredOptions = h.Lock.Disabled && len(to.Settings) > 0, h.Lock.RequiredBy, h.Lock.RequiredOptions
	}
	if to.Automatic = i.automatic; i.required != nil {
		to.RequiredOptions = i.required
	}
	secrets, err := p.setOptions(to, b.Options, earlier, i.Options)
	if err = cmp.Or(err, p.nameRequirements(h, to)); err != nil {
		return err
	}
	i.chooseLink(p, h.scope, to)

	action := Installs
	if h.Lock != nil {
		action = Updates
	}
	c, err := p.configure(h, action, to, pluginFiles, secrets, b.Options)
	if c == nil || err != nil {
		return err
	}
	c.Log, c.Extras, c.Missing, c.Findings = b.log, b.extras, b.missing, b.findings
	for _, warning := range b.warnings {
		p.warn("%s: %s", name, warning)
	}
	i.checkObstacles(p, to)
	return nil
}

// lock returns the lock and the files of the bundle under a name, as far as they
// follow from its source.
func (b *Bundle) lock(target settings.Target, name string) (*plugin.Lock, tree.Files, error) {
	src := b.source.From(target.Project)
	lock := &plugin.Lock{
		LockVersion: plugin.LockVersion, Name: name, Version: b.Version, Description: b.Description,
		Pin:    plugin.Pin{Source: src.Location(), Ref: src.Ref, Commit: b.commit},
		Bundle: b.Name, Remote: b.remote, Handlers: []plugin.LockedHandler{},
	}
	for _, h := range b.handlers {
		lock.Handlers = append(lock.Handlers, lockedHandler(h, target.Store, name))
	}
	lock.Settings = b.settings
	for _, r := range b.requires {
		lock.Requires = append(lock.Requires, r.locked(target.Project))
	}
	declareOptions(lock, b.Options)
	files := maps.Clone(b.files)
	manifest, err := renamed(files[b.manifest], name)
	files[b.manifest] = manifest
	recordFiles(lock, files)
	return lock, files, err
}

// admit checks that the install overwrites nothing of the user's, and returns
// the options of its earlier version.
func (i Install) admit(h *bundleState, pluginFiles tree.Files) (earlier map[string]string, err error) {
	for _, other := range h.scope.readable() {
		if other.Name != h.Name && strings.EqualFold(other.Name, h.Name) {
			return nil, message.Refusef("%s is installed, and on macOS and Windows %s would be the same folder; use --as NAME", other.Name, h.Name)
		}
	}
	if h.Lock != nil && i.Bundle.isVersionOf(h.Installed) {
		earlier = h.Lock.Options
	} else if h.Lock != nil && !i.Force {
		return nil, message.Refusef("%s is already installed, from %s; pass --as NAME to install this one under another name, or --force to replace it",
			h.Name, h.Lock.Source)
	}
	if i.Force {
		return earlier, nil
	}
	return earlier, h.checkUnedited(func(name string) bool {
		_, overwritten := pluginFiles[strings.TrimPrefix(name, pluginPrefix)]
		return !overwritten
	})
}

// isVersionOf reports whether the bundle is a version of the installed one.
func (b *Bundle) isVersionOf(installed *Installed) bool {
	was, err := source.Recorded(installed.Lock.Source, "", installed.Target.Project)
	return err == nil && placeOf(was) == placeOf(b.source) && installed.Lock.Bundle == b.Name
}

// placeOf returns a text that is equal for two addresses of one repository or folder.
func placeOf(s source.Source) string {
	address := strings.TrimPrefix(s.Builtin+s.Folder+s.URL, "file://")
	return strings.TrimSuffix(strings.TrimRight(address, "/"), ".git")
}

func (i Install) chooseLink(p *planner, s *scopePlan, lock *plugin.Lock) {
	lock.HooksOnly, lock.Linked = i.HooksOnly, !i.HooksOnly && (i.Bundle.hasParts() || i.link)
	if lock.Linked && s.linkState(lock.Name) == linkTaken {
		lock.Linked = false
		p.warn("%s: %s exists, so only the hooks are installed; pass --as NAME to install the other parts too", lock.Name, s.linkPath(lock.Name))
	}
}

func (i Install) checkObstacles(p *planner, lock *plugin.Lock) {
	list := slices.Clip(i.Bundle.obstacles)
	if n := i.Bundle.frontmatterErrors; n > 0 && lock.Linked {
		list = append(list, "lint finds "+message.Count(n, "error")+" in the hooks of its skills and commands (--hooks-only leaves those out)")
	}
	obstacles := strings.Join(list, "; ")
	switch {
	case p.plan.Refusal != nil:
	case obstacles != "" && !i.Force:
		p.plan.Refusal = message.Refusef("cannot install %s: %s; pass --force to install the usable hooks anyway", lock.Name, obstacles)
	case len(lock.Handlers)+len(lock.Settings)+len(lock.Requires) == 0 && !lock.Linked:
		p.plan.Refusal = message.Refusef("cannot install %s: it has no hook that can be installed this way, and nothing else", lock.Name)
	case obstacles != "":
		p.warn("%s: %s", lock.Name, obstacles)
	}
}

// configure is a transition to a lock, together with its sensitive values.
func (p *planner) configure(h *bundleState, action Action, to *plugin.Lock, pluginFiles tree.Files,
	secrets map[string]string, options []Option,
) (*Change, error) {
	if len(to.Secrets) == 0 {
		// The new lock forgets the earlier version's, so no removal would find them.
		if err := p.removeSecrets(h.scope, h.Lock); err != nil {
			return nil, err
		}
	}
	changed, unset, err := p.saveSecrets(h.scope, to, secrets)
	if err != nil {
		return nil, err
	}
	for _, o := range options {
		if !slices.Contains(unset, o.Key) {
			continue
		}
		// A teammate's lock arrives without the value, and must not stop an update.
		if err := o.Check(""); err != nil && h.Lock == nil {
			return nil, errOption(to.Name, o, err)
		}
		p.warn("%s: the option %s has no value on this machine; set it with 'hookpkg update %[1]s --set %[2]s=VALUE'", to.Name, o.Key)
	}
	c, err := p.transition(h, action, to, pluginFiles)
	if err != nil {
		return nil, err
	}
	if c == nil && len(changed) > 0 {
		c = &Change{Action: action, Name: h.Name, Target: h.Target, From: h.Lock, To: to}
		p.plan.Changes = append(p.plan.Changes, c)
	}
	if c != nil {
		c.Secrets = changed
	}
	if n := len(h.scope.steps); n > 0 && h.scope.steps[n-1].name == h.Name {
		h.scope.steps[n-1].options = options
	}
	return c, nil
}
