package registry

import (
	"encoding/json"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/rewrite"
	"github.com/hookpkg/hookpkg/schema"
)

// lockedHandler returns a plugin's handler as it is written in a settings file.
func lockedHandler(h *schema.Handler, store plugin.Store, name string) plugin.LockedHandler {
	if h.Type != schema.Command {
		return locked(h, h.Node)
	}
	return locked(h, withCommand(h, store.Command(name, rewrite.ToLauncher(h))))
}

// withCommand returns a handler's fields with another command, in shell form.
func withCommand(h *schema.Handler, command string) jsondoc.Ordered {
	var fields jsondoc.Ordered
	for _, field := range h.Node.Members() {
		switch field.Key {
		case "args":
		case "command":
			fields = append(fields, jsondoc.Member{Key: field.Key, Value: command})
		default:
			fields = append(fields, jsondoc.Member{Key: field.Key, Value: field})
		}
	}
	return fields
}

func locked(h *schema.Handler, fields any) plugin.LockedHandler {
	return plugin.LockedHandler{Event: h.Event, Matcher: h.Matcher, Handler: json.RawMessage(jsondoc.Compact(fields))}
}

// wanted returns a lock's handlers as they should appear in the settings file.
// A command always goes through the bundle's own launcher, whatever the lock says.
func wanted(store plugin.Store, lock *plugin.Lock) []*schema.Handler {
	if lock == nil {
		return nil
	}
	var handlers []*schema.Handler
	for _, record := range lock.Handlers {
		h := record.Parse()
		if launch, _ := store.Launch(h.Command); h.Type == schema.Command {
			inner := launch.Inner
			if !launch.Plain || launch.Bundle != lock.Name {
				inner = rewrite.ToLauncher(h)
			}
			h = locked(h, withCommand(h, store.Command(lock.Name, inner))).Parse()
		}
		handlers = append(handlers, h)
	}
	return handlers
}
