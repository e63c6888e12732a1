package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/rewrite"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A packedHook is a hook with its command as the bundle holds it.
type packedHook struct {
	*settings.Hook
	moved rewrite.Command
	files []string // that the command names
}

// choose returns the hooks to pack, and whether those are all of the layer's
// own. It notes why unpacked do not, and which scripts are only theirs.
func (c *collector) choose(config *settings.Config, options Options) (packed []packedHook, all bool) {
	for _, layer := range config.Layers {
		if fault := layer.Dropped(); fault != nil && layer.Path == options.From.File {
			c.note(fault.Pos, "Claude Code ignores this whole file: %s", fault.Message)
			return nil, false
		}
	}
	all = true
	for _, hook := range config.Hooks {
		if hook.Layer == nil {
			continue
		}
		h := packedHook{Hook: hook}
		h.moved = rewrite.ToBundlePaths(hook.Handler, c.locator(hook.Text(), &h.files, func(string) bool { return true }))
		inLayer := hook.Layer.Path == options.From.File
		required := options.Bundles && hook.Bundle != nil
		if inLayer && !required && (options.Only == nil || slices.Contains(options.Only, hook)) && c.admit(h) {
			packed = append(packed, h)
			continue
		}
		all = all && (!inLayer || hook.Bundle != nil)
		for _, file := range h.files {
			c.unpacked[file] = true
		}
		for _, script := range h.moved.Unmoved {
			c.unpacked[c.resolve(script, hook.Text())] = true
		}
	}
	for _, h := range packed {
		for _, file := range h.files {
			delete(c.unpacked, file)
		}
	}
	return packed, all
}

// admit reports whether a hook can be packed, and notes what its users must know.
func (c *collector) admit(h packedHook) bool {
	if err := c.checkHook(h); err != nil {
		c.note(h.Pos(), "%s hook not packed: %v", h.Event, err)
		return false
	}
	for _, script := range h.moved.Unmoved {
		if !slices.ContainsFunc([]string{"/bin/", "/usr/bin/"}, func(dir string) bool { return strings.HasPrefix(script, dir) }) {
			c.note(h.Pos(), "the hook runs %s, which is not packed: users of the bundle need their own", script)
		}
	}
	if why := rewrite.DependsOnLocation(h.moved.Text()); why != "" && len(h.moved.Unmoved) == 0 {
		c.note(h.Pos(), "check this hook: %s", why)
	}
	if h.Type == schema.MCPTool {
		c.note(h.Pos(), "the hook calls the MCP server %q, which is not packed: users of the bundle need their own", h.Server)
	}
	return true
}

func (c *collector) checkHook(h packedHook) error {
	switch {
	case h.Bundle != nil:
		return fmt.Errorf("it belongs to the installed bundle %s; pass --with bundles to require that", h.Bundle.Name)
	case h.Status == settings.Dropped, h.Status == settings.Parked:
		return errors.New(h.Reason)
	}
	if holder, kind := credentialIn(h.Node, h.Type); holder != nil {
		return fmt.Errorf("its %q contains %s; read that from an environment variable instead", holder.Key, kind)
	}
	// Without its script a hook fails for every user, and `python3 missing.py` blocks.
	for _, script := range h.moved.Unmoved {
		file := c.resolve(script, h.Text())
		if file == "" || c.isExternal(file) {
			continue
		}
		err := checkPackable(file)
		if errors.Is(err, fs.ErrNotExist) && !c.inClaudeFolder(file) && c.hooksFolder(file) == "" {
			continue // such as what the project's build makes
		}
		if err != nil {
			return fmt.Errorf("%s: %w", script, err)
		}
	}
	return nil
}

// credentialIn returns the first of a handler's packed fields that holds a credential.
func credentialIn(handler *jsondoc.Node, t schema.HandlerType) (field *jsondoc.Node, kind string) {
	var find func(n *jsondoc.Node) []secret.Match
	find = func(n *jsondoc.Node) []secret.Match {
		// A flag and its value are two of the args.
		found := slices.Concat(secret.FindIn(n.Key, n.Str()), secret.Find(strings.Join(n.Strings(), " ")))
		for _, child := range n.Children {
			found = append(found, find(child)...)
		}
		return found
	}
	for _, key := range t.Fields() {
		if field := handler.Get(key); field != nil {
			if found := find(field); len(found) > 0 {
				return field, found[0].Kind
			}
		}
	}
	return nil, ""
}

// noteEnv notes each variable of the layer's env that a packed hook or file mentions.
func (c *collector) noteEnv(layer *settings.Layer, hooks []packedHook) {
	variables := layer.Root.Get("env").Members()
	if len(variables) == 0 {
		return
	}
	mentioned := map[string]bool{}
	scan := func(text string) {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			mentioned[word] = true
		}
	}
	for _, h := range hooks {
		scan(h.Node.Raw())
	}
	for _, file := range c.files {
		scan(string(file.Content))
	}
	for _, variable := range variables {
		if mentioned[variable.Key] {
			c.note(variable.KeyPos(), "the hooks use %s, but env is not packed: users of the bundle must set it, unless you pass --with env", variable.Key)
		}
	}
}

// notePermissions names the rules that stay behind, since they often do half of a guard's work.
func (c *collector) notePermissions(layer *settings.Layer) {
	for _, list := range layer.Root.Get("permissions").Members() {
		if rules := list.Strings(); len(rules) > 0 {
			c.note(list.KeyPos(), "permissions.%s is not packed, so users of the bundle do not get %s; pass --with permissions to pack it", list.Key, strings.Join(message.FirstFew(rules), ", "))
		}
	}
}

// hooksJSON returns the hooks as a plugin declares them, in their groups and their order.
func hooksJSON(hooks []packedHook) jsondoc.Ordered {
	type group struct {
		Matcher string            `json:"matcher,omitempty"`
		Hooks   []jsondoc.Ordered `json:"hooks"`
	}
	var events jsondoc.Ordered
	byEvent, byNode := map[string]*[]*group{}, map[*jsondoc.Node]*group{}
	for _, h := range hooks {
		if byEvent[h.Event] == nil {
			byEvent[h.Event] = new([]*group)
			events = append(events, jsondoc.Member{Key: h.Event, Value: byEvent[h.Event]})
		}
		if byNode[h.Group] == nil {
			byNode[h.Group] = &group{Matcher: h.Matcher}
			*byEvent[h.Event] = append(*byEvent[h.Event], byNode[h.Group])
		}
		byNode[h.Group].Hooks = append(byNode[h.Group].Hooks, h.fields())
	}
	return events
}

// fields leaves out the keys that Claude Code ignores, which may be private notes.
func (h packedHook) fields() (fields jsondoc.Ordered) {
	for _, member := range h.Node.Members() {
		field := jsondoc.Member{Key: member.Key, Value: member}
		switch member.Key {
		case "command":
			field.Value = h.moved.Command
		case "args":
			field.Value = h.moved.Args
		}
		if slices.Contains(h.Type.Fields(), member.Key) {
			fields = append(fields, field)
		}
	}
	return fields
}
