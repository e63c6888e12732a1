// Package lsp is the language server. It has no rules of its own: findings and fixes
// come from lint, and completions and descriptions from the published schemas.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/vfs"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// A Server serves one editor. It handles one message at a time.
type Server struct {
	Paths      settings.Paths
	SearchPath string // the PATH that hooks get
	Version    string

	documents map[string]*document // the open ones, by URI
	schemas   map[string]object    // by name
	shutDown  bool
}

// A document is a file as the editor has it, saved or not.
type document struct {
	*textfile.File
	uri      string
	findings []*lint.Diagnostic
}

// ErrNoShutdown reports an editor that went away without asking the server to shut down.
var ErrNoShutdown = errors.New("the editor closed the connection without a shutdown request")

// Serve answers an editor until it sends exit, closes its stream, or ctx ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s.documents, s.schemas = map[string]*document{}, map[string]object{}
	stream := struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out}
	conn := jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(stream, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(s.handle))
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-conn.DisconnectNotify():
	}
	if !s.shutDown {
		return ErrNoShutdown
	}
	return nil
}

func (s *Server) handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (result any, err error) {
	// A bug that one buffer triggers must not end the service for the others.
	defer func() {
		if cause := recover(); cause != nil {
			err = &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprint("hookpkg has a bug: ", cause)}
		}
	}()
	var p params
	if request.Params != nil && json.Unmarshal(*request.Params, &p) != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "the parameters have the wrong form"}
	}
	switch request.Method {
	case "initialize":
		return s.capabilities(), nil
	case "shutdown":
		s.shutDown = true
		return nil, nil
	case "exit":
		return nil, conn.Close()
	case "textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "textDocument/didClose":
		return nil, s.update(ctx, conn, request.Method, p)
	}
	answer := questions[request.Method]
	switch doc := s.documents[p.TextDocument.URI]; {
	case answer == nil && !request.Notif:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: request.Method + " is not supported"}
	case answer != nil && doc != nil:
		return answer(s, doc, p), nil
	}
	return nil, nil
}

// questions are the requests about an open document.
var questions = map[string]func(*Server, *document, params) any{
	"textDocument/codeAction": (*Server).codeActions,
	"textDocument/completion": (*Server).complete,
	"textDocument/hover":      (*Server).hover,
	"textDocument/definition": (*Server).definition,
}

func (s *Server) capabilities() object {
	const wholeText = 1
	return object{
		"serverInfo": object{"name": "hookpkg", "version": s.Version},
		"capabilities": object{
			"textDocumentSync":   object{"openClose": true, "change": wholeText, "save": true},
			"codeActionProvider": object{"codeActionKinds": []string{"quickfix"}},
			"completionProvider": object{"triggerCharacters": []string{`"`, "|"}},
			"hoverProvider":      true,
			"definitionProvider": true,
		},
	}
}

// update follows a document, and then checks all of them, since a script's findings depend on its handler.
func (s *Server) update(ctx context.Context, conn *jsonrpc2.Conn, method string, p params) error {
	uri, text := p.TextDocument.URI, p.TextDocument.Text
	publish := func(uri string, diagnostics []diagnostic) error {
		return conn.Notify(ctx, "textDocument/publishDiagnostics", object{"uri": uri, "diagnostics": append([]diagnostic{}, diagnostics...)})
	}
	if n := len(p.ContentChanges); n > 0 {
		text = p.ContentChanges[n-1].Text
	}
	switch path := pathOf(uri); {
	case path == "":
		return nil
	case method == "textDocument/didClose":
		delete(s.documents, uri)
		if err := publish(uri, nil); err != nil {
			return err
		}
	case method != "textDocument/didSave":
		s.documents[uri] = &document{File: textfile.Decode(path, []byte(text)), uri: uri}
	}
	for doc, diagnostics := range s.check(ctx) {
		if err := publish(doc.uri, diagnostics); err != nil {
			return err
		}
	}
	return nil
}

// files returns the disk with the open documents laid over it.
func (s *Server) files() vfs.FS {
	var disk vfs.FS
	open := map[string]vfs.File{}
	for _, doc := range s.documents {
		open[disk.Real(doc.Path)] = vfs.File{Data: append([]byte{}, doc.Text...)}
	}
	return disk.Overlay(open)
}
