package registry

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
)

// A secretsFile is the file in a bundle's data folder that holds its sensitive options.
// Bundles of one name share that folder, so the file lists the stores that use it.
type secretsFile struct {
	stores []string
	values map[string]string // by their variables
}

const usedBy = " used by "

func (p *planner) secretsPath(lock *plugin.Lock) string {
	return filepath.Join(lock.DataDir(p.config.Paths.Config), plugin.SecretsFile)
}

func parseSecrets(path string, raw []byte) (*secretsFile, error) {
	v := &secretsFile{values: map[string]string{}}
	for line := range strings.Lines(string(raw)) {
		if !strings.HasPrefix(line, "#") {
			break
		}
		if store, err := strconv.Unquote(strings.TrimSpace(strings.TrimPrefix(line, "#"+usedBy))); err == nil {
			v.stores = append(v.stores, store)
		}
	}
	file, err := shell.Parse(string(raw), shell.Bash)
	if err != nil {
		return nil, message.Refusef("%s: it is not a valid shell script; fix or delete it", path) // the cause may quote a secret
	}
	for node := range syntax.Preorder(file) {
		if assign, ok := node.(*syntax.Assign); ok && assign.Name != nil && assign.Value != nil {
			v.values[assign.Name.Value], _ = shell.Literal(assign.Value)
		}
	}
	return v, nil
}

// format returns the file, or nil if it has no values or no store uses it.
func (v *secretsFile) format() []byte {
	maps.DeleteFunc(v.values, func(_, value string) bool { return value == "" })
	if len(v.values) == 0 || len(v.stores) == 0 {
		return nil
	}
	text := []byte("# Sensitive options, written by hookpkg and read by the bundle's launcher.\n")
	for _, store := range v.stores {
		text = fmt.Appendf(text, "#%s%q\n", usedBy, store)
	}
	for _, variable := range slices.Sorted(maps.Keys(v.values)) {
		text = fmt.Appendf(text, "export %s=%s\n", variable, shell.Quote(v.values[variable]))
	}
	return text
}

// saveSecrets plans to save sensitive values, and returns the keys whose values
// change and those that are left without one.
func (p *planner) saveSecrets(s *scopePlan, lock *plugin.Lock, secrets map[string]string) (changed, unset []string, err error) {
	if len(lock.Secrets) == 0 {
		return nil, nil, nil
	}
	if p.config.Paths.Config == "" {
		return nil, nil, fmt.Errorf("there is no home folder for the sensitive options of %s: set HOME or CLAUDE_CONFIG_DIR", lock.Name)
	}
	err = p.editSecrets(lock, func(v *secretsFile) {
		for _, key := range slices.Sorted(maps.Keys(secrets)) {
			if variable := plugin.OptionVariable(key); v.values[variable] != secrets[key] {
				v.values[variable], changed = secrets[key], append(changed, key)
			}
		}
		if len(v.values) > 0 && !slices.Contains(v.stores, s.Store.Dir) {
			v.stores = append(v.stores, s.Store.Dir)
		}
		for _, key := range lock.Secrets {
			if _, hasDefault := lock.Defaults[key]; !hasDefault && v.values[plugin.OptionVariable(key)] == "" {
				unset = append(unset, key)
			}
		}
	})
	return changed, unset, err
}

// removeSecrets plans to delete a bundle's sensitive values, unless another store uses them.
func (p *planner) removeSecrets(s *scopePlan, lock *plugin.Lock) error {
	if lock == nil || len(lock.Secrets) == 0 || p.config.Paths.Config == "" {
		return nil
	}
	return p.editSecrets(lock, func(v *secretsFile) {
		v.stores = slices.DeleteFunc(v.stores, func(store string) bool { return store == s.Store.Dir })
	})
}

func (p *planner) editSecrets(lock *plugin.Lock, edit func(*secretsFile)) error {
	file, err := p.file(p.secretsPath(lock))
	if err != nil {
		return err
	}
	v, err := parseSecrets(file.Path, file.New)
	if err != nil {
		return err
	}
	edit(v)
	file.New, file.Perm = v.format(), 0o600
	return nil
}
