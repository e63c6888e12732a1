package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/lint/internal/phrase"
)

var moduleNotLoaded = &check.Rule{
	Name:     "module-not-loaded",
	Severity: check.Warning,
	Summary:  "an import that fails when the script starts",
	Explanation: "Node exits 1, which blocks nothing, if a script loads a file that is missing or a package that is not installed. " +
		"It does the same for `require` in an ES module: a `.mjs` file, or a `.js` file under a `package.json` with `\"type\": \"module\"`. " +
		"Python refuses a relative import in a file that it runs as a script.\n\n" +
		"A package that a `package.json` names counts as installed. `hookpkg test --smoke` finds missing Python packages.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.BeforeCommand + `"node \"$CLAUDE_PROJECT_DIR\"/guard.js"` + example.AfterCommand},
		{Path: "guard.js", Content: "const fs = require('fs');\n"},
		{Path: "package.json", Content: `{"type": "module"}` + "\n"},
	},
	Right: check.Example{{Path: "guard.js", Content: "import fs from 'fs';\n"}},
}

// nodeModules are the modules that Node provides without the prefix node:.
const nodeModules = "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs " +
	"http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder sys " +
	"timers tls trace_events tty url util v8 vm wasi worker_threads zlib"

func checkModules(p *check.Pass, c check.CommandHook, source *command.Source) {
	if source.Script == nil || source.File == nil {
		return
	}
	effect := c.DescribeFailure(check.Failure{Status: source.Status})
	if at, relative := source.Hazards[script.RelativeImport]; relative {
		p.ReportText(moduleNotLoaded, source.Text, at, "a file that is run as a script cannot use a relative import, so %s", effect).WithHint("remove the dot")
	}
	if len(source.Imports) == 0 || runnerOf(source) != "node" || isTypeScript(source) || len(source.Step.Args) > 0 && strings.HasPrefix(source.Step.Args[0].Value, "-") {
		return // other runners, and Node's flags, resolve modules in their own ways
	}
	dir := filepath.Dir(source.File.Real)
	for _, module := range source.Imports {
		problem, hint := "", ""
		switch name := packageOf(module.Name); {
		case module.Required && !source.Mentions("createRequire") && isESModule(p, source.File.Real):
			problem, hint = "this file is an ES module, which has no require", "use import, or give the file the extension .cjs"
		case strings.HasPrefix(module.Name, "."):
			path := filepath.Join(dir, module.Name)
			if !slices.ContainsFunc([]string{"", ".js", ".json", ".node"}, func(ext string) bool { return p.FS.Occupied(path + ext) }) && !p.GitIgnores(path) {
				problem, hint = phrase.Quote(module.Name)+" does not exist", "add the file, or correct the path"
			}
		case name != "" && !slices.Contains(strings.Fields(nodeModules), name) && p.Env["NODE_PATH"] == "" && !source.Inherits("NODE_PATH") && !hasPackage(p, dir, name):
			problem, hint = "the package "+name+" is not installed, and no package.json names it", "add it to the dependencies, or use only Node's own modules"
		}
		if problem != "" {
			p.ReportText(moduleNotLoaded, source.Text, module.Span, "%s, so %s", problem, effect).WithHint(hint)
			return
		}
	}
}

// packageOf returns the package that a module belongs to, or "" for a path, a URL or an alias.
func packageOf(module string) string {
	if module == "" || strings.Contains(module, ":") || strings.ContainsAny(module[:1], "./#") {
		return ""
	}
	parts := strings.Split(module, "/")
	if module[0] == '@' && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// manifestIn returns the content of a folder's package.json, or nil.
func manifestIn(p *check.Pass, dir string) *jsondoc.Node {
	text, err := p.FS.ReadText(filepath.Join(dir, "package.json"))
	if err != nil {
		return nil
	}
	doc, err := jsondoc.Parse(text)
	if err != nil {
		return nil
	}
	return doc.Root
}

func isESModule(p *check.Pass, path string) bool {
	for dir := filepath.Dir(path); filepath.Ext(path) == ".js" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if manifest := manifestIn(p, dir); manifest != nil {
			return manifest.Get("type").Str() == "module"
		}
	}
	return filepath.Ext(path) == ".mjs"
}

func hasPackage(p *check.Pass, dir, name string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		manifest := manifestIn(p, dir)
		named := slices.ContainsFunc(manifest.Members(), func(list *jsondoc.Node) bool { return list.Get(name) != nil })
		if named || manifest.Get("name").Str() == name || manifest.Get("workspaces") != nil || p.FS.Occupied(dir, "node_modules", name) {
			return true
		}
	}
	return false
}

var failsOnMacOS = &check.Rule{
	Name:     "fails-on-macos",
	Severity: check.Warning,
	Summary:  "a shared script that macOS's own tools cannot run",
	Explanation: "The `grep` of macOS has no `-P`. Its `python3` is version 3.9, which cannot load `match`, `except*`, `tomllib`, " +
		"or an annotation such as `str | None` without `from __future__ import annotations`.\n\n" +
		"It is a warning for a guard, and otherwise a note.",
	Wrong: check.Example{examplePythonHook, {Path: "guard.py", Content: exampleUnion}},
	Right: check.Example{{Path: "guard.py", Content: "from __future__ import annotations\n" + exampleUnion}},
}

const exampleUnion = "def check(command: str | None): ...\n"

func checkMacOS(p *check.Pass, c check.CommandHook, source *command.Source) {
	if source.Script == nil || !c.Shared {
		return
	}
	severity := check.Note
	if c.EventInfo != nil && c.EventInfo.Guard {
		severity = check.Warning
	}
	if at, found := source.Hazards[script.PerlRegexp]; found && !source.Mentions("uname") && !source.Mentions("ggrep") {
		p.ReportText(failsOnMacOS, source.Text, at, "the grep of macOS has no -P, so there this never matches").WithHint("use grep -E").As(severity)
	}
	// A runner such as uv, or a name with a version, chooses another Python.
	chosen := slices.ContainsFunc(c.Steps, func(s *command.Step) bool { return s.Origin == shell.Provided })
	if at, found := source.Hazards[script.NewPython]; found && runnerOf(source) == "python3" && !chosen {
		p.ReportText(failsOnMacOS, source.Text, at, "this needs a newer Python than macOS's 3.9, so there %s", c.DescribeFailure(check.Failure{Status: source.Status})).
			WithHint(`for an annotation, add "from __future__ import annotations"; otherwise name the version that it needs`).As(severity)
	}
}
