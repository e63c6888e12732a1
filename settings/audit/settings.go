package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// kindsByKey holds the settings that are more than a Setting. Of objects, the members count.
var kindsByKey = map[string]Kind{
	"env":                               Variable,
	"permissions.allow":                 AllowRule,
	"permissions.ask":                   AskRule,
	"permissions.deny":                  DenyRule,
	"permissions.defaultMode":           Mode,
	"permissions.additionalDirectories": WorkingFolder,
	"enabledPlugins":                    OtherPlugin,
	"extraKnownMarketplaces":            OtherPlugin,
	"additionalMarketplaces":            OtherPlugin,
}

// helperKeys name a command or a program that Claude Code runs.
var helperKeys = strings.Fields(`statusLine subagentStatusLine fileSuggestion apiKeyHelper awsAuthRefresh awsCredentialExport
	gcpAuthRefresh otelHeadersHelper proxyAuthHelper customHeadersHelper policyHelper processWrapper sshHostCommands
	sandbox.ripgrep sandbox.bwrapPath sandbox.socatPath`)

// Of the other known settings, these and the ones below them bear on protection.
var (
	grantingKeys = strings.Fields(`permissions sandbox disableAllHooks agent enableAllProjectMcpServers enabledMcpjsonServers
		httpHookAllowedEnvVars autoMode claudeMdExcludes pluginRedirects`)
	restrictingKeys = strings.Fields(`sandbox.enabled sandbox.failIfUnavailable sandbox.network.deniedDomains sandbox.filesystem.denyRead
		sandbox.filesystem.denyWrite permissions.disableBypassPermissionsMode permissions.disableAutoMode permissions.denyInsteadOfPrompting
		permissions.blockReadsOutsideWorkingDirectories permissions.blockWritesOutsideWorkingDirectories permissions.workingDirectoriesExclude
		disableAutoMode disableSkillShellExecution disabledMcpjsonServers deniedMcpServers`)
	// An allow list restricts by being there, and grants with each item.
	allowListKeys = strings.Fields("allowedHttpHookUrls allowedMcpServers")
)

// Widens reports whether a value, or an item of the list at key, lets Claude Code do more.
func Widens(key settings.Key, value *schema.Node) bool {
	item := settingItem(key, value)
	return item.effect&grants != 0 && (item.Kind != Mode || looseness(item.Text) > looseness("default"))
}

func under(keys []string, key settings.Key) bool {
	for n := range len(key) {
		if slices.Contains(keys, strings.Join(key[:n+1], ".")) {
			return true
		}
	}
	return false
}

// addSettings adds every value of a settings file, apart from its hooks.
func (c *collector) addSettings(file *schema.File, source settings.Source) {
	off := ""
	if fault := file.Dropped(); fault != nil {
		off = "Claude Code ignores the file: " + fault.Message
		if !file.Root.Is(jsondoc.Object) {
			c.unreadable(fault.Pos, fault.Message)
		}
	}
	lost := map[*schema.Node]*schema.Fault{}
	for _, fault := range file.Faults {
		lost[fault.Lost] = fault
	}
	var visit func(key settings.Key, n *schema.Node, off string)
	visit = func(key settings.Key, n *schema.Node, off string) {
		if fault := lost[n]; fault != nil {
			off = cmp.Or(off, "Claude Code ignores it: "+fault.Message)
		}
		whole := under(helperKeys, key) || n.Parent.Is(jsondoc.Array) || len(key) == 2 && kindsByKey[key[0]] != ""
		if whole || len(n.Children) == 0 || slices.Contains(allowListKeys, key.String()) {
			if item := settingItem(key, n); item.Text != "[]" && item.Text != "{}" || item.effect&restricts != 0 && item.Kind == Setting {
				item.Off = cmp.Or(off, key.IgnoredIn(source))
				c.followCommand(&item, cmp.Or(n.Get("command"), n))
				c.add(item)
			}
			return
		}
		for _, member := range n.Members() {
			visit(append(slices.Clip(key), member.Key), member, off)
		}
		for _, item := range n.Items() {
			visit(key, item, off)
		}
	}
	for _, member := range file.Root.Members() {
		if member.Key != "hooks" && member.Key != "$schema" {
			visit(settings.Key{member.Key}, member, off)
		}
	}
}

func settingItem(key settings.Key, n *schema.Node) Item {
	item := Item{Kind: cmp.Or(kindsByKey[strings.Join(key, ".")], kindsByKey[key[0]], Setting), Text: n.Str(), Pos: n.KeyPos(), effect: grants}
	item.inList = n.Parent.Is(jsondoc.Array)
	if !n.Is(jsondoc.String) {
		item.Text = jsondoc.Inline(n.Value())
	}
	switch {
	case under(helperKeys, key):
		item.Kind, item.Name = Helper, key.String()
		if command := n.Get("command"); command.Is(jsondoc.String) {
			item.Text, item.Details = command.Text, otherFields(n, "type", "command")
		}
	case item.Kind == Variable:
		item.Name = key[len(key)-1]
	case item.Kind == OtherPlugin:
		// Turning a plugin off may turn its guards off.
		item.Name, item.effect = key.String(), grants|restricts
	case item.Kind == AskRule, item.Kind == DenyRule:
		item.effect = restricts
	case item.Kind == Setting:
		item.Name, item.effect = key.String(), settingEffect(key, n)
	}
	return item
}

func settingEffect(key settings.Key, n *schema.Node) effect {
	isComment := strings.ContainsAny(key[0][:min(len(key[0]), 1)], "_/$#")
	switch restricting := under(restrictingKeys, key); {
	case under(allowListKeys, key):
		return grants | restricts
	case restricting && !n.False(), !restricting && under(grantingKeys, key) && n.False():
		return restricts
	case restricting, under(grantingKeys, key), schema.LookupKey(key[0]) == nil && !isComment:
		return grants // an unknown key may be a new way to run something
	}
	return neutral
}
