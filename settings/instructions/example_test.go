package instructions_test

import (
	"fmt"
	"path/filepath"

	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/instructions"
)

func ExampleLoad() {
	files := schema.FS{}.Mount("/project", map[string]schema.MemFile{
		"CLAUDE.md":            {Data: []byte("Follow @style.md and @gone.md")},
		"style.md":             {Data: []byte("Use tabs.")},
		".claude/rules/sql.md": {Data: []byte("---\npaths: db/**\n---\nName every index.")},
	})
	config, err := settings.Load(settings.Paths{Start: "/project"}, settings.Options{FS: files})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range instructions.Load(config, instructions.Options{}) {
		fmt.Println(filepath.Base(f.Path), f.Loads)
	}
	// Output:
	// CLAUDE.md start
	// style.md start
	// gone.md never
	// sql.md lazy
}
