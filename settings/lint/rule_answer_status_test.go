package lint

import (
	"strings"
	"testing"
)

// A twinTest is source in which <<a|b>> stands for a in the broken script and for b in its harmless twin.
type twinTest struct {
	language   guardLanguage
	event, src string
}

func checkTwins(t *testing.T, want string, tests []twinTest) {
	t.Helper()
	for _, tt := range tests {
		before, rest, _ := strings.Cut(tt.src, "<<")
		choice, after, _ := strings.Cut(rest, ">>")
		broken, harmless, _ := strings.Cut(choice, "|")
		tt.language.checkSource(t, commandTest{event: tt.event, want: want}, before+broken+after)
		tt.language.checkSource(t, commandTest{event: tt.event}, before+harmless+after)
	}
}

const (
	shCommand = "c=$(jq -r .tool_input.command)\n"
	pyCommand = "c = json.load(sys.stdin)['tool_input']['command']\n"
	jsCommand = "const c = JSON.parse(fs.readFileSync(0)).tool_input.command\n"
)

func TestStatusesThatAreHandedOn(t *testing.T) {
	sh, py, js := guardLanguages[0], guardLanguages[1], guardLanguages[2]
	const jsMain = jsCommand + "async function main() { if (/rm/.test(c)) { console.error('No'); return <<1|2>> } return 0 }\n"
	const pyMain = pyCommand + "def main():\n  if 'rm' in c: return <<1|2>>\n  return 0\n"
	checkTwins(t, "warning guard-exits-1", []twinTest{
		{sh, "", shCommand + "s=0; if [[ $c == *rm* ]]; then s=<<1|2>>; echo No >&2; fi; exit $s"},
		{sh, "", shCommand + "s=0; [[ $c == *rm* ]] && s=1; <<|[ $s = 0 ] || exit 2;>> exit $s"},
		{sh, "", shCommand + `die() { echo "$1" >&2; exit "${2:-1}"; }; [[ $c == *rm* ]] && die Blocked <<|2>>`},
		{sh, "", shCommand + `die() { echo "$1" >&2; exit $2; }; [[ $c == *rm* ]] && die Blocked <<1|2>>`},
		{sh, "", shCommand + `main() { [[ $c == *rm* ]] && return <<1|2>>; return 0; }; main; exit $?`},
		{py, "", pyMain + "code = main()\nsys.exit(code)"},
		{py, "", pyMain + "sys.exit(asyncio.run(main()))"},
		{py, "", pyCommand + "def main():\n  return 1 if 'rm' in c else 0\ncode = main()\n<<|if code: sys.exit(2)>>\nsys.exit(code)"},
		{py, "", pyCommand + "class G:\n  def run(self):\n    return <<1|2>> if 'rm' in c else 0\nsys.exit(G().run())"},
		{py, "", pyCommand + "code = 0\nif 'rm' in c:\n  code = <<1|2>>\nsys.exit(code)"},
		{py, "", pyCommand + "def end(why, code=1):\n  print(why, file=sys.stderr)\n  sys.exit(code)\nif 'rm' in c: end('No'<<|, code=2>>)"},
		{js, "", jsMain + "main().then(code => process.exit(code))"},
		{js, "", jsMain + "main().then(process.exit)"},
		{js, "", jsCommand + "if (/rm/.test(c)) process.exit(<<-1|2>>)"},
		{py, "", pyCommand + "class G:\n  def deny(self): sys.exit(<<1|2>>)\ng = G()\nif 'rm' in c: g.deny()"},
		{js, "", jsMain + "main().then(code => { process.exitCode = code })"},
		{js, "", "if (locked()) { process.exitCode = <<1|2>>; console.error('Blocked') }"},
	})
}

func TestConditionsThatJudge(t *testing.T) {
	sh, py, js := guardLanguages[0], guardLanguages[1], guardLanguages[2]
	checkTwins(t, "warning guard-exits-1", []twinTest{
		{sh, "", shCommand + "[[ $c != *sudo* ]] && exit 0; echo 'Ask first' >&2; exit <<1|2>>"},
		{py, "", pyCommand + "hits = [w for w in WORDS if w in c]\nif len(hits) <<> 0|== 0>>: sys.exit(1)"},
		{js, "", jsCommand + "if (PATTERNS.some(p => p.test(<<c|process.version>>))) process.exit(1)"},
		{js, "", jsCommand + "const hits = WORDS.filter(w => c.includes(w))\nif (hits.length > 0) process.exit(<<1|2>>)"},
		{py, "", pyCommand + "is_safe, hook = judge(c)\nif not <<is_safe|hook>>: sys.exit(1)"},
		{js, "", "const result = check(); if (result.<<blocked|crashed>>) process.exit(1)"},
	})
}

