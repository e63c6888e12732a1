package lint

import (
	"context"
	"errors"
	"slices"

	"github.com/hookpkg/hookpkg/internal/txn"
)

// Apply makes the changes in one transaction, after waiting for other writers. If a file
// has changed since [Repair] read it, Apply works out the fixes again, and p then
// describes those.
func (p *Plan) Apply(ctx context.Context) (err error) {
	// Claude Code and editors take no lock, so even a plan made under the lock can be outdated.
	const attempts = 3
	for range attempts {
		if err = p.attempt(ctx); !errors.Is(err, txn.ErrChanged) {
			break
		}
	}
	return err
}

func (p *Plan) attempt(ctx context.Context) error {
	var paths []string
	for _, c := range p.Changes {
		paths = append(paths, c.Path)
	}
	lock, err := txn.Acquire(ctx, paths...)
	if err != nil {
		return err
	}
	defer lock.Release()
	if _, err := lock.Recover(); err != nil {
		return err
	}
	outdated := p.write(lock)
	if !errors.Is(outdated, txn.ErrChanged) || p.request == nil {
		return outdated
	}
	fresh, err := Repair(ctx, *p.request)
	if err != nil {
		return err
	}
	*p = *fresh
	if slices.ContainsFunc(p.Changes, func(c *Change) bool { return !slices.Contains(paths, c.Path) }) {
		return outdated // the next attempt locks the other files too
	}
	return p.write(lock)
}

func (p *Plan) write(lock *txn.Lock) error {
	files := make([]txn.File, len(p.Changes))
	for i, c := range p.Changes {
		files[i] = txn.File{Path: c.Path, Executable: c.Executable}
		if c.New != nil {
			files[i].Old, files[i].New = c.Old, c.New
		}
	}
	t := lock.Begin()
	t.Write(files...)
	return t.Commit()
}
