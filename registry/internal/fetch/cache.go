package fetch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/registry/internal/source"
)

// The cache holds one git pack for each commit of each repository, without history.
// Reading one computes every object's id again, so a damaged pack is never used.
// Any failure only means that the commit is fetched from its source.

const cacheLifetime = 90 * 24 * time.Hour

// cacheFile returns where a commit is kept, or "". The address counts, because
// being in the cache stands for having been on one of that repository's branches or tags.
func (f *Fetcher) cacheFile(url, commit string) string {
	if f.Cache == "" || !source.IsCommit(commit) || len(commit) != 40 {
		return ""
	}
	sum := sha256.Sum256([]byte(url))
	return filepath.Join(f.Cache, fmt.Sprintf("%x-%s.pack", sum[:8], commit))
}

// readCached fills in a snapshot from the cache, and reports whether it could.
func (f *Fetcher) readCached(ctx context.Context, s *Snapshot, commit string) bool {
	file := f.cacheFile(s.Source.URL, commit)
	if file == "" || f.AskSource || s.Source.Unresolved() || f.prepare() != nil {
		return false
	}
	if f.cached[file] == nil {
		dir, err := f.unpack(ctx, file)
		if err != nil {
			return false
		}
		if f.cached[file], _, err = f.readCommit(ctx, dir, commit); err != nil {
			return false
		}
		if !f.ReadOnly {
			_ = os.Chtimes(file, time.Now(), time.Now())
		}
	}
	s.Tree, s.Commit = f.cached[file], commit
	return true
}

// unpack makes a repository of a pack, and returns its folder.
func (f *Fetcher) unpack(ctx context.Context, file string) (string, error) {
	pack, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer func() { _ = pack.Close() }()
	dir, err := os.MkdirTemp(f.scratch, "cached")
	if err != nil {
		return "", err
	}
	if _, err := f.Git.Output(ctx, dir, "init", "--quiet", "--template="); err != nil {
		return "", err
	}
	index := f.Git.Command(ctx, dir, "git", "index-pack", "--stdin")
	index.Stdin = pack
	_, err = git.Run(ctx, index)
	return dir, err
}

// keep adds a snapshot's commit, which is in the clone in dir, to the cache.
func (f *Fetcher) keep(ctx context.Context, s *Snapshot, dir string) {
	file := f.cacheFile(s.Source.URL, s.Commit)
	if file == "" || f.ReadOnly || os.MkdirAll(f.Cache, 0o700) != nil {
		return
	}
	objects, err := f.Git.Output(ctx, dir, "rev-list", "--objects", "--no-walk", s.Commit, "--")
	if err != nil {
		return
	}
	pack, err := os.CreateTemp(f.Cache, "*.tmp")
	if err != nil {
		return
	}
	write := f.Git.Command(ctx, dir, "git", "pack-objects", "--quiet", "--stdout", "--window=0")
	write.Stdin, write.Stdout = strings.NewReader(string(objects)), pack
	if err = write.Run(); pack.Close() != nil || err != nil || os.Rename(pack.Name(), file) != nil {
		_ = os.Remove(pack.Name())
	}
	entries, _ := os.ReadDir(f.Cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLifetime {
			_ = os.Remove(filepath.Join(f.Cache, entry.Name()))
		}
	}
}