func TestStatusOfTheLastCommand(t *testing.T) {
	sh := guardLanguages[0]
	checkTwins(t, "warning guard-exits-1", []twinTest{
		{sh, "", shCommand + "if [[ $c == *rm* ]]; then echo No >&2; <<false|exit 2>>; fi"},
		{sh, "", shCommand + "if [[ $c == *rm* ]]; then echo No >&2; false; fi<<|; true>>"},
		{sh, "", shCommand + "case $c in *rm*) <<false|! false>>;; esac"},
		{sh, "", shCommand + "[[ $c != *rm* ]]<<| || exit 2>>"},
		{sh, "", shCommand + `! echo "$c" | grep -q rm<<| || exit 2>>`},
		{sh, "", "jq -r .tool_input.command | grep <<-qv rm|-v rm 1>log>>"},
		{sh, "", `jq -e '.tool_input.command | test("rm") | not' >/dev/null<<| || exit 2>>`},
		{sh, "", shCommand + "<<[[ $c != *rm* ]]|[[ -n $c ]]>>"},
		{sh, "", "<<set -e|set -u>>; " + shCommand + `echo "$c" | grep -qv rm; exit 0`},
		{sh, "", "set -e; " + shCommand + `echo "$c" | grep -q rm <<|&& echo Careful>>; exit 0`},
		{sh, "", shCommand + "bad() { [[ $c == *rm* ]]; }; if bad; then exit <<1|2>>; fi"},
	})
}

func TestAssertionAsAGuard(t *testing.T) {
	checkTwins(t, "warning guard-exits-1", []twinTest{
		{guardLanguages[1], "", pyCommand + "assert 'rm' not in c, '<<Blocked: use the trash|Invalid input>>'"},
	})
}

func TestResultsThatAreDropped(t *testing.T) {
	sh, py, js := guardLanguages[0], guardLanguages[1], guardLanguages[2]
	const shCheck = shCommand + "check() { if [[ $c == *rm* ]]; then echo No >&2; return 2; fi; }\n"
	const pyMain = pyCommand + "def main():\n  if 'rm' in c: return 2\n  return 0\n"
	checkTwins(t, "warning block-swallowed", []twinTest{
		{sh, "", shCheck + "check<<| || exit>>; exit 0"},
		{sh, "", shCheck + "<<|set -e; >>check; exit 0"},
		{sh, "", shCheck + "check; exit <<0|$?>>"},
		{py, "", pyMain + "if __name__ == '__main__': <<main()|sys.exit(main())>>"},
		{py, "", pyMain + "<<asyncio.run(main())|log(main())>>"},
		{js, "", jsCommand + "function main() { if (/rm/.test(c)) return 2; return 0 }\n<<|process.exitCode = >>main()"},
	})
}

func TestRefusalsInWordsAlone(t *testing.T) {
	sh, py, js := guardLanguages[0], guardLanguages[1], guardLanguages[2]
	checkTwins(t, "warning guard-exits-1", []twinTest{
		{sh, "", shCommand + "if [[ $c == *rm* ]]; then echo Blocked >&2; <<|exit 2;>> fi; exit 0"},
		{sh, "", shCommand + "if [[ $c == *rm* ]]; then echo '<<|Would be >>blocked' >&2; fi"},
		{sh, "", shCommand + "if [[ $c == *rm* ]]; then echo Blocked <<>&2|>log>>; fi"},
		{py, "", pyCommand + "if 'rm' in c: print('Blocked', file=sys.stderr)\n<<|sys.exit(judge(c))>>"},
		{js, "", jsCommand + "if (/rm/.test(c)) console.error('<<Denied|Careful>>')"},
	})
}

func TestTheLibraryUnderOtherNames(t *testing.T) {
	py, js := guardLanguages[1], guardLanguages[2]
	checkTwins(t, "warning guard-exits-1", []twinTest{
		{py, "", "import sys as s, json as j\nif 'rm' in j.load(s.stdin)['tool_input']['command']: s.exit(<<1|2>>)"},
		{py, "", "from json import (loads, dumps)\nfrom sys import exit as end, stdin as pipe\nif 'rm' in loads(pipe.read())['tool_input']['command']: end(<<1|2>>)"},
		{js, "", "import {exit as end} from 'node:process'\n" + jsCommand + "if (/rm/.test(c)) end(<<1|2>>)"},
		{js, "", "const {exit: end} = process\n" + jsCommand + "if (/rm/.test(c)) end(<<1|2>>)"},
		{js, "", "const rl = readline.createInterface({input: process.stdin})\nlet text = ''\nrl.on('line', l => { text += l })\n" +
			"rl.on('close', () => { if (/rm/.test(JSON.parse(text).tool_input.command)) process.exit(<<1|2>>) })"},
	})
}

