package pack

import (
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/source"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// takePolicy writes the layer's rules, variables and bundles into hookpkg.json.
// What an earlier one in the folder has beside those stays. The layer may be nil.
func (c *collector) takePolicy(b *Bundle, layer *settings.Layer, options Options) error {
	if !options.Permissions && !options.Env && !options.Bundles {
		return nil
	}
	earlier, err := b.existing(schema.PolicyFile)
	if err != nil {
		return err
	}
	var old *jsondoc.Node
	if earlier != nil {
		if old, err = jsondoc.ParseStrict(earlier); err != nil {
			return err
		}
	}
	values := without(old.Get("settings"), map[string]bool{"permissions": options.Permissions, "env": options.Env})
	policy := without(old, map[string]bool{"settings": true, "requires": options.Bundles})

	var requires []jsondoc.Ordered
	provided := map[string]bool{}
	if options.Bundles {
		if requires, err = c.requirements(options.From, provided); err != nil {
			return err
		}
	}
	for _, key := range []string{"permissions", "env"} {
		if layer != nil && (key == "env" && options.Env || key == "permissions" && options.Permissions) {
			if own := c.ownSettings(layer.Kept.Get(key), provided, &b.Settings); len(own) > 0 {
				values = append(values, jsondoc.Member{Key: key, Value: own})
			}
		}
	}
	if len(values) > 0 {
		policy = append(policy, jsondoc.Member{Key: "settings", Value: values})
	}
	if b.Requirements = len(requires); len(requires) > 0 {
		policy = append(policy, jsondoc.Member{Key: "requires", Value: requires})
	}
	if len(policy) > 0 || earlier != nil {
		b.add(schema.PolicyFile, jsondoc.Format(policy))
	}
	return nil
}

// without returns the members of an object, except those with these keys.
func without(object *jsondoc.Node, keys map[string]bool) jsondoc.Ordered {
	members := jsondoc.Ordered{}
	for _, member := range object.Members() {
		if !keys[member.Key] {
			members = append(members, jsondoc.Member{Key: member.Key, Value: member})
		}
	}
	return members
}

// ownSettings returns an object without credentials and without what required bundles provide, and counts what is left.
func (c *collector) ownSettings(object *jsondoc.Node, provided map[string]bool, count *int) (own jsondoc.Ordered) {
	for _, member := range object.Members() {
		omit := func(n *jsondoc.Node) bool {
			if found := secret.FindIn(n.Key, n.Str()); len(found) > 0 {
				c.note(n.KeyPos(), "this value of %s.%s is not packed, because it looks like %s", object.Key, member.Key, found[0].Kind)
				return true
			}
			setting := plugin.Setting{Path: []string{object.Key, member.Key}, Item: n != member, Value: []byte(jsondoc.Compact(n))}
			return provided[setting.ID()]
		}
		if items := slices.DeleteFunc(slices.Clone(member.Items()), omit); len(items) > 0 {
			own, *count = append(own, jsondoc.Member{Key: member.Key, Value: items}), *count+len(items)
		} else if !member.Is(jsondoc.Array) && !omit(member) {
			own, *count = append(own, jsondoc.Member{Key: member.Key, Value: member}), *count+1
		}
	}
	return own
}

// requirements returns the bundles that the user installed, and notes the settings that come with any bundle.
func (c *collector) requirements(from settings.Target, provided map[string]bool) (requires []jsondoc.Ordered, err error) {
	names, err := from.Store.Names()
	for _, name := range names {
		lock, err := from.Store.Open(name)
		if err != nil {
			return nil, err
		}
		for _, setting := range lock.Settings {
			provided[setting.ID()] = provided[setting.ID()] || !setting.User
		}
		if lock.Automatic && len(lock.Options) == 0 {
			continue
		}
		src, err := source.Recorded(lock.Source, lock.Ref, from.Project)
		if err != nil {
			return nil, err
		}
		if src.Local() {
			c.note(textfile.Top(filepath.Join(from.Store.Dir, name, plugin.LockFile)), "the source of %s is on this machine, so the bundle installs only here", name)
		}
		address := src.From("").Location()
		if lock.Ref != "" {
			address += "@" + lock.Ref
		}
		item := jsondoc.Ordered{{Key: "source", Value: address}}
		if src.Builtin == "" {
			item = append(item, jsondoc.Member{Key: "bundle", Value: lock.Bundle})
		}
		if len(lock.Options) > 0 {
			item = append(item, jsondoc.Member{Key: "options", Value: lock.Options})
		}
		requires = append(requires, item)
	}
	return requires, err
}
