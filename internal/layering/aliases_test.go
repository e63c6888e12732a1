package layering

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A program outside the module cannot import an internal package. It can name
// an internal type only if a public package has an alias for it.
func TestPublicAPIUsesOnlyNameableTypes(t *testing.T) {
	api := publicAPI{aliased: map[*types.TypeName]bool{}, usedBy: map[*types.TypeName]string{}}
	for _, pkg := range publicPackages(t) {
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			if named, ok := types.Unalias(object.Type()).(*types.Named); ok {
				if _, isType := object.(*types.TypeName); isType {
					api.aliased[named.Obj()] = true
				}
			}
			api.visit(object.Type(), pkg.Name()+"."+name)
		}
	}
	internal := 0
	for name, user := range api.usedBy {
		if !strings.Contains(name.Pkg().Path(), "/internal/") {
			continue
		}
		if internal++; !api.aliased[name] {
			t.Errorf("%s uses %s, which has no public alias", user, name.Type())
		}
	}
	if internal == 0 {
		t.Error("the search found no internal type, not even schema.Node")
	}
}

// publicPackages returns the packages that another module can import, as the compiler exports them.
func publicPackages(t *testing.T) []*types.Package {
	t.Helper()
	list := func(args ...string) []string {
		out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimSpace(string(out)), "\n")
	}
	paths := slices.DeleteFunc(list(module+"..."), func(path string) bool {
		return strings.Contains(path, "/internal/") || strings.HasPrefix(path, module+"cmd/")
	})
	exports := map[string]string{}
	for _, line := range list(append([]string{"-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...) {
		path, file, _ := strings.Cut(line, " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var packages []*types.Package
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

type publicAPI struct {
	aliased map[*types.TypeName]bool   // a public package declares a name for it
	usedBy  map[*types.TypeName]string // the module's types that the API reaches, each with one user
}

// visit notes the module's types in typ, and those in their exported fields and methods.
func (api publicAPI) visit(typ types.Type, user string) {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		for argument := range typ.TypeArgs().Types() {
			api.visit(argument, user)
		}
		name := typ.Obj()
		if name.Pkg() == nil || !strings.HasPrefix(name.Pkg().Path(), module) || api.usedBy[name] != "" {
			return
		}
		api.usedBy[name] = user
		user = name.Pkg().Name() + "." + name.Name()
		api.visit(typ.Underlying(), user)
		for method := range typ.Methods() {
			api.visitMember(method, user)
		}
	case *types.Struct:
		for field := range typ.Fields() {
			api.visitMember(field, user)
		}
	case *types.Interface:
		for method := range typ.Methods() {
			api.visitMember(method, user)
		}
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(typ.Params().Variables()), typ.Results().Variables()) {
			api.visit(v.Type(), user)
		}
	case *types.Map:
		api.visit(typ.Key(), user)
		api.visit(typ.Elem(), user)
	case interface{ Elem() types.Type }:
		api.visit(typ.Elem(), user)
	}
}

func (api publicAPI) visitMember(member types.Object, owner string) {
	if member.Exported() {
		api.visit(member.Type(), owner+"."+member.Name())
	}
}
