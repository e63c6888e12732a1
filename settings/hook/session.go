package hook

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/hookpkg/hookpkg/internal/procgroup"
	"github.com/hookpkg/hookpkg/settings"
)

// A Session stands in for one session of Claude Code. Its occurrences share a
// session_id, and a prompt_id until the next prompt.
type Session struct {
	config  *settings.Config
	environ []string

	id, promptID string
	scratch      string // holds the transcript and the env file; made by the first run

	mu      sync.Mutex
	started []*exec.Cmd
}

// NewSession starts a session in which Claude Code has this environment. A
// session that runs hooks must be closed.
func NewSession(config *settings.Config, environ []string) *Session {
	id := newID()
	return &Session{
		config: config, environ: environ, id: id, promptID: newID(),
		scratch: filepath.Join(os.TempDir(), "hookpkg-"+id),
	}
}

// newID returns a random UUID.
func newID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func (s *Session) transcript() string { return filepath.Join(s.scratch, s.id+".jsonl") }
func (s *Session) envFile() string    { return filepath.Join(s.scratch, "env.sh") }

// prepare makes the files that hooks expect to find, empty unless they exist.
func (s *Session) prepare() error {
	if err := os.MkdirAll(s.scratch, 0o700); err != nil {
		return err
	}
	for _, path := range []string{s.transcript(), s.envFile()} {
		f, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		if err := f.Close(); err != nil {
			return err
		}
	}
	return nil
}

// track remembers a started command's group for EndChildren.
func (s *Session) track(cmd *exec.Cmd) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.started = append(s.started, cmd)
}

// EndChildren ends the processes that finished hooks have left running. Claude Code lets them live.
func (s *Session) EndChildren() {
	for _, cmd := range s.started {
		_ = procgroup.Kill(cmd) // most have left none
	}
	s.started = nil
}

// Close removes the session's files.
func (s *Session) Close() error { return os.RemoveAll(s.scratch) }
