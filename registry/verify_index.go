package registry

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
)

// A storeIndex is what the next commit would hold of a store, which is what teammates get.
type storeIndex struct {
	states map[string]git.State
	err    error
}

// indexOf asks git once for all the bundles of a store.
func (r *Registry) indexOf(ctx context.Context, store plugin.Store) storeIndex {
	index, known := r.indexes[store.Dir]
	if root := git.Root(store.Dir); !known && root != "" {
		index.states, index.err = git.Indexed(ctx, root, store.Dir)
		r.indexes[store.Dir] = index
	}
	return index
}

// indexDrift finds what is right on this disk, and would be wrong in a clone.
func (h *bundleState) indexDrift(index storeIndex) (drift []Drift) {
	if index.err != nil {
		d := h.drift(h.path("."), "what is committed of it was not checked: %v", index.err)
		d.Harmless = true
		return []Drift{d}
	}
	prints := fingerprints(h.Lock)
	for _, name := range slices.Sorted(maps.Keys(prints)) {
		if prints[name].mode == tree.Executable && index.states[h.path(name)] == git.Plain {
			drift = append(drift, h.drift(h.path(name), "git has the file without its execute bit, so it cannot start in a clone").
				withRemedy("Record execute bits with 'git add --chmod=+x FILE', and commit."))
		}
	}
	for _, name := range h.litter {
		// Python would run bytecode in place of the script that the lock vouches for.
		if strings.HasSuffix(name, ".pyc") && index.states[h.path(name)].Tracked() {
			drift = append(drift, h.drift(h.path(name), "the file is committed but is not in the lock").withRemedy("Delete committed bytecode with git rm."))
		}
	}
	return drift
}
