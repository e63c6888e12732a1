package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
)

// InlinePath stands for the path of settings that --settings gives as JSON.
const InlinePath = "--settings"

// A Layer is one settings file.
type Layer struct {
	*schema.File
	Source Source
}

// targets returns the user, project and local files that Claude Code looks for,
// from the lowest precedence to the highest (where-*).
func (c *Config) targets() []Target {
	p := c.Paths
	var targets []Target
	if p.Config != "" {
		targets = append(targets, p.targetIn(User, ""))
	}
	// Only the very same path loads once; a link between the two loads twice.
	if project := p.targetIn(Project, p.Start); len(targets) == 0 || targets[0].File != project.File || !c.Options.Reads(User) {
		targets = append(targets, project)
	}
	targets = append(targets, p.targetIn(Local, p.Start))
	if root := p.root(); root != "" && !disk.Same(root, p.Start) && readsRoot(root) {
		targets = append(targets, p.targetIn(Local, root))
	}
	return slices.DeleteFunc(targets, func(t Target) bool { return !c.Options.Reads(t.Scope) })
}

func (c *Config) loadLayers() error {
	for _, target := range c.targets() {
		c.addLayer(target.Scope, schema.SettingsFormat.ReadFS(c.Options.FS, target.File))
	}
	if c.Options.Settings != "" {
		file, err := c.readFlag()
		if err != nil {
			return err
		}
		c.addLayer(Flag, file)
	}
	for _, path := range c.managedFiles() {
		c.addLayer(Managed, schema.ManagedFormat.ReadFS(c.Options.FS, path))
	}
	c.checkEmptyPolicy()
	return nil
}

func (c *Config) addLayer(source Source, file *schema.File) {
	if file != nil {
		c.Layers = append(c.Layers, &Layer{File: file, Source: source})
	}
}

// readFlag reads --settings. Its errors are those on which Claude Code refuses to start.
func (c *Config) readFlag() (*schema.File, error) {
	value := c.Options.Settings
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		text := textfile.Decode(InlinePath, []byte(value))
		if _, err := jsondoc.ParseStrict(text); err != nil {
			return nil, err
		}
		return schema.SettingsFormat.Parse(text), nil
	}
	path := c.fromStart(value)
	file := schema.SettingsFormat.ReadFS(c.Options.FS, path)
	if file == nil {
		return nil, fmt.Errorf("--settings: %s does not exist", path)
	}
	return file, nil
}

func (c *Config) fromStart(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Paths.Start, path)
}

// managedFiles returns the main file and the drop-ins, in byte order (managed-drop-ins).
func (c *Config) managedFiles() []string {
	dir := c.Paths.Managed
	if dir == "" {
		return nil
	}
	files := []string{filepath.Join(dir, schema.ManagedFile)}
	dropIns := filepath.Join(dir, schema.ManagedDropInsDir)
	entries, _ := c.Options.FS.ReadDir(dropIns) // an absent folder has none
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && filepath.Ext(name) == ".json" {
			files = append(files, filepath.Join(dropIns, name))
		}
	}
	return files
}

// checkEmptyPolicy handles a managed guard that is dropped when no other managed
// key loads. Claude Code then refuses to start, rather than run with no policy.
func (c *Config) checkEmptyPolicy() {
	var lostGuards []*schema.Fault
	for _, layer := range c.Layers {
		if layer.Source != Managed {
			continue
		}
		if len(layer.Kept.Members()) > 0 {
			return
		}
		for _, fault := range layer.Faults {
			if fault.Reach == schema.LosesHooks && len(fault.Lost.Children) > 0 {
				lostGuards = append(lostGuards, fault)
			}
		}
	}
	for _, fault := range lostGuards {
		fault.Reach = schema.StopsClient
	}
}
