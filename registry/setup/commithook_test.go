package setup

import "testing"

func TestLintIsAddedToEachManagerOnce(t *testing.T) {
	const (
		line  = "hookpkg lint --tracked . || exit\n"
		entry = "    hookpkg-lint:\n      run: hookpkg lint --tracked .\n"
	)
	for _, c := range []struct {
		add       func(string, []byte) ([]byte, error)
		old, want string
	}{
		{addScriptLine, "", "#!/bin/sh\n" + line},
		{addScriptLine, "exec npm test", line + "exec npm test"},
		{addScriptLine, "#!/bin/sh\n. ./_/husky.sh\nnpm test\n", "#!/bin/sh\n. ./_/husky.sh\n" + line + "npm test\n"},
		{addLefthookEntry, "colors: true", "colors: true\npre-commit:\n  commands:\n" + entry},
		{addLefthookEntry, "pre-commit:\n  parallel: true\n", "pre-commit:\n  commands:\n" + entry + "  parallel: true\n"},
		{addLefthookEntry, "pre-commit:\n  commands:\n    a:\n      run: a\n", "pre-commit:\n  commands:\n" + entry + "    a:\n      run: a\n"},
	} {
		got := []byte(c.old)
		for range 2 {
			var err error
			if got, err = c.add("file", got); err != nil || string(got) != c.want {
				t.Errorf("from %q: got %q, %v; want %q", c.old, got, err, c.want)
			}
		}
	}
	if got, err := addLefthookEntry("file", []byte("pre-commit: {commands: {}}\n")); err == nil {
		t.Errorf("a flow mapping became %q", got)
	}
}
