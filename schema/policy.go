package schema

import (
	"cmp"
	"fmt"

	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// PolicyFile is the file at a bundle's root that adds settings and requires other bundles.
// Claude Code does not read it.
const PolicyFile = "hookpkg.json"

// notInPolicy holds the settings that a bundle may not write, with what to do instead.
var notInPolicy = map[string]string{
	"hooks":           "put them in hooks/hooks.json",
	"disableAllHooks": "delete it, since it would turn the user's own hooks on or off",
}

var requirementShape = closedObject(fields{
	"source":  someText.about("Where the bundle is, as for hookpkg install. A path that starts with ./ or ../ is in this bundle's own repository."),
	"bundle":  someText.about("Its name, if the source has several."),
	"options": mapOf(either(text, number, boolean, texts)).about("Values for its options."),
}, "source")

func policyShape(settings *shape) *shape {
	return closedObject(fields{
		"$schema":     text.about("The address of this schema, for editors."),
		"description": text.about("What the policy is for."),
		"settings":    settings.about("Permission rules, variables and other settings that are installed with the bundle."),
		"requires":    listOf(requirementShape).about("Other bundles that are installed with this one."),
	})
}

// A Policy is a bundle's [PolicyFile].
type Policy struct {
	// File has the faults of the whole file. Its Root is the value of "settings", if any.
	*File
	Requires []*Node
}

// ReadPolicy reads the policy file at path. It returns nil if there is none.
func ReadPolicy(files FS, path string) *Policy {
	text, err := files.ReadText(path)
	if textfile.Absent(err) {
		return nil
	}
	p := &parser{File: &File{Path: path, Format: SettingsFormat, Text: cmp.Or(text, textfile.Top(path).File)}, formatRules: formats[SettingsFormat]}
	p.mayBeBlank = false
	policy := &Policy{File: p.File}
	if err != nil {
		p.reportFile(FaultUnreadable, 0, "the file cannot be read: "+textfile.Cause(err).Error(), "")
	} else if p.decodeJSON() {
		p.Faults = append(p.Faults, policyShape(anyObject).check(p.Root)...)
		policy.Requires = p.Root.Get("requires").Items()
		p.refuseCredentials(p.Root)
		p.Root = p.Root.Get("settings")
		p.policySettings()
	}
	for _, fault := range p.Faults {
		if fault.Kind != FaultLimit {
			fault.Kind, fault.Reach, fault.Lost = FaultPolicy, LosesFile, nil
		}
	}
	p.assignFaults()
	return policy
}

func (p *parser) policySettings() {
	for _, member := range p.Root.Members() {
		if hint, refused := notInPolicy[member.Key]; refused || LookupEvent(member.Key) != nil {
			p.Faults = append(p.Faults, &Fault{Node: member, Pos: member.KeyPos(), Message: fmt.Sprintf("a bundle cannot set %s", quote(member.Key)), Hint: hint})
		} else if key := LookupKey(member.Key); key != nil {
			p.setting(key, member)
		}
	}
	p.permissionRules()
}

func (p *parser) refuseCredentials(n *Node) {
	if found := secret.FindIn(n.Key, n.Str()); len(found) > 0 {
		p.Faults = append(p.Faults, &Fault{
			Node: n, Pos: n.KeyPos(), Message: fmt.Sprintf("this value looks like %s, which a bundle cannot carry", found[0].Kind),
			Hint: "have each user set it, in their local settings or as a sensitive option",
		})
	}
	for _, child := range n.Children {
		p.refuseCredentials(child)
	}
}
