package registry

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/settings"
)

// Repairs returns the requests that make the files and settings of a scope, or
// of all three if it is empty, agree with the locks. It fetches a locked
// commit only if the bundle lacks a file. Where a fetch fails or a
// lock is damaged, the requests for the other bundles come with the error.
// Files that no lock records are kept.
func (r *Registry) Repairs(ctx context.Context, scope settings.Source) (requests []Request, failure error) {
	return r.repairs(ctx, scope, false)
}

// ForcedRepairs is [Registry.Repairs], but also deletes the files in a bundle's folder that its lock does not record.
func (r *Registry) ForcedRepairs(ctx context.Context, scope settings.Source) (requests []Request, failure error) {
	return r.repairs(ctx, scope, true)
}

func (r *Registry) repairs(ctx context.Context, scope settings.Source, force bool) (requests []Request, failure error) {
	all, err := r.Installed(scope)
	if err != nil {
		return nil, err
	}
	for _, installed := range all {
		request := repair{Installed: installed, force: force}
		if installed.Err != nil && !installed.gone() {
			failure = errors.Join(failure, message.Refusef("%w; %s", installed.Err, installed.lockAdvice()))
			continue
		}
		if installed.Lock != nil {
			if request.bundle, err = r.fetchIfLacking(ctx, installed); err != nil {
				failure = errors.Join(failure, fmt.Errorf("cannot repair %s: %w", installed.Name, err))
				continue
			}
		}
		requests = append(requests, request)
	}
	return requests, failure
}

// gone reports whether only a bundle's handlers are left.
func (i *Installed) gone() bool {
	if !errors.Is(i.Err, fs.ErrNotExist) {
		return false
	}
	disk, _, err := tree.Scan(i.path("."))
	return len(disk) == 0 && err == nil
}

func (r *Registry) fetchIfLacking(ctx context.Context, installed *Installed) (*Bundle, error) {
	disk, _, err := tree.Scan(installed.path("."))
	if _, whole := lockedFiles(installed.Lock, disk); whole || err != nil {
		return nil, err
	}
	return r.locked(ctx, installed, true)
}

type repair struct {
	*Installed
	bundle *Bundle // nil if the folder had every file's content
	force  bool
}

func (r repair) scope() settings.Source { return r.Target.Scope }

func (r repair) plan(p *planner) error {
	h, err := p.readBundle(r.Target.Scope, r.Name)
	switch {
	case err != nil:
		return err
	case errors.Is(h.Err, fs.ErrNotExist) && len(h.disk) == 0:
		return Remove{Scope: r.Target.Scope, Name: r.Name}.plan(p) // only its handlers are left
	case h.Err != nil:
		return message.Refusef("%w; %s", h.Err, h.lockAdvice())
	}
	pluginFiles, whole := lockedFiles(h.Lock, h.disk)
	if !whole {
		if pluginFiles, err = r.fetchedFiles(h); err != nil {
			return err
		}
	}
	if err := r.handleUnknown(p, h); err != nil {
		return err
	}
	h.scope.check(h.Name)
	to := *h.Lock
	to.Handlers = to.Handlers[:0:0]
	for _, handler := range wanted(h.Target.Store, h.Lock) {
		to.Handlers = append(to.Handlers, locked(handler, handler.Node))
	}
	_, err = p.configure(h, Repairs, &to, pluginFiles, nil, h.options())
	return err
}

// handleUnknown decides about the files that are not in the lock, which only the user can restore.
func (r repair) handleUnknown(p *planner, h *bundleState) error {
	var unknown, missing []string
	statuses := compareFiles(h.Lock, h.disk)
	for _, name := range slices.Sorted(maps.Keys(statuses)) {
		switch statuses[name] {
		case fileUnknown:
			unknown = append(unknown, name)
		case fileMissing:
			missing = append(missing, name)
		}
	}
	if r.force || len(unknown) == 0 {
		h.discarded = unknown
		return nil
	}
	for _, name := range unknown {
		inTheWay := func(locked string) bool { return tree.Within(name, locked) || tree.Within(locked, name) }
		if h.disk[name].Mode != tree.Link && slices.ContainsFunc(missing, inTheWay) {
			return message.Refusef("cannot repair %s: %s is not in the lock, and is in the way of a file that is; move it, or pass --force to delete it", h.Name, h.path(name))
		}
	}
	if unknown = withoutParentsOf(unknown, fingerprints(h.Lock)); len(unknown) > 0 {
		p.warn("%s: kept %s that the lock does not record (%s); pass --force to delete such files",
			h.Name, message.Count(len(unknown), "file"), strings.Join(message.FirstFew(unknown), ", "))
	}
	return nil
}

// fetchedFiles returns the source's files, if they are the ones that the lock records.
func (r repair) fetchedFiles(h *bundleState) (tree.Files, error) {
	if r.bundle == nil {
		return nil, errMeanwhile
	}
	fetched, pluginFiles, err := r.bundle.lock(h.Target, h.Name)
	if err != nil {
		return nil, err
	}
	switch differing := differingFiles(h.Lock, fetched); {
	case len(differing) == 0:
		return pluginFiles, nil
	case h.Lock.Commit == "":
		return nil, message.Refusef("%s has changed since %s was installed, so the locked files cannot be restored; "+
			"run 'hookpkg update %[2]s' to install the current ones", h.Lock.Source, h.Name)
	default:
		return nil, message.Refusef("cannot repair %s: %s in commit %.12s does not match the digest in %s; "+
			"restore the lock from git, or run 'hookpkg update %[1]s --force'",
			h.Name, differing[0], h.Lock.Commit, h.path(plugin.LockFile))
	}
}
