package schema

import (
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
)

func (p *parser) hooksFile() {
	if !p.decodeJSON() {
		if p.Root != nil && findMisplacedGuard(p.Root, outsideDepth, true) != nil {
			p.Faults[len(p.Faults)-1].Reach = LosesPlugin
		}
		return
	}
	hooks := p.Root.Get("hooks")
	if hooks == nil || hooks.Kind == jsondoc.Null {
		p.unwrappedHooks()
		return
	}
	eventMap{parser: p, whole: p.Root, strict: hooks.Kind != jsondoc.Object || isGroupShape(p.Root)}.parse(hooks)
	p.checkOutside(LosesPlugin, p.Root)
	if description := p.Root.Get("description"); description != nil {
		reach := LosesFile
		if slices.ContainsFunc(hooks.Children, isGuardKey) {
			reach = LosesPlugin
		}
		for _, fault := range text.check(description) {
			p.report(fault, FaultShape, reach, p.Root)
		}
	}
}

// unwrappedHooks reports a hooks file that has no "hooks".
func (p *parser) unwrappedHooks() {
	if p.Root.Get("modules") != nil {
		return // Claude Code's other way to declare hooks, which hookpkg does not check
	}
	reach := LosesFile
	if slices.ContainsFunc(p.Root.Members(), func(member *Node) bool { return misplacedGuardIn(member) != nil }) {
		reach = LosesPlugin
	}
	fault := &Fault{Node: p.Root, Pos: p.Root.Pos(), Message: `the file has no "hooks"`, Hint: `write {"hooks": {"EVENT": [GROUP]}}`}
	kind := FaultShape
	if i := slices.IndexFunc(p.Root.Children, func(n *Node) bool { return LookupEvent(n.Key) != nil }); i >= 0 {
		kind, fault.Pos = FaultNoWrapper, p.Root.Children[i].KeyPos()
		fault.Message, fault.Hint = `the events are not inside a top-level "hooks" key`, `wrap them: {"hooks": {...}}`
	}
	p.report(fault, kind, reach, p.Root)
	p.salvage("", p.Root)
}

func (p *parser) manifest() {
	if !p.decodeJSON() {
		return
	}
	if fault := manifestShape.missingKey(p.Root); fault != nil {
		p.report(fault, FaultManifest, LosesPlugin, p.Root)
	}
	for _, member := range p.Root.Members() {
		for _, fault := range checkField(manifestShape, member) {
			if slices.Contains(descriptiveFields, member.Key) || member.Key == "experimental" && fault.Node == member {
				p.report(fault, FaultManifest, LosesValue, member)
			} else {
				p.report(fault, FaultManifest, LosesPlugin, p.Root)
			}
		}
	}
	for _, item := range HookSources(p.Root) {
		if item.Kind == jsondoc.Object {
			eventMap{parser: p, whole: p.Root}.parse(item)
		}
	}
	p.checkOutside(LosesPlugin, p.Root)
}

// HookSources returns the items of a manifest's "hooks": paths and event maps.
func HookSources(manifest *Node) []*Node {
	hooks := manifest.Get("hooks")
	if hooks == nil || hooks.Kind == jsondoc.Array {
		return hooks.Items()
	}
	return []*Node{hooks}
}

// checkField checks one member of an object, so that only the shapes in use are compiled.
func checkField(s *shape, member *Node) []*Fault {
	if field := s.Properties[member.Key]; field != nil {
		return field.check(member)
	}
	return nil
}

func (p *parser) marketplace() {
	if !p.decodeJSON() {
		return
	}
	for _, fault := range catalogShape.check(p.Root) {
		p.report(fault, FaultMarketplace, LosesFile, p.Root)
	}
	for _, entry := range p.Root.Get("plugins").Items() {
		p.entry(entry)
	}
}

func (p *parser) entry(entry *Node) {
	faults := bareEntry.check(entry)
	for _, member := range entry.Members() {
		faults = append(faults, checkField(entryShape, member)...)
	}
	for _, fault := range faults {
		p.report(fault, FaultMarketplace, LosesPlugin, entry)
	}
	switch hooks := entry.Get("hooks"); {
	case hooks.Is(jsondoc.Object):
		eventMap{parser: p, whole: entry, strict: true}.parse(hooks)
	case hooks.Is(jsondoc.String):
		p.report(&Fault{
			Node: hooks, Pos: hooks.Pos(), Message: `a marketplace entry's "hooks" cannot be a path`,
			Hint: "name the file in the plugin's own manifest; hooks/hooks.json is loaded without being named",
		}, FaultHooksPath, LosesValue, hooks)
	case hooks != nil:
		p.salvage("", hooks)
	}
}

func (p *parser) frontmatter() {
	matter := yamldoc.FindFrontmatter(p.Text)
	if problem := matter.Unfenced("hooks"); problem != "" {
		p.reportFile(FaultFrontmatter, 0, problem, "") // frontmatter-not-read
	}
	if !matter.Mentions("hooks") {
		return
	}
	root, err := matter.Parse("hooks")
	if err != nil {
		p.reportSyntax(FaultFrontmatter, "invalid YAML: ", err)
		return
	}
	if p.Root = root; root.Is(jsondoc.Object) {
		p.checkEncoding()
		if hooks := root.Get("hooks"); !hooks.Is(jsondoc.Null) {
			eventMap{parser: p, whole: root}.parse(hooks)
		}
		p.checkOutside(LosesHooks, root)
	}
}