func TestAnswerFromArgumentsOfJQ(t *testing.T) {
	checkTwins(t, "warning answer-invalid", []twinTest{
		{guardLanguages[0], "", `jq -n --arg d <<denied|deny>> '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: $d}}'`},
		{guardLanguages[0], "", `jq -n --arg d <<denied|"$(judge)">> '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: $d}}'`},
	})
}

func TestReasonsApartFromTheirExit(t *testing.T) {
	sh, py, js := guardLanguages[0], guardLanguages[1], guardLanguages[2]
	checkTwins(t, "warning reason-on-stdout", []twinTest{
		{sh, "", shCommand + `if [[ $c == *rm* ]]; then echo No <<|1>&2 >>; bad=1; fi; if [ "$bad" = 1 ]; then exit 2; fi`},
		{sh, "", shCommand + `s=0; if [[ $c == *rm* ]]; then echo No; s=2; fi; <<|echo Why >&2; >>exit $s`},
		{py, "", pyCommand + "if 'rm' in c: print('No'<<|, file=sys.stderr>>)\nsys.exit(2 if 'rm' in c else 0)"},
		{py, "", pyCommand + "if 'rm' in c:\n  with open('log', 'a') as f: f.write(c)\n  print('No'<<|, file=sys.stderr>>)\n  sys.exit(2)"},
		{py, "", "logging.basicConfig()\n" + pyCommand + "if 'rm' in c:\n  <<print|logging.error>>('No')\n  sys.exit(2)"},
		{js, "", jsCommand + "if (/rm/.test(c)) { console.log('No'); process.exitCode = 2; <<|console.error('Why')>> }"},
	})
}

func TestExitsThatAreCaught(t *testing.T) {
	py := guardLanguages[1]
	const tried = pyCommand + "try:\n  if 'rm' in c: sys.exit(2)\n"
	checkTwins(t, "warning block-swallowed", []twinTest{
		{py, "", tried + "except<<| Exception>>: pass"},
		{py, "", tried + "except BaseException: <<sys.exit(0)|raise>>"},
		{py, "", tried + "<<|except SystemExit: raise\n>>except: pass"},
	})
}

func TestRefusalsAfterTheCall(t *testing.T) {
	checkTwins(t, "warning event-cannot-block", []twinTest{
		{guardLanguages[0], "PostToolUse", shCommand + "if [[ $c == *rm* ]]; then echo '<<Blocked|rm is not allowed; use the trash next time>>' >&2; exit 2; fi"},
		{guardLanguages[0], "PostToolUse", shCommand + "if <<[[ $c == *rm* ]]|! make lint>>; then echo Blocked >&2; exit 2; fi"},
	})
}

func TestStopHooksThatOnlySpeakOfTheFlag(t *testing.T) {
	sh, py, js := guardLanguages[0], guardLanguages[1], guardLanguages[2]
	checkTwins(t, "warning stop-always-blocks", []twinTest{
		{sh, "Stop", "<<|set -e; jq -e '.stop_hook_active == false'; >>echo 'See stop_hook_active' >&2; exit 2"},
		{py, "Stop", "'Ignores stop_hook_active.'\n<<|assert not json.load(sys.stdin)['stop_hook_active']>>\nsys.exit(2)"},
		{sh, "Stop", `again=$(jq -r '.stop_hook_active // empty'); <<|[ -z "$again" ] || exit 0;>> echo More >&2; exit 2`},
		{py, "Stop", "again = json.load(sys.stdin).get('stop_hook_active')\n<<|if not again: >>sys.exit(2)"},
		{js, "Stop", "<<|if (input().stop_hook_active) process.exit(0);>> console.error('stop_hook_active is ignored'); process.exit(2)"},
	})
}

func TestStopHooksThatLetGoWhenNothingIsLeft(t *testing.T) {
	sh, py := guardLanguages[0], guardLanguages[1]
	checkTwins(t, "warning stop-always-blocks", []twinTest{
		{sh, "Stop", `left=$(<<cat|git status --short>>); [ -z "$left" ] && exit 0; echo More >&2; exit 2`},
		{sh, "Stop", `<<command -v jq|test -n "$(git status --short)">> || exit 0; echo More >&2; exit 2`},
		{sh, "Stop", `left=$(grep TODO<<| notes.md>>); [ -n "$left" ] || exit 0; echo More >&2; exit 2`},
		{py, "Stop", "try: <<json.load(sys.stdin)|os.stat('todo')>>\nexcept Exception: sys.exit(0)\nsys.exit(2)"},
	})
}

func TestAnswerInAVariableWithoutSpaces(t *testing.T) {
	checkTwins(t, "warning answer-event-name", []twinTest{
		{guardLanguages[0], "", `a='{"hookSpecificOutput":{"hookEventName":"<<pre|Pre>>ToolUse"}}'; echo "$a"`},
	})
}
