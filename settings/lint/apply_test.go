package lint

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/hookpkg/hookpkg/internal/txn"
)

func TestApplyWaitsForAnotherWriterAndKeepsItsEdit(t *testing.T) {
	const name = ".claude/settings.json"
	req := layProject(t, map[string]string{name: `{"a": 1,}`})
	plan, err := Repair(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(req.Paths.Start, name)
	lock, err := txn.Acquire(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := plan.Apply(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want to wait until the context ends", err)
	}

	applied := make(chan error)
	go func() { applied <- plan.Apply(t.Context()) }()
	other := lock.Begin()
	other.Write(txn.File{Path: path, Old: []byte(`{"a": 1,}`), New: []byte(`{"a": 1, "b": 2,}`)})
	err = other.Commit()
	lock.Release()
	if err := errors.Join(err, <-applied); err != nil {
		t.Fatal(err)
	}
	if got := readFile(t, req.Paths.Start, name); got != `{"a": 1, "b": 2}` {
		t.Errorf("got %s, want the other writer's content, fixed", got)
	}
}
