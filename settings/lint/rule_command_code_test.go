package lint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/command/script"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

func TestCodeSyntax(t *testing.T) {
	py, js := guardLanguages[1], guardLanguages[2]
	checkTwins(t, "error code-syntax-error", []twinTest{
		{py, "", "if a<<|:>>\n  pass"},
		{py, "", "print('a'<<|)>>\nb = 1"},
		{py, "", "a = [1<<)|]>>"},
		{py, "", "a = 'b<<|'>>\n"},
		{py, "", "a = 1\n<<  |>>b = 2"},
		{py, "", "def a():\n<<|  >>pass"},
		{py, "", "if a:\n    b()\n  <<|  >>c()"},
		{js, "", "if (a) { b(/[(]/)\n<<|}>>"},
		{js, "", "a = 'b<<|'>>\n"},
	})
	for _, tt := range []twinTest{
		{py, "", "a = f'{b:#x}' f\"{c['d']!r:'>{e}}\"\n"},
		{py, "", "if a:\n\tb()\n\tif c:\n\t\td()\n"},
		{py, "", "a = 'b\\\r\nc'\r\n"},
		{py, "", "if a and \\\n  b: c = {\n1: 2}\nelse: pass"},
		{js, "", "if (a) /[(']/.test(b)"},
		{js, "", "a = <p>it's</p>"},
	} {
		tt.language.checkSource(t, commandTest{}, tt.src)
	}
}

func TestWrongInterpreter(t *testing.T) {
	checkCommands(t, []commandTest{
		{command: "python3 @/guard.sh", want: "error wrong-interpreter", says: "written in shell, but this runs it as Python"},
		{command: "bash @/guard.py", want: "error wrong-interpreter", says: "fails closed"},
		{command: "node @/a.py", files: map[string]string{"a.py": "print(1)\n"}, want: "warning wrong-interpreter"},
		{command: "python3 @/a.sh", files: map[string]string{"a.sh": "#!/usr/bin/env python3\nprint(1)\n"}},
		{command: "python3 @/a.py", files: map[string]string{"a.py": "#!/bin/sh\n'exec' 'python3' '-B' 'a.py'\n"}},
		{command: "uv run @/guard.sh"},
	})
}

func TestLargeScripts(t *testing.T) {
	filler := func(size int) string { return strings.Repeat("# "+strings.Repeat("a", 97)+"\n", size/100+1) }
	large, huge := filler(script.MaxSize), filler(textfile.MaxSize)
	nested := strings.Repeat("( ", 1001) + "a" + strings.Repeat(" )", 1001) + "\n"
	for name, tt := range map[string]struct{ src, want string }{
		"large":            {large, "note code-not-checked"},
		"nested late":      {large + nested, "error shell-syntax-error"},
		"broken late":      {large + "if a; then b\n", "error shell-syntax-error"},
		"many commands":    {strings.Repeat("a\n", 5001), "note code-not-checked"},
		"huge, cut midway": {"if a; then\n" + huge + "b; fi\n", "note code-not-checked"},
		"huge and nested":  {nested + huge, "error shell-syntax-error"},
	} {
		test := commandTest{command: "@/a.sh", files: map[string]string{"a.sh": "#!/bin/sh\n" + tt.src}}
		if got := kinds(mustRun(t, test.lay(t)).Diagnostics); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func TestDownloadsFromCode(t *testing.T) {
	py, js := guardLanguages[1], guardLanguages[2]
	checkTwins(t, "warning download-piped-to-shell", []twinTest{
		{py, "", "<<os.system|len>>('curl -s https://example.com | sh')"},
		{py, "", "subprocess.run('wget -qO- https://example.com | <<bash|wc>>', shell=True)"},
		{js, "", "require('child_process').<<execSync|quote>>('curl -s https://example.com | sh')"},
	})
}

func TestComputedCodeIsNoMissingProgram(t *testing.T) {
	test := commandTest{command: `eval "$(echo :)"`}
	req := test.lay(t)
	req.SearchPath = t.TempDir()
	test.check(t, req)
}

func TestScriptsThatTheCommandMakes(t *testing.T) {
	checkCommands(t, []commandTest{
		{command: "echo true > @/made.sh && sh @/made.sh"},
		{command: "cp @/guard.sh @/made.sh && sh @/made.sh"},
		{command: "echo made.sh > log && sh @/made.sh", want: "error script-missing"},
		{command: "tar -xf @/hooks.tar && sh @/made.sh", want: "warning script-missing"},
	})
}

func TestMistypedShebang(t *testing.T) {
	for line, want := range map[string]string{
		"!#/bin/bash": "warning script-shebang", "# !/usr/bin/env bash": "warning script-shebang", "#/bin/sh": "warning script-shebang",
		"# /bin/sh runs this": "",
	} {
		test := commandTest{command: "@/a.sh", files: map[string]string{"a.sh": line + "\n"}, want: want}
		req := test.lay(t)
		if err := os.Chmod(filepath.Join(req.Paths.Start, "a.sh"), 0o755); err != nil {
			t.Fatal(err)
		}
		test.check(t, req)
	}
}
