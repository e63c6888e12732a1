package hook_test

import (
	"fmt"
	"log"
	"path/filepath"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// This example asks which of a project's hooks fire for a Bash command. The project is in memory.
func Example() {
	project, err := filepath.Abs(filepath.FromSlash("/example/project"))
	if err != nil {
		log.Fatal(err)
	}
	files := schema.FS{}.Mount(project, map[string]schema.MemFile{
		".claude/settings.json": {Data: []byte(`{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
			{"type": "command", "command": "./check-push.sh", "if": "Bash(git push *)"},
			{"type": "command", "command": "./check-rm.sh", "if": "Bash(rm *)"}
		]}]}}`)},
	})
	config, err := settings.Load(settings.Paths{Start: project}, settings.Options{FS: files})
	if err != nil {
		log.Fatal(err)
	}

	session := hook.NewSession(config, nil)
	occurrence, err := session.Occur(hook.Spec{Call: "Bash(make && git push --force)"})
	if err != nil {
		log.Fatal(err)
	}
	for _, choice := range session.Explain(occurrence) {
		fmt.Println(choice.Hook.Command, choice.Fires, choice.Why)
	}
	// Output:
	// ./check-push.sh true if "Bash(git push *)" matches "git push --force"
	// ./check-rm.sh false if "Bash(rm *)" does not match "make" or "git push --force"
}
