package schema

// The shapes of the settings keys that are too large for a row of Keys.

var permissionsShape = openObject(fields{
	"allow": texts.itemByItem().about("Calls that run without asking, such as Bash(npm test)."),
	"deny":  texts.itemByItem().about("Calls that are refused, such as Read(./.env)."),
	"ask":   texts.itemByItem().about("Calls that always need confirmation."),
	"defaultMode": oneOf("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions").
		about("The permission mode to start in."),
	"additionalDirectories":                texts.about("Additional folders that Claude may work in."),
	"disableBypassPermissionsMode":         oneOf("disable").about("Forbid bypassing permissions."),
	"disableAutoMode":                      oneOf("disable").about("Forbid auto mode."),
	"denyInsteadOfPrompting":               boolean.about("Deny calls that would need confirmation."),
	"blockReadsOutsideWorkingDirectories":  boolean.about("Refuse reading outside the working folders."),
	"blockWritesOutsideWorkingDirectories": boolean.about("Refuse writing outside the working folders."),
	"blockReadsExemptPaths":                texts.about("Paths that may be read despite that."),
	"webFetchAllowRulesSkipAsk":            boolean.about("Let an allow rule for WebFetch skip the prompt."),
	"workingDirectoriesExclude":            anything.about("Folders that do not count as working folders."),
	"workingDirectoriesAsGiven":            texts.about("Working folders whose paths are taken as written."),
})

var sandboxShape = openObject(fields{
	"enabled": boolean, "failIfUnavailable": boolean, "autoAllowBashIfSandboxed": boolean, "allowUnsandboxedCommands": boolean,
	"enableWeakerNestedSandbox": boolean, "allowNestedUserNamespaces": boolean, "enableWeakerNetworkIsolation": boolean,
	"allowAppleEvents": boolean, "excludedCommands": texts, "ignoreViolations": mapOf(texts),
	"bwrapPath": text, "socatPath": text, "credentials": anyObject,
	"ripgrep": openObject(fields{"command": text}, "command"),
	"network": openObject(fields{
		"allowedDomains": texts, "deniedDomains": texts, "allowUnixSockets": texts, "allowAllUnixSockets": boolean,
		"allowLocalBinding": boolean, "httpProxyPort": number, "socksProxyPort": number,
	}),
	"filesystem": openObject(fields{"allowRead": texts, "denyRead": texts, "allowWrite": texts, "denyWrite": texts}),
})

// marketplaceSource is where a marketplace comes from.
var marketplaceSource = tagged("source", "The kind of source.", nil, map[string]*shape{
	"github":      openObject(fields{"repo": text, "ref": text}, "repo"),
	"git":         openObject(fields{"url": text, "ref": text}, "url"),
	"url":         openObject(fields{"url": text}, "url"),
	"npm":         openObject(fields{"package": text}, "package"),
	"file":        openObject(fields{"path": text}, "path"),
	"directory":   openObject(fields{"path": text}, "path"),
	"settings":    openObject(fields{"name": text, "plugins": listOf(nil)}, "name", "plugins"),
	"hostPattern": anyObject,
	"pathPattern": anyObject,
	"skills-dir":  anyObject,
})

var (
	marketplacesShape = mapOf(object(fields{
		"source": marketplaceSource, "installLocation": text, "autoUpdate": boolean, "pluginDigests": mapOf(texts),
	}, "source")).itemByItem()
	sourcePatterns = listOf(openObject(fields{"source": text}, "source"))

	optionValues       = mapOf(either(text, number, boolean, texts))
	pluginConfigsShape = mapOf(object(fields{"options": optionValues, "mcpServers": mapOf(optionValues)}))

	mcpServerPatterns = listOf(object(fields{"serverName": text, "serverCommand": texts, "serverUrl": text})).itemByItem()
	attributionShape  = either(openObject(fields{"commit": text, "pr": text, "sessionUrl": boolean}), boolean)

	autoModeShape = object(fields{
		"allow": texts, "soft_deny": texts, "hard_deny": texts, "environment": texts, "classifyAllShell": boolean,
	})
	modelSettingsShape = mapOf(object(fields{
		"effortLevel":       oneOf("low", "medium", "high", "xhigh"),
		"maxEffortLevel":    oneOf("low", "medium", "high", "xhigh", "max"),
		"autoCompactWindow": either(number, matching(`^auto$`, `"auto"`)),
	}))
	spinnerTipsShape = object(fields{
		"excludeDefault": boolean, "tips": listOf(either(anyObject, text)), "tipsFile": text, "label": text,
	})
	sshConfigsShape = listOf(object(fields{
		"id": text, "name": text, "sshHost": text, "sshPort": number, "sshIdentityFile": text, "startDirectory": text,
	}, "id", "name", "sshHost"))
	statusLineShape = object(fields{
		"type": oneOf("command"), "command": text, "padding": number, "refreshInterval": number, "hideVimModeIndicator": boolean,
	}, "type", "command")
	worktreeShape = object(fields{
		"symlinkDirectories": texts, "sparsePaths": texts, "location": text,
		"baseRef": oneOf("fresh", "head"), "bgIsolation": oneOf("worktree", "none"),
	})
)
