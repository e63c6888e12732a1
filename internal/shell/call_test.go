package shell

import (
	"slices"
	"strings"
	"testing"
)

var project = Vars{"P": "/my project", "HOME": "/h", GitRoot: "/git"}

func mustCalls(t *testing.T, line string) []*Call {
	t.Helper()
	calls, err := Calls(line, project)
	if err != nil {
		t.Fatalf("Calls(%q): %v", line, err)
	}
	return calls
}

func scriptPaths(calls []*Call) (paths []string) {
	for _, call := range calls {
		if p, ok := call.ScriptPath(); ok {
			paths = append(paths, p)
		}
	}
	return paths
}

func TestScriptsBehindWrappers(t *testing.T) {
	for line, want := range map[string]string{
		`"$P"/a.sh --flag b.sh`:                    "/my project/a.sh",
		`bash -eu ~/a`:                             "/h/a",
		`python3.12 -u "$P/a.py"`:                  "/my project/a.py",
		`uv run --with rich --script hooks/a.py`:   "hooks/a.py",
		`uv run --directory "$P" python a.py`:      "/my project/a.py",
		`npx -y tsx ./a.ts`:                        "a.ts",
		`bun run a.ts`:                             "a.ts",
		`deno run --allow-read a.ts`:               "a.ts",
		`cd "$P"/web && node ../a.js`:              "/my project/a.js",
		`(cd /x; true); ./a.sh`:                    "a.sh",
		`env A=1 timeout -k 1 5 nice sh a.sh`:      "a.sh",
		`sh -c 'cd "$P" && exec ./a.sh'`:           "/my project/a.sh",
		`bash -lc "python3 $P/a.py"`:               "/my project/a.py",
		`sh -c 'node "$0"' "$P/a.js"`:              "/my project/a.js",
		`D="$P/x"; . "$D/a.sh"`:                    "/my project/x/a.sh",
		`"$(git rev-parse --show-toplevel)"/a.sh`:  "/git/a.sh",
		`D=$(cd "$(dirname /x/y)" && pwd); $D/a`:   "/x/a",
		`jq -r .f | xargs -I{} ./a.sh {}`:          "a.sh",
		`pwsh -NoProfile -File "$P/a.ps1"`:         "/my project/a.ps1",
		`flock lock -c './a.sh x'`:                 "a.sh",
		`su - me -c 'sh a.sh'`:                     "a.sh",
		`script -qec ./a.sh /dev/null`:             "a.sh",
		`parallel './a.sh {}' ::: b`:               "a.sh",
		`./tools/watch ./a.sh`:                     "tools/watch",
		`flock -n 9`:                               "",
		`flock --new-flag lock ./a.sh`:             "",
		`taskset -p 1 ./a.sh`:                      "",
		`xargs -I{} python3 {}`:                    "",
		`python3 -m pytest a.py`:                   "",
		`python3 -c 'print(1)' a.py`:               "",
		`bun run lint`:                             "",
		`npx @scope/tool a.js`:                     "",
		`npm run a.js`:                             "",
		`node --title x/y`:                         "",
		`"$OTHER"/a.sh`:                            "",
		`cd "$OTHER" && ./a.sh`:                    "",
		`[ -d x ] && cd x; ./a.sh`:                 "",
		`if a; then D=/x; else D=/y; fi; "$D"/a`:   "",
		`C="node /a.js"; $C`:                       "",
		`command -v ./a.sh`:                        "",
		`for P in a b; do "$P"/a.sh; done; ./*.sh`: "",
	} {
		if got := strings.Join(scriptPaths(mustCalls(t, line)), ","); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestEveryWrapperIsFollowed(t *testing.T) {
	for _, wrapper := range []string{
		"builtin exec", "bundle exec", "busybox sh", "caffeinate -dis", "chronic", "chrt -i 0", "command -p", "doas -u a", "env - A=1",
		"exec -a name", "fakeroot", "flock /tmp/x.lock", "flock -xn -w5 lock", "/usr/bin/flock --wait 5 -E 0 lock", "ionice -c3 nice -19",
		"ltrace -f", "nice -n5", "nocorrect", "noglob", "nohup", "nsenter -t 1 -n", "parallel -j 2", "pkexec --user a", "runuser -u a --",
		"script -q /dev/null", "setsid -fw", "ssh-agent", "stdbuf -oL -e 0", "strace -fo log", "sudo -nu a", "taskset -c 0,1",
		"/usr/bin/time -f %e", "timeout -s9 5", "unbuffer -p", "unshare -rn", "watch -n1", "xargs -0rn1", "bash -euo pipefail",
	} {
		if got := scriptPaths(mustCalls(t, wrapper+` "$P"/a.sh b.sh`)); !slices.Contains(got, "/my project/a.sh") || slices.Contains(got, "b.sh") {
			t.Errorf("%s: got %q, want a.sh and not b.sh", wrapper, got)
		}
	}
}

func TestProgramsOnPath(t *testing.T) {
	var got []string
	for _, call := range mustCalls(t, `f() { cd x; }; f; command cd y; echo "$(jq .a)" | timeout 5 npx prettier; sh -c 'ruff check'`) {
		if call.Origin == OnPath {
			got = append(got, call.Name())
		}
	}
	if want := []string{"jq", "timeout", "npx", "sh", "ruff"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRanges(t *testing.T) {
	for line, want := range map[string]string{
		`bash "$P"/a.sh x`:         `"$P"/a.sh`,
		`sh -c 'node "$P/a.js"'`:   `"$P/a.js"`,
		`sh -c "node ./a.js; foo"`: `./a.js`,
		`sh -c 'true; ./a.sh'`:     `./a.sh`,
	} {
		calls := mustCalls(t, line)
		script := calls[slices.IndexFunc(calls, func(c *Call) bool { return c.Script != nil })].Script
		if got := line[script.Start:script.End]; got != want {
			t.Errorf("%s: the script is written as %s, want %s", line, got, want)
		}
	}
}

func TestContextOfACall(t *testing.T) {
	type context struct {
		Status         Status
		Stdout, Stderr Stream
		Conditional    bool
	}
	for line, want := range map[string]context{
		`cd x && ./a`:                   {Returned, Stdout, Stderr, false},
		`./a || true`:                   {Dropped, Stdout, Stderr, false},
		`./a || exit 2`:                 {Tested, Stdout, Stderr, false},
		`./a; echo done`:                {Dropped, Stdout, Stderr, false},
		`./a; exit $?`:                  {Tested, Stdout, Stderr, false},
		`set -e; ./a; echo done`:        {Returned, Stdout, Stderr, false},
		`./a 2>&1 | tee log`:            {Dropped, Captured, Captured, false},
		`./a >/dev/null 2>&1 &`:         {Dropped, Diverted, Diverted, false},
		`exec >&2; ./a`:                 {Returned, Stderr, Stderr, false},
		`[ -x a ] || exit 0; ./a`:       {Returned, Stdout, Stderr, true},
		`sh -c 'b && ./a >&2' 2>/log`:   {Returned, Diverted, Diverted, true},
		`case $x in a) y=$(./a);; esac`: {Tested, Captured, Stderr, true},
	} {
		calls := mustCalls(t, line)
		c := calls[slices.IndexFunc(calls, func(c *Call) bool { return c.Origin == File })]
		if got := (context{c.Status, c.Stdout, c.Stderr, c.Conditional}); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestExecCalls(t *testing.T) {
	placeholders := Vars{"P": "/my project"}
	for want, argv := range map[string][]string{
		"/my project/a.js": {"node", "${P}/a.js"},
		"$P/a.js":          {"node", "$P/a.js"},
		"~/a.sh":           {"~/a.sh"},
		"/h/a.sh":          {"sh", "-c", "~/a.sh"},
	} {
		if got := scriptPaths(ExecCalls(argv, placeholders, project)); !slices.Equal(got, []string{want}) {
			t.Errorf("%q: got %q, want %q", argv, got, want)
		}
	}
}

func FuzzCalls(f *testing.F) {
	for _, seed := range []string{`sh -c "cd $P && ./a"`, "python3 - <<E\n$x\nE", `a=$(b) env -C x uv run c.py | d >&2`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		calls, _ := Calls(line, project)
		for _, call := range calls {
			if w := call.Program; w.Start < 0 || w.Start > len(line) || len(w.offsets) != len(w.Value) {
				t.Fatalf("%q: the word %+v is not in the line", line, w)
			}
		}
	})
}
