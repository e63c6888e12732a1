// Package permission decides, as Claude Code does, whether a tool call is
// allowed, asked about or denied, and says which rule, mode or path decided.
//
// [Load] gathers the rules of a [settings.Config] into a [Policy], and
// [Policy.Decide] judges one call. [Policy.Review] gives each rule's state, and
// [Policy.PlanTidy] finds the rules that can go. Where the recordings do not show
// what Claude Code does, the result is that it probably asks.
//
// Names in comments such as "path-anchors" are recorded cases.
package permission

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/internal/pattern"
)

// Options are Claude Code's flags that bear on permissions.
type Options struct {
	Mode       Mode     // --permission-mode
	AddDirs    []string // --add-dir
	Allowed    []string // --allowedTools; each value may hold several rules
	Disallowed []string // --disallowedTools

	// Trusted, if set, overrides whether the user has trusted the start folder.
	Trusted *bool
}

// A Policy is the permission settings that apply in one folder. It is safe for concurrent use.
type Policy struct {
	Mode    Mode // the mode that a session starts in
	Trusted bool
	// Rules holds every well-formed rule, including the ignored ones and repeats:
	// layer by layer from the lowest precedence, and then those from flags.
	Rules []*Rule
	// Folders holds the working folders. The start folder is the first.
	Folders []string

	config       *settings.Config
	modeFromFlag bool
	// inForce holds, for each list, the rules that are not ignored.
	inForce map[Decision][]*Rule
	index   func() ruleIndex // of inForce
}

// The reasons for which a rule is ignored.
const (
	notTrusted  = "the folder is not trusted"
	managedOnly = "managed settings set allowManagedPermissionRulesOnly"
)

// Load gathers the policy of a configuration. It fails only for an unknown mode.
func Load(ctx context.Context, config *settings.Config, options Options) (*Policy, error) {
	p := &Policy{config: config, Folders: []string{config.Paths.Start}, modeFromFlag: options.Mode != ""}
	if options.Trusted != nil {
		p.Trusted = *options.Trusted
	} else {
		p.Trusted = config.State().Trusted
	}
	var err error
	if p.Mode, err = startMode(config, options.Mode); err != nil {
		return nil, err
	}

	var rules []*Rule
	for _, layer := range config.Layers {
		distrust := p.distrust(ctx, layer)
		rules = append(rules, layerRules(layer, distrust)...)
		if distrust == "" {
			p.addFolders(layer.Kept.Get("permissions").Get("additionalDirectories").Strings())
		}
	}
	p.addFolders(options.AddDirs)
	rules = slices.Concat(rules, flagRules(Allow, options.Allowed), flagRules(Deny, options.Disallowed))

	if config.Winner(settings.Key{"allowManagedPermissionRulesOnly"}).Node.True() {
		for _, rule := range rules {
			if isDisallowedTools := rule.Layer == nil && rule.List == Deny; rule.Source != settings.Managed && !isDisallowedTools {
				rule.Ignored = managedOnly
			}
		}
	}
	return p.WithRules(rules), nil
}

// Of returns a policy of rules that belong to no folder, in order to compare them with each other.
func Of(rules []*Rule) *Policy {
	// With no layer to read and no mode to check, neither step can fail.
	config, _ := settings.Load(settings.Paths{Start: "/project", Home: "/home"}, settings.Options{Sources: []settings.Source{}, FS: schema.FS{}.Hide(func(string) bool { return true })})
	p, _ := Load(context.Background(), config, Options{Trusted: new(true)})
	return p.WithRules(rules)
}

// WithRules returns a policy with the same mode, trust and folders, and other rules.
func (p *Policy) WithRules(rules []*Rule) *Policy {
	other := *p
	other.Rules, other.inForce = rules, map[Decision][]*Rule{}
	for _, rule := range rules {
		if rule.Ignored == "" {
			other.inForce[rule.List] = append(other.inForce[rule.List], rule)
		}
	}
	other.index = sync.OnceValue(other.buildIndex)
	return &other
}

// distrust says why a layer's allow rules and folders do not count, or returns "" (trust-*).
func (p *Policy) distrust(ctx context.Context, layer *settings.Layer) string {
	if p.Trusted || layer.Kept.Get("permissions") == nil {
		return ""
	}
	if layer.Source == settings.Project {
		return notTrusted
	}
	root := git.Root(layer.Path)
	if layer.Source != settings.Local || root == "" {
		return ""
	}
	states, err := git.States(ctx, root, []string{layer.Path})
	switch {
	case err != nil:
		return fmt.Sprintf("%s, and git cannot tell whether it tracks the file (%v)", notTrusted, err)
	case states[layer.Path].Tracked():
		return notTrusted + ", and git tracks the file"
	}
	return ""
}

// WrittenRules returns the rules in a layer's file, including those that Claude Code does not load.
func WrittenRules(layer *settings.Layer) []*Rule {
	return slices.DeleteFunc(rulesIn(layer, layer.Root, ""), func(r *Rule) bool { return !r.Node.Is(schema.StringNode) })
}

func layerRules(layer *settings.Layer, distrust string) []*Rule {
	return rulesIn(layer, layer.Kept, distrust)
}

func rulesIn(layer *settings.Layer, root *schema.Node, distrust string) []*Rule {
	var rules []*Rule
	for _, list := range []Decision{Deny, Ask, Allow} {
		for _, node := range root.Get("permissions").Get(string(list)).Items() {
			rule := ParseRule(list, node.Str())
			rule.Source, rule.Layer, rule.Node = layer.Source, layer, node
			if list == Allow {
				rule.Ignored = distrust
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

func flagRules(list Decision, values []string) []*Rule {
	var rules []*Rule
	for _, value := range values {
		for _, text := range splitRules(value) {
			rules = append(rules, ParseRule(list, text))
		}
	}
	return rules
}

// addFolders adds those of the folders that exist (additional-directories).
func (p *Policy) addFolders(names []string) {
	for _, name := range names {
		if dir := p.abs(p.config.Paths.Start, name); name != "" && p.config.Options.FS.IsDir(dir) && !slices.Contains(p.Folders, dir) {
			p.Folders = append(p.Folders, dir)
		}
	}
}

// abs resolves a path from a folder, without following links.
func (p *Policy) abs(dir, path string) string {
	if path == "~" {
		return p.config.Paths.Home
	}
	return pattern.Bases{Home: p.config.Paths.Home, Current: dir}.Abs(path)
}

// find returns the first rule in force in a list that satisfies matches, or nil.
func (p *Policy) find(list Decision, matches func(*Rule) bool) *Rule {
	if i := slices.IndexFunc(p.inForce[list], matches); i >= 0 {
		return p.inForce[list][i]
	}
	return nil
}

// findContent is find for the rules of one tool that have content.
func (p *Policy) findContent(list Decision, tool string, matches func(content string) bool) *Rule {
	return p.find(list, func(r *Rule) bool { return r.Tool == tool && r.Content != "" && matches(r.Content) })
}

// findWhole is find for the rules that cover every call of a tool.
func (p *Policy) findWhole(list Decision, tool string) *Rule {
	return p.find(list, func(r *Rule) bool { return r.Content == "" && r.namesTool(tool) })
}
