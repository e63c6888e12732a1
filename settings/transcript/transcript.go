// Package transcript reads what hooks and permission rules really did from Claude Code's
// transcripts. It only reads, and streams files of any size.
//
// The entry points are [Hooks], [Calls] and [FindCall], each of which takes a [Query].
package transcript

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/sync/errgroup"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// A Query says which conversations to read.
type Query struct {
	// Config is that of the project. Its hooks are matched with those in the transcripts.
	Config      *settings.Config
	Since       time.Time // the zero time means all
	Session     string    // an id, or the start of one
	AllProjects bool
}

// Covers reports whether a call is within the query's time and session.
func (q Query) Covers(c *Call) bool {
	return !c.Time.Before(q.Since) && strings.HasPrefix(c.Session, q.Session)
}

// Coverage says how much was read, and what was not.
type Coverage struct {
	Sessions     int
	SkippedLines int     // cut off, malformed, too long, or about hooks in an unknown way
	Unreadable   []error // one for each file or folder
	// NewerVersion is the newest version of Claude Code in the transcripts, if hookpkg follows an older one.
	NewerVersion string
}

// An Outcome is what became of a call.
type Outcome string

// The outcomes.
const (
	Allowed  Outcome = "allowed"  // with no prompt
	Approved Outcome = "approved" // at a prompt
	Rejected Outcome = "rejected" // at a prompt
	Denied   Outcome = "denied"   // by a rule or the mode
	Blocked  Outcome = "blocked"  // by a hook
	Unknown  Outcome = "unknown"
)

// A Call is one use of a tool. Nothing in it is masked.
type Call struct {
	ID, Session string
	Time        time.Time
	Tool        string
	Input       json.RawMessage
	Dir, Mode   string // the current folder and the permission mode
	Agent       string // the type of the subagent that made it, if one did
	Outcome     Outcome
	By          string // what decided, as a phrase; empty if that is not recorded
}

// Payload returns the call as a part of a hook's input.
func (c *Call) Payload() *schema.Text {
	fields := map[string]any{"tool_name": c.Tool, "tool_input": c.Input, "tool_use_id": c.ID}
	if c.Mode != "" {
		fields["permission_mode"] = c.Mode
	}
	if (vfs.FS{}).IsDir(c.Dir) {
		fields["cwd"] = c.Dir
	}
	raw, _ := json.Marshal(fields) // an input that is not valid JSON shows when the empty payload is read
	return textfile.Decode("the call "+c.ID, raw)
}

// Calls returns the tool calls that keep accepts, oldest first.
func Calls(ctx context.Context, q Query, keep func(*Call) bool) (calls []*Call, coverage Coverage, err error) {
	coverage, err = q.read(ctx, visitor{call: func(c *Call) {
		if keep == nil || keep(c) {
			calls = append(calls, c)
		}
	}})
	slices.SortStableFunc(calls, func(a, b *Call) int { return cmp.Or(a.Time.Compare(b.Time), strings.Compare(a.Session, b.Session)) })
	return calls, coverage, err
}

// ErrNoCall reports an id that no logged call has, or that several end with.
var ErrNoCall = errors.New("run 'hookpkg log --calls' to see the ids")

// FindCall returns the latest call with this id, or else the one whose id ends with it.
func FindCall(ctx context.Context, q Query, id string) (*Call, error) {
	calls, _, err := Calls(ctx, q, func(c *Call) bool { return id != "" && strings.HasSuffix(c.ID, id) })
	if err != nil {
		return nil, err
	}
	for _, c := range slices.Backward(calls) {
		if c.ID == id {
			return c, nil
		}
	}
	switch {
	case len(calls) == 0 && !q.AllProjects:
		q.AllProjects = true
		return FindCall(ctx, q, id)
	case len(calls) == 0:
		return nil, fmt.Errorf("no transcript has the call %q; %w", id, ErrNoCall)
	case slices.ContainsFunc(calls, func(c *Call) bool { return c.ID != calls[0].ID }):
		return nil, fmt.Errorf("the ids of several calls end with %q; %w", id, ErrNoCall)
	}
	return calls[len(calls)-1], nil
}

// A visitor gets what the files hold, one thing at a time, in no particular order. Either function may be nil.
type visitor struct {
	call func(*Call)
	run  func(*run)
}

// A reading is the state that the readers of all files share.
type reading struct {
	Query
	visitor
	seed maphash.Seed

	mu       sync.Mutex
	coverage Coverage
	seen     map[uint64]struct{} // a resumed or forked conversation repeats lines
	sessions map[string]bool
	versions map[string]bool
}

func (q Query) read(ctx context.Context, v visitor) (Coverage, error) {
	r := &reading{Query: q, visitor: v, seed: maphash.MakeSeed(), seen: map[uint64]struct{}{}, sessions: map[string]bool{}, versions: map[string]bool{}}
	const mostReaders = 4 // each may hold a long line
	var readers errgroup.Group
	readers.SetLimit(min(runtime.GOMAXPROCS(0), mostReaders))
	for _, path := range r.files() {
		readers.Go(func() error { return r.readFile(ctx, path) })
	}
	err := readers.Wait()
	r.coverage.Sessions = len(r.sessions)
	newest := semver.MustParse(schema.ClaudeCodeVersion)
	for text := range r.versions {
		if version, err := semver.NewVersion(text); err == nil && version.GreaterThan(newest) {
			newest, r.coverage.NewerVersion = version, text
		}
	}
	return r.coverage, err
}

// folderName returns the name of the folder that holds a project's transcripts.
// Of a very long one it returns the start, which Claude Code follows with a hash.
func folderName(start string) (name string, whole bool) {
	const longest = 200
	units := utf16.Encode([]rune(start))
	for i, c := range units {
		if r := rune(c); r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			units[i] = '-'
		}
	}
	return string(utf16.Decode(units[:min(len(units), longest)])), len(units) <= longest
}

// files returns the transcripts that may hold what the query asks for.
func (r *reading) files() (paths []string) {
	if r.Config.Paths.Config == "" {
		return nil
	}
	var disk vfs.FS
	projects := filepath.Join(r.Config.Paths.Config, "projects")
	folders, err := disk.ReadDir(projects)
	r.noteUnreadable(err)
	own, whole := folderName(r.Config.Paths.Start)
	for _, folder := range folders {
		if !r.AllProjects && folder.Name() != own && (whole || !strings.HasPrefix(folder.Name(), own)) {
			continue
		}
		dir := disk.Real(filepath.Join(projects, folder.Name()))
		_ = disk.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			r.noteUnreadable(err)
			if err != nil || filepath.Ext(path) != ".jsonl" || !strings.HasPrefix(path, dir+string(filepath.Separator)+r.Session) {
				return nil //nolint:nilerr // it is noted, and the other files are still read
			}
			switch info, err := disk.Stat(path); {
			case err == nil && !info.Mode().IsRegular():
				r.noteUnreadable(fmt.Errorf("%s is not a file", path))
			case err != nil || !info.ModTime().Before(r.Since):
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

func (r *reading) noteUnreadable(err error) {
	if err != nil && !textfile.Absent(err) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.coverage.Unreadable = append(r.coverage.Unreadable, err)
	}
}

// once calls visit, under the lock, unless something with this key has been visited.
func (r *reading) once(key string, visit func()) {
	sum := maphash.String(r.seed, key)
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, repeated := r.seen[sum]; !repeated {
		r.seen[sum] = struct{}{}
		visit()
	}
}
