package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

// compile returns the package m/p, which may import m/internal/q.
func compile(t *testing.T, public, internal string) []*types.Package {
	t.Helper()
	fset, known := token.NewFileSet(), importer{}
	for _, pkg := range [][2]string{{"m/internal/q", "package q;" + internal}, {"m/p", "package p;" + public}} {
		file, err := parser.ParseFile(fset, "", pkg[1], 0)
		if err != nil {
			t.Fatal(err)
		}
		config := types.Config{Importer: known}
		if known[pkg[0]], err = config.Check(pkg[0], fset, []*ast.File{file}, nil); err != nil {
			t.Fatal(err)
		}
	}
	return []*types.Package{known["m/p"]}
}

func TestIncompatibilities(t *testing.T) {
	const (
		released = `type T struct{ A int }; func (T) M() {}; func F(T) {}`
		moved    = `import "m/internal/q"; type T = q.U; func F(T) {}`
	)
	for _, tt := range []struct{ name, public, internal, want string }{
		{"an added function", released + `; func G() {}`, "", ""},
		{"a removed function", `type T struct{ A int }; func (T) M() {}`, "", "F: removed"},
		{"an added parameter", `type T struct{ A int }; func (T) M() {}; func F(T, int) {}`, "", "F: changed"},
		{"a moved type", moved, `type U struct{ A int }; func (U) M() {}`, ""},
		{"a moved type without its field", moved, `type U struct{}; func (U) M() {}`, "T.A: removed"},
		{"a moved type without its method", moved, `type U struct{ A int }`, "T.M: removed"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := strings.Join(incompatibilities(compile(t, released, ""), compile(t, tt.public, tt.internal)), "\n")
			if !strings.Contains(got, tt.want) || (got == "") != (tt.want == "") {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
	if got := incompatibilities(compile(t, released, ""), nil); len(got) != 1 {
		t.Errorf("a removed package: got %q, want one break", got)
	}
}
