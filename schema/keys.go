package schema

import "slices"

// A Key is a top-level settings key.
type Key struct {
	Name  string
	shape *shape
	// Reach is what a wrong value costs, outside managed files.
	Reach Reach
	// ReadFrom names the layers in which the key has an effect, among "user",
	// "project", "local" and "managed". --settings counts as user.
	ReadFrom    []string
	Description string
}

var (
	anyFile      = []string{"user", "project", "local", "managed"}
	notShared    = []string{"user", "local", "managed"}
	notInProject = []string{"user", "managed"}
	managedOnly  = []string{"managed"}
)

// keyAliases maps a key's other name to the one that Claude Code holds it by.
var keyAliases = map[string]string{"additionalMarketplaces": "extraKnownMarketplaces", "allowedMarketplaces": "strictKnownMarketplaces"}

// StateKeys are read from ~/.claude.json alone, and do nothing in a settings file.
var StateKeys = []string{
	"autoConnectIde", "autoInstallIdeExtension", "diffTool", "externalEditorContext", "permissionExplainerEnabled", "teammateDefaultModel",
}

// LookupKey returns the key of exactly this name, or nil.
func LookupKey(name string) *Key {
	if i := slices.IndexFunc(Keys, func(k Key) bool { return k.Name == name }); i >= 0 {
		return &Keys[i]
	}
	return nil
}

// KeyNames returns the name of every key.
func KeyNames() []string {
	names := make([]string, len(Keys))
	for i, key := range Keys {
		names[i] = key.Name
	}
	return names
}
