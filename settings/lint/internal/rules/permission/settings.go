package permission

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
	"github.com/hookpkg/hookpkg/settings/permission"
)

// ignoreFile is a file that people expect Claude Code to read.
const ignoreFile = ".claudeignore"

var noProtection = &check.Rule{
	Name: "ineffective-permissions", Severity: check.Warning,
	Summary: "a file or a key that only looks like a policy",
	Explanation: "Claude Code takes rules only from the lists `permissions.allow`, `ask` and `deny`. It does not read `.claudeignore`, " +
		"lists nested by tool, or keys such as `disallowedTools`. It does not expand a wildcard in `additionalDirectories`, " +
		"and a project's files cannot choose the mode `bypassPermissions`.",
	Wrong: withRules(`"read": {"deny": [".env"]}`),
	Right: withRules(`"deny": ["Read(.env)"]`),
}

var untrustedAllow = &check.Rule{
	Name: "untrusted-allow", Severity: check.Note,
	Summary:     "allow rules in a folder that is not trusted",
	Explanation: "A project's allow rules count only once you have accepted Claude Code's trust dialog in its folder. With `-p`, the dialog is never shown.",
	Wrong:       append(withRules(`"allow": ["Bash(npm test)"]`), check.ExampleFile{Path: "~/.claude/settings.json", Content: "{}\n"}),
	Right: check.Example{
		{Path: check.ProjectSettings, Content: "{}\n"},
		{Path: "~/.claude/settings.json", Content: `{"permissions": {"allow": ["Bash(npm test)"]}}` + "\n"},
	},
}

// checkOtherSettings checks what stands beside the three lists.
func checkOtherSettings(p *check.Pass, f *check.File) {
	faulty := func(n *jsondoc.Node) bool {
		return slices.ContainsFunc(f.Faults, func(fault *schema.Fault) bool { return fault.Node == n && fault.Meant != "" })
	}
	permissions := f.Root.Get("permissions")
	for _, member := range slices.Concat(f.Root.Members(), permissions.Members()) {
		key := settings.Key{member.Key}
		if member.Parent == permissions {
			key = settings.Key{permissions.Key, member.Key}
		}
		if !schema.LookupSetting(key).Known && len(member.Children) > 0 && !faulty(member) && looksLikeRules(member, len(key) > 1) {
			p.ReportKey(noProtection, member, "%s is not a setting, so Claude Code ignores what it lists", phrase.Quote(key.String())).
				WithHint(`write rules such as "Read(.env)" in permissions.deny, ask or allow`)
		}
	}
	for _, dir := range permissions.Get("additionalDirectories").Items() {
		if strings.Contains(dir.Str(), "*") {
			p.ReportValue(noProtection, dir, "a wildcard is not expanded in additionalDirectories, so %s adds no folder", phrase.Quote(dir.Text)).
				WithHint("name the folder itself, which includes all below it")
		}
	}
	if mode := permissions.Get("defaultMode"); mode.Str() == string(permission.Bypass) && (f.Scope == settings.Project || f.Scope == settings.Local) {
		p.ReportValue(noProtection, mode, "Claude Code does not take the mode %s from a project's files", mode.Text).
			WithHint("delete it; only the user's settings or --permission-mode can choose it")
	}
}

// looksLikeRules reports whether an unknown key is meant to allow or refuse something.
func looksLikeRules(n *jsondoc.Node, inPermissions bool) bool {
	key := strings.ToLower(strings.ReplaceAll(n.Key, "_", ""))
	hasAny := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
	}
	isTool := slices.ContainsFunc(schema.ToolNames(), func(name string) bool { return strings.EqualFold(name, key) })
	holdsLists := slices.ContainsFunc(check.PermissionLists, func(list string) bool { return n.Get(list) != nil })
	judges := hasAny("allow", "deny", "denied", "block", "ignore", "exclude", "forbid", "protect", "restrict")
	return holdsLists || inPermissions && (isTool || judges) || judges && hasAny("tools", "commands", "paths", "files", "patterns")
}

func checkTrust(p *check.Pass) {
	if !p.AtStart {
		return
	}
	for _, layer := range p.Config.Layers {
		if allow := layer.Kept.Find("permissions", "allow"); layer.Source == settings.Project && len(allow.Items()) > 0 && !p.Config.State().Trusted {
			p.ReportKey(untrustedAllow, allow, "these allow rules are ignored on this machine, because the folder is not trusted").
				WithHint("start Claude Code here and accept its trust dialog")
		}
	}
}

// checkIgnoreFile reports the first pattern of .claudeignore whose files Claude can read all the same.
func checkIgnoreFile(p *check.Pass) {
	if p.Project == "" {
		return
	}
	path := filepath.Join(p.Project, ignoreFile)
	text, err := p.FS.ReadText(path)
	if err != nil || p.IsOutOfScope(path) {
		return // without its text, nothing shows what it was meant to hide
	}
	var rules []*permission.Rule
	for _, layer := range p.Config.Layers {
		rules = append(rules, permission.WrittenRules(layer)...)
	}
	policy, offset := policyOf(p, rules), 0
	for line := range strings.Lines(string(text.Text)) {
		pattern := strings.TrimSpace(line)
		sample := strings.NewReplacer("**/", "", "*", "x", "?", "x").Replace(strings.TrimPrefix(pattern, "/"))
		if strings.HasSuffix(sample, "/") {
			sample += "x"
		}
		read := permission.Call{Tool: "Read", Input: map[string]any{"file_path": sample}}
		if pattern != "" && !strings.ContainsAny(pattern[:1], "#!") && policy.Decide(read).Decision != permission.Deny {
			p.Report(noProtection, text.At(offset), "Claude Code does not read %s, so Claude can still read %s", ignoreFile, phrase.Quote(pattern)).
				WithHint("add " + phrase.Quote("Read("+pattern+")") + " to permissions.deny, and likewise for the other patterns that matter")
			return
		}
		offset += len(line)
	}
}
