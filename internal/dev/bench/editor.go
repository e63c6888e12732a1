//go:build linux && realclient

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

func languageServer(b *bench) {
	dir := b.project("edited", 10, 50)
	lint := command(dir, "hookpkg", "lint")
	if b.timeAll(b.rounds, lint); b.err != nil {
		return
	}
	var edit time.Duration
	edit, b.err = timeEdits(b.ctx, filepath.Join(dir, ".claude/settings.json"), 5*b.rounds)
	fmt.Printf("  %-58s %8.1f ms\n", "from an edit to its diagnostics", edit.Seconds()*1000)
	b.atMost("an edit / hookpkg lint", edit.Seconds()*1000/lint.ms, 0.5)
}

// timeEdits returns the median time that the server takes to answer a change of a file.
func timeEdits(ctx context.Context, path string, rounds int) (time.Duration, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	server := exec.CommandContext(ctx, "hookpkg", "lsp")
	text, readErr := os.ReadFile(path)
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(readErr, inErr, outErr, server.Start()); err != nil {
		return 0, err
	}
	published := make(chan struct{}, 1)
	stream := jsonrpc2.NewBufferedStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in}, jsonrpc2.VSCodeObjectCodec{})
	conn := jsonrpc2.NewConn(ctx, stream, jsonrpc2.HandlerWithError(func(context.Context, *jsonrpc2.Conn, *jsonrpc2.Request) (any, error) {
		published <- struct{}{}
		return nil, nil
	}))
	times := make([]time.Duration, rounds)
	for i := range times {
		change := object{"textDocument": object{"uri": "file://" + path}, "contentChanges": []object{{"text": string(text) + strings.Repeat(" ", i)}}}
		start := time.Now()
		if err := conn.Notify(ctx, "textDocument/didChange", change); err != nil {
			return 0, err
		}
		select {
		case <-published:
			times[i] = time.Since(start)
		case <-conn.DisconnectNotify():
			return 0, errors.New("the language server has ended")
		}
	}
	slices.Sort(times)
	return times[rounds/2], nil
}
