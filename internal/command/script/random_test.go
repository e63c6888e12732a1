package script

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/shell"
)

// randomSource returns words in any order, within brackets that pair up. It gets past
// the lexer, which the fuzzer's changes of single bytes seldom do.
func randomSource(r *rand.Rand, words, brackets []string, depth int) string {
	var out strings.Builder
	for range r.IntN(7) {
		if depth > 0 && r.IntN(3) == 0 {
			open, closer, _ := strings.Cut(brackets[r.IntN(len(brackets))], "…")
			out.WriteString(open + randomSource(r, words, brackets, depth-1) + closer)
		} else {
			out.WriteString(words[r.IntN(len(words))])
		}
		out.WriteString([]string{" ", " ", " ", "", "\n", "\n  "}[r.IntN(6)])
	}
	return out.String()
}

func TestSpansLieInTheSource(t *testing.T) {
	code := strings.Fields(`a d f = += . ?. , ; : ? => || && or and not if else elif for in of as try catch except def function async await
		return raise throw new Promise const case switch dict get then file 0 2 'a' '' '{"a":1}' f'{a}' None sys.stdin sys.exit process.env sys.argv`)
	codeBrackets := strings.Fields(`(…) (…) […] {…} f(…) print(…) console.log(…) json.dumps(…) json.dump(…) JSON.stringify(…) json.load(sys.stdin)(…)
		sys.exit(…) process.exit(…) d=json.load(sys.stdin);d[…] {'a':…} a=>{…} if(…)`)
	words := strings.Fields(`a a= a=$(cat) $a "$a" '' | && || ; & >&2 <<<$a < echo printf cat jq exit 2 f read -r -n sh -c cd . ! exec '{"a":1}' %s`)
	brackets := []string{"(…)", "{ …; }", "$(…)", "a=$(…)", "'…'", `"…"`, "jq '.a…'", "if a; then …; fi", "f() { …; }", "case $a in a) …;; esac"}

	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		for language, src := range []string{randomSource(r, words, brackets, 3), randomSource(r, code, codeBrackets, 3), randomSource(r, code, codeBrackets, 3)} {
			checkSpans(t, src, []shell.Language{sh, py, js}[language])
		}
	}
}

func checkSpans(t *testing.T, src string, language shell.Language) {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%s %q: %v", language, src, cause)
		}
	}()
	s, _ := Analyze(src, language, nil)
	if s == nil {
		return
	}
	var spans []Span
	for _, field := range s.Fields {
		spans = append(spans, field.Span)
	}
	for _, exit := range s.Exits {
		spans = append(spans, exit.Span)
	}
	for _, answer := range s.Answers {
		spans = append(spans, answer.Span)
	}
	for _, span := range spans {
		if span.Start < 0 || span.Start > span.End || span.End > len(src) {
			t.Fatalf("%s %q: %v is not in it", language, src, span)
		}
	}
}
