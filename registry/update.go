package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/source"
)

// An Update is an installed bundle whose source has a different version now.
type Update struct {
	Installed *Installed
	Newest    *Bundle
	From, To  string // the two commits, or else the two versions
}

// Updates fetches the newest version of each bundle, and returns those that differ.
// If a source cannot be fetched, the other bundles' updates come with the error.
func (r *Registry) Updates(ctx context.Context, bundles []*Installed) (updates []Update, failure error) {
	for _, installed := range bundles {
		u, outdated := Update{Installed: installed}, false
		var err error
		if u.Newest, err = r.Newest(ctx, installed); err == nil {
			u.From, u.To, outdated, err = installed.Outdated(u.Newest)
		}
		if err != nil {
			failure = errors.Join(failure, fmt.Errorf("cannot update %s: %w", installed.Name, err))
		} else if outdated {
			updates = append(updates, u)
		}
	}
	return updates, failure
}

// Repin fetches a bundle at another ref, which it follows from then on. HEAD is the default branch.
func (r *Registry) Repin(ctx context.Context, installed *Installed, ref string) (u Update, err error) {
	moved := *installed
	if installed.Lock != nil {
		lock := *installed.Lock
		if lock.Ref, moved.Lock = ref, &lock; ref == "HEAD" {
			lock.Ref = ""
		}
		if plugin.CheckName(lock.Source) == nil {
			return u, message.Usagef("%s is built in, so it has no branches or tags", installed.Name)
		}
	}
	if u.Newest, err = r.Newest(ctx, &moved); err != nil {
		return u, fmt.Errorf("cannot update %s: %w", installed.Name, err)
	}
	u.Installed = installed
	u.From, u.To, _, err = installed.Outdated(u.Newest)
	return u, err
}

// ReadLog fetches the subjects of the commits that an update brings, for [Change.Log].
func (r *Registry) ReadLog(ctx context.Context, u Update) (err error) {
	src, from, to := u.Newest.source, u.Installed.Lock.Commit, u.Newest.commit
	if remote := u.Newest.remote; remote.Commit != "" {
		from, to = u.Installed.Lock.Remote.Commit, remote.Commit
		if src, err = source.Recorded(remote.Source, remote.Ref, u.Installed.Target.Project); err != nil {
			return err
		}
	}
	if from != "" && to != "" && from != to {
		u.Newest.log, err = r.fetcher.Log(ctx, src, from, to)
	}
	return err
}

// NewerTag returns the highest version tag that a bundle's ref keeps out, or "".
// It knows only the sources that [Registry.Updates] or [Registry.Newest] has reached.
func (r *Registry) NewerTag(installed *Installed) string {
	if installed.Lock == nil {
		return ""
	}
	src, err := installed.source()
	if err != nil {
		return "" // Newest has reported it
	}
	return r.fetcher.NewerTag(src)
}

// Unanswered returns the new version's options that have no valid value yet.
func (u Update) Unanswered() []Option {
	lock := u.Installed.Lock
	return slices.DeleteFunc(slices.Clone(u.Newest.Options), func(o Option) bool {
		return o.Check(cmp.Or(lock.Options[o.Key], lock.RequiredOptions[o.Key])) == nil || slices.Contains(lock.Secrets, o.Key)
	})
}

// Request returns the request that installs the new version in place of the old one.
func (u Update) Request(options map[string]string, force bool) Install {
	return Install{
		Bundle: u.Newest, Scope: u.Installed.Target.Scope, As: u.Installed.Name,
		Options: options, HooksOnly: u.Installed.Lock.HooksOnly, Force: force,
		automatic: u.Installed.Lock.Automatic, link: u.Installed.Lock.Linked && len(u.Installed.Lock.RequiredBy) > 0,
	}
}

// Outdated reports whether a bundle from [Registry.Newest] differs from the
// installed one, and returns the two commits, or else the two versions.
func (i *Installed) Outdated(newest *Bundle) (from, to string, outdated bool, err error) {
	lock, _, err := newest.lock(i.Target, i.Name)
	if err != nil {
		return "", "", false, err
	}
	from, to = i.Lock.Revision(), lock.Revision()
	return from, to, from != to || len(differingFiles(i.Lock, lock))+len(differingParts(i.Target.Store, i.Lock, lock)) > 0, nil
}
