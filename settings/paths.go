package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

// disk answers questions about where a project is. Options.FS changes only what it holds.
var disk vfs.FS

// Paths holds every location that the rest is derived from. All are absolute.
// Where Home, Config or Managed is empty, nothing is read from there.
type Paths struct {
	Start   string // where Claude Code starts, which is CLAUDE_PROJECT_DIR
	Home    string
	Config  string // CLAUDE_CONFIG_DIR, by default ~/.claude
	Managed string // the folder of managed settings

	PluginCache string // CLAUDE_CODE_PLUGIN_CACHE_DIR, if it is set
	// Named says that the user has given Start explicitly, so that a command
	// that writes does not look above it for a project.
	Named bool
}

// Plugins returns the folder in which Claude Code keeps plugins and their data.
func (p Paths) Plugins() string {
	if p.PluginCache != "" || p.Config == "" {
		return p.PluginCache
	}
	return filepath.Join(p.Config, "plugins")
}

// A Source is the kind of place in which a hook or a setting is written.
type Source string

// The sources. The first five are the layers, from the lowest precedence to the highest.
const (
	User    Source = "user"
	Project Source = "project"
	Local   Source = "local"
	Flag    Source = "flag"
	Managed Source = "managed"
	Plugin  Source = "plugin"
	Skill   Source = "skill"
	Agent   Source = "agent"
)

// Scopes returns the layers that hookpkg writes, and that --setting-sources picks among.
func Scopes() []Source { return []Source{Project, Local, User} }

// ParseScope reads the name of a scope. "personal" means the user's.
func ParseScope(name string) (Source, error) {
	if name == "personal" {
		return User, nil
	}
	if !slices.Contains(Scopes(), Source(name)) {
		hint := suggest.DidYouMean(name, []string{"project", "local", "user", "personal"})
		return "", fmt.Errorf("%q is not a scope: use project, local or user%s", name, hint)
	}
	return Source(name), nil
}

// A Target is where a scope is written.
type Target struct {
	Scope   Source
	Project string // the folder that holds .claude; empty for the user's scope
	File    string // the settings file
	Store   plugin.Store
}

// Target returns where a command writes a scope. It refuses the project's
// where that file is the user's own, as in the home folder.
func (p Paths) Target(scope Source) (Target, error) {
	project := p.project()
	if scope == Local {
		if root, main := git.Root(project), p.root(); main != "" && main != root {
			project = main // Claude Code reads the main checkout's from every worktree
		}
	}
	target := p.targetIn(scope, project)
	switch {
	case scope == User && p.Config == "":
		return Target{}, errors.New("the home folder is unknown: set HOME or CLAUDE_CONFIG_DIR")
	case scope == Project && p.isUserFile(target.File):
		return Target{}, refuse("%s is your personal settings file, not a project's: pass --scope user, or run this in a project", target.File)
	}
	return target, nil
}

func (p Paths) targetIn(scope Source, project string) Target {
	switch scope {
	case User:
		return Target{scope, "", filepath.Join(p.Config, schema.SettingsFile), plugin.UserStore(p.Config)}
	case Local:
		return Target{scope, project, filepath.Join(project, schema.ClaudeDir, schema.LocalSettingsFile), plugin.LocalStore(project)}
	default:
		return Target{scope, project, filepath.Join(project, schema.ClaudeDir, schema.SettingsFile), plugin.ProjectStore(project)}
	}
}

// project returns the nearest folder with a .claude from the start up to the
// repository's root; else that root; else the start.
func (p Paths) project() string {
	if p.Named {
		return p.Start
	}
	folders := p.upToRoot()
	for _, dir := range folders {
		if disk.IsDir(filepath.Join(dir, schema.ClaudeDir)) {
			return dir
		}
	}
	return folders[len(folders)-1]
}

// upToRoot returns the start and, inside a repository, its parents up to the root.
func (p Paths) upToRoot() []string {
	folders := []string{p.Start}
	if root := git.Root(p.Start); root != "" && !disk.Same(root, p.Home) {
		for dir := p.Start; dir != root; {
			dir = filepath.Dir(dir)
			folders = append(folders, dir)
		}
	}
	return folders
}

// root returns the main checkout of the repository around the start, or "". A
// home folder under version control is no project (where-home-is-repo).
func (p Paths) root() string {
	if root := git.MainRoot(p.Start); !disk.Same(root, p.Home) {
		return root
	}
	return ""
}

func (p Paths) isUserFile(path string) bool {
	return p.Config != "" && disk.Same(filepath.Dir(path), p.Config)
}
