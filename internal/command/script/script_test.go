package script

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/shell"
)

const (
	sh = shell.BashScript
	py = shell.Python
	js = shell.JavaScript
)

type analysisTest struct {
	language  shell.Language
	src, want string
}

// check compares a summary of each source's analysis: its distinct lines, joined by "; ".
func check(t *testing.T, tests []analysisTest, summary func(*Script) []string) {
	t.Helper()
	for _, tt := range tests {
		s, err := Analyze(tt.src, tt.language, nil)
		if s == nil {
			t.Errorf("%s\nis not analysed: %v", tt.src, err)
		} else if got := strings.Join(slices.Compact(summary(s)), "; "); got != tt.want {
			t.Errorf("%s\n got: %s\nwant: %s", tt.src, got, tt.want)
		}
	}
}

func TestExits(t *testing.T) {
	check(t, []analysisTest{
		{sh, "echo no >&2; exit 2; exit 3", "2 stderr"},
		{sh, "# exit 1\necho 'exit 1' >/dev/null", "0"},
		{sh, `grep -q rm && echo no && exit 2`, "2 stdout matched; 0 matched"},
		{sh, `c=$(jq -r .a); case $c in rm*) exit 1;; esac`, "1 matched; 0 matched"},
		{sh, `command -v jq >/dev/null || exit 1`, "1 recovery; 0"},
		{sh, `die() { echo "$1" >&2; exit 1; }; unused() { exit 5; }; a || die no`, "1 stderr; 0"},
		{sh, `main() { a && return 1; }; main "$@"`, "1; 0"},
		{sh, `{ echo no; exit 2; } >&2`, "2 stderr"},
		{sh, `a | while read -r x; do exit 2; done; exit 0`, "0"},
		{py, "import sys\n# sys.exit(1)\n'''\nsys.exit(1)\n'''\nsys.exit(2)", "2"},
		{py, "try:\n  x = 1\nexcept ValueError:\n  sys.exit('bad')", "1 stderr recovery; 0"},
		{py, "BLOCK = 2\ndef main():\n  if a: return BLOCK\n  return 0\nif __name__ == '__main__':\n  sys.exit(main())", "2; 0"},
		{py, "d = json.load(sys.stdin); sys.exit(1 if 'rm' in d['a'] else 0)", "1 matched; 0"},
		{py, "if a:\n  print(f'no {a!r:>{n}}')\n  raise SystemExit(2)", "2 stdout; 0"},
		{js, "/* process.exit(1) */ const r = /process.exit(1)'/; `${a}process.exit(1)`", "0"},
		{js, "process.stdin.on('end', () => {\n  if (a) { console.log('no'); process.exit(2) }\n})", "2 stdout; 0"},
		{js, "async function main(): Promise<void> { if (a) process.exit(2); }\nmain().catch(e => process.exit(1))", "2; 1 recovery; 0"},
		{js, "const no = (m) => { console.error(m); process.exitCode = 1 }\na && no('x')", "1 stderr; 0"},
		{js, "switch (a) { case 1: process.exit(2); default: break }", "2; 0"},
	}, func(s *Script) (exits []string) {
		for _, e := range s.Exits {
			text := fmt.Sprint(e.Code)
			for i, holds := range []bool{e.Printed != nil, e.Stderr, e.Matched, e.Recovery} {
				if holds {
					text += []string{" stdout", " stderr", " matched", " recovery"}[i]
				}
			}
			exits = append(exits, text)
		}
		return exits
	})
}

func TestFields(t *testing.T) {
	check(t, []analysisTest{
		{sh, `jq -r '.a.b // .c // empty'`, "a.b; c"},
		{sh, `in=$(cat); echo "$in" | jq '.a | .["b"]'; jq .c <<<"$in"; jq .d other.json`, "a; a.b; c"},
		{sh, `t=$(jq .a); printf %s "$t" | jq '"\(.b)"'`, "a; a.b"},
		{sh, `jq '.a[] | .b'; x=$(curl u); echo "$x" | jq .c; jq -n .d`, "a"},
		{sh, `jq 'select(.a == "b") | .c | map(.d)'`, "a; c"},
		{sh, `f() { jq .a; }; curl u | f`, ""},
		{py, "d = json.load(sys.stdin)\nt = d.get('a', {})\nt['b']", "a; a.b"},
		{py, "def read():\n  raw = sys.stdin.read()\n  return json.loads(raw) if raw else {}\ndef f(e): (e.get('a') or {}).get('b')\nf(read())", "a.b; a"},
		{py, "def f():\n  d = json.load(open('x'))\n  d['no']\nd = json.load(sys.stdin)\nd['mine'] = 1\nd['mine']", ""},
		{js, "const e = JSON.parse(require('fs').readFileSync(0, 'utf8')); e.a?.b.trim(); e['c']", "a.b; c"},
		{js, "let s = ''; process.stdin.on('data', c => s += c); process.stdin.on('end', () => { const {a: {b}} = JSON.parse(s) })", "a; a.b"},
		{js, "const parts = []\nfor await (const c of process.stdin) parts.push(c)\nconst e = JSON.parse(parts.join('')) as In\ne.a", "a"},
		{js, "function read() { return new Promise(done => { let s = ''; process.stdin.on('data', c => s += c).on('end', () => done(JSON.parse(s))) }) }\nread().then(e => e.a)", "a"},
		{js, "const e = JSON.parse(fs.readFileSync('x.json')); e.a", ""},
	}, func(s *Script) (paths []string) {
		for _, f := range s.Fields {
			paths = append(paths, strings.Join(f.Path, "."))
		}
		return paths
	})
}

