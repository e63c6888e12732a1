package pack

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/registry/internal/rewrite"
)

func isHookTest(file string) bool {
	return strings.HasSuffix(file, ".hooktest.yaml") || strings.HasSuffix(file, ".hooktest.yml")
}

// takeTests takes the hook tests in a layer's folder and beside the scripts. A
// test belongs to the script of its name. One that is named after no script may
// be about any hook, so it is packed only when all hooks are.
func (c *collector) takeTests(layerDir string, allHooks bool) (took bool) {
	tests := testsIn(layerDir, "{,hooks/**/,tests/**/}")
	packed := map[string]bool{} // by a script's stem
	for script := range c.unpacked {
		packed[stem(script)] = false
	}
	folders := map[string]string{}
	for _, file := range c.sources {
		if c.unpacked[file] || shell.ByExtension(file) == "" && filepath.Ext(file) != "" {
			continue
		}
		packed[stem(file)] = true
		if folder := c.hooksFolder(file); folder != "" {
			folders[folder] = "**/"
		} else {
			folders[filepath.Dir(file)] = ""
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		tests = append(tests, testsIn(folder, folders[folder])...)
	}
	for _, test := range tests {
		switch goes, named := packed[stem(test)]; {
		case goes || !named && allHooks:
			c.take(test)
			took = true
		case !named && !c.decided[test]:
			c.skip(test, "it may test a hook that is not packed")
		}
	}
	return took
}

// testsIn lists the tests in those folders below dir that match a pattern.
func testsIn(dir, folders string) (tests []string) {
	names, _ := doublestar.Glob(os.DirFS(dir), folders+"*", doublestar.WithNoFollow()) // the pattern is well formed
	for _, name := range names {
		if isHookTest(name) && !slices.ContainsFunc(strings.Split(name, "/"), rewrite.IsDependencyFolder) {
			tests = append(tests, filepath.Join(dir, name))
		}
	}
	return tests
}
