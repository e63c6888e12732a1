package registry

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/schema"
)

// missingPrograms returns the programs that a bundle needs and that cannot start
// on this machine. The bundle's folder is root in files.
func (r *Registry) missingPrograms(b *Bundle, files vfs.FS, root string) []string {
	var programs []string
	for _, extra := range b.extras {
		programs = append(programs, extra.program)
	}
	resolver := command.NewResolver(files)
	for _, h := range b.handlers {
		if h.Type == schema.Command {
			programs = append(programs, resolver.Resolve(h, command.Site{PluginRoot: root}).Programs()...)
		}
	}
	slices.Sort(programs)
	return slices.DeleteFunc(slices.Compact(programs), func(program string) bool {
		// A variable or a relative path depends on the project, so it cannot be checked.
		if program == "" || strings.Contains(program, "$") || strings.Contains(program, "/") && !filepath.IsAbs(program) {
			return true
		}
		_, err := command.LookPath(files, r.searchPath(), "", program)
		return err == nil
	})
}

func (r *Registry) searchPath() string {
	for _, entry := range slices.Backward(r.config.Environ) {
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
			return value
		}
	}
	return os.Getenv("PATH")
}