func TestAnswers(t *testing.T) {
	check(t, []analysisTest{
		{sh, `echo "{\"a\": \"$x\", \"b\": \"c\"}"`, "a= b=c"},
		{sh, "cat <<E\n{\"a\": $x}\nE", "a="},
		{sh, `printf '{"a":"%s"}\n' "$x"; jq -n --arg r x '{b: "c", $r}'`, "a=; b=c r=x"},
		{sh, `echo "{"a": "b"}"`, "a= not JSON"},
		{sh, `echo '{"a":1}' >log; x=$(echo '{"b":1}')`, ""},
		{sh, `echo hi; echo '{"a":true}'`, "a=true noise"},
		{py, "def emit(o): print(json.dumps(o))\nemit({'a': 'b'})", "a=b"},
		{py, "o = {'a': 'b'}\no['c'] = x\njson.dump(o, sys.stdout)", "a=b c= open"},
		{py, "print({'a': False})", "a=false not JSON"},
		{js, "const o = () => ({a: 'b', ...rest}); process.stdout.write(JSON.stringify(o()) + '\\n')", "a=b open"},
	}, func(s *Script) (answers []string) {
		for _, a := range s.Answers {
			var words []string
			for _, m := range a.Members {
				words = append(words, m.Key+"="+m.Value.Text)
			}
			for i, holds := range []bool{a.Open, a.NotJSON, a.Noise != nil} {
				if holds {
					words = append(words, []string{"open", "not JSON", "noise"}[i])
				}
			}
			answers = append(answers, strings.Join(words, " "))
		}
		return answers
	})
}

func TestVariables(t *testing.T) {
	check(t, []analysisTest{
		{sh, `MINE=1; echo "$A ${B:-x} $MINE" '$NO'; [ -n "$C" ]`, "A; B?; C?"},
		{py, "os.environ['A']; os.getenv('B'); os.environ['MINE'] = os.environ['MINE']", "A; B?"},
		{js, "process.env.A.trim(); process.env['B']; process.env.MINE = 1; const {C} = process.env", "A?; B?; C?"},
	}, func(s *Script) (names []string) {
		for _, v := range s.Variables {
			names = append(names, v.Name+map[bool]string{true: "?"}[v.Optional])
		}
		return names
	})
}

func TestGivesUp(t *testing.T) {
	for name, tt := range map[string]analysisTest{
		"open bracket": {language: py, src: "print(("},
		"open string":  {language: js, src: "a = 'b\nprocess.exit(1)"},
		"deep":         {language: js, src: strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)},
		"generated":    {language: js, src: strings.Repeat("a();", MaxSize)},
		"many routes":  {language: sh, src: "a() { b;b;b;b;b;b;b;b;b; }; b() { c;c;c;c;c;c;c;c;c; }; c() { " + strings.Repeat("echo;", 5000) + " }; a"},
	} {
		if s, err := Analyze(tt.src, tt.language, nil); s != nil || err == nil {
			t.Errorf("%s: got a result, or no reason", name)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, seed := range []string{
		`in=$(cat); echo "$in" | jq -r '.a // .b' | grep -q x && { printf '{"a":"%s"}' x; exit 2; }`,
		"def f(a, b=1):\n  return json.loads(sys.stdin.read()).get('a') if a else {}\nprint(json.dumps({'a': f(1)}), file=sys.stderr)\nsys.exit(f())",
		"const {a: {b}} = JSON.parse(`${process.stdin}`); switch (a) { case 1: try { x ? process.exit(2) : (y => y)() } catch { console.log({a}) } }",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		for _, language := range []shell.Language{sh, py, js} {
			checkSpans(t, src, language)
		}
	})
}
