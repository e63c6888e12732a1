// Apidiff fails if the module's Go API is incompatible with the released one.
//
//	go run -C .ci/apidiff .            # check
//	go run -C .ci/apidiff . -release   # make today's API the released one
//
// It calls golang.org/x/exp/apidiff as a library, because that module's command
// reports a type as changed when it has only moved and left an alias. This is a
// module of its own, so that hookpkg does not depend on what it imports.
package main

import (
	"bytes"
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// baseline holds the export data of each public package at commit 15d718e, by import path.
const baseline = "released.gob"

func main() {
	release := flag.Bool("release", false, "write the baseline instead of comparing with it")
	flag.Parse()
	if err := run(*release); err != nil {
		fmt.Fprintln(os.Stderr, "apidiff:", err)
		os.Exit(1)
	}
}

func run(release bool) error {
	current, err := loadPublic("../..")
	if err != nil {
		return err
	}
	if release {
		return writeBaseline(current)
	}
	released, err := readBaseline()
	if err != nil {
		return err
	}
	if breaks := incompatibilities(released, current); len(breaks) > 0 {
		return fmt.Errorf("the released API is broken:\n%s", strings.Join(breaks, "\n"))
	}
	return nil
}

func writeBaseline(pkgs []*types.Package) error {
	exports := map[string][]byte{}
	for _, pkg := range pkgs {
		var data bytes.Buffer
		// An empty file set keeps file names out of the baseline.
		if err := gcexportdata.Write(&data, token.NewFileSet(), pkg); err != nil {
			return err
		}
		exports[pkg.Path()] = data.Bytes()
	}
	var file bytes.Buffer
	if err := gob.NewEncoder(&file).Encode(exports); err != nil {
		return err
	}
	return os.WriteFile(baseline, file.Bytes(), 0o644)
}

func readBaseline() ([]*types.Package, error) {
	file, err := os.ReadFile(baseline)
	if err != nil {
		return nil, err
	}
	var exports map[string][]byte
	if err := gob.NewDecoder(bytes.NewReader(file)).Decode(&exports); err != nil {
		return nil, fmt.Errorf("reading %s: %w", baseline, err)
	}
	var pkgs []*types.Package
	fset, imports := token.NewFileSet(), map[string]*types.Package{}
	for _, path := range slices.Sorted(maps.Keys(exports)) {
		pkg, err := gcexportdata.Read(bytes.NewReader(exports[path]), fset, imports, path)
		if err != nil {
			return nil, fmt.Errorf("reading %s in %s: %w", path, baseline, err)
		}
		pkgs = append(pkgs, pkg)
	}
	return pkgs, nil
}

// loadPublic returns the packages in dir that another module can import.
func loadPublic(dir string) ([]*types.Package, error) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports}, "./...")
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the module does not compile")
	}
	var public []*types.Package
	for _, pkg := range loaded {
		if pkg.Name != "main" && !isInternal(pkg.Types) {
			public = append(public, pkg.Types)
		}
	}
	return public, nil
}

func isInternal(pkg *types.Package) bool {
	return strings.Contains(pkg.Path()+"/", "/internal/")
}

// incompatibilities describes each change that can break a program written for the released packages.
func incompatibilities(released, current []*types.Package) []string {
	var breaks []string
	var pairs [][2]*types.Package
	for _, old := range released {
		i := slices.IndexFunc(current, func(pkg *types.Package) bool { return pkg.Path() == old.Path() })
		if i < 0 {
			breaks = append(breaks, old.Path()+": removed")
			continue
		}
		undoMoves(old, current[i])
		pairs = append(pairs, [2]*types.Package{old, current[i]})
	}
	// One package's signatures use another's types, so every move is undone before any comparison.
	for _, pair := range pairs {
		for _, change := range apidiff.Changes(pair[0], pair[1]).Changes {
			if !change.Compatible {
				breaks = append(breaks, pair[0].Path()+": "+change.Message)
			}
		}
	}
	return breaks
}

// undoMoves treats an internal type that a released name is an alias of as if
// it were declared under that name. Its fields and methods are then compared,
// and not the package that it happens to be in.
func undoMoves(old, current *types.Package) {
	for _, name := range old.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		for _, pkg := range []*types.Package{old, current} {
			alias, ok := pkg.Scope().Lookup(name).(*types.TypeName)
			if !ok {
				continue
			}
			if named, ok := types.Unalias(alias.Type()).(*types.Named); ok && named.Obj().Pkg() != nil && isInternal(named.Obj().Pkg()) {
				*named.Obj() = *types.NewTypeName(token.NoPos, pkg, name, named)
			}
		}
	}
}
