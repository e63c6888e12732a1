package shell

import (
	"errors"
	"strings"
	"testing"
)

func TestParseDialects(t *testing.T) {
	tests := []struct {
		src         string
		bash, posix bool
	}{
		{"echo a && echo b", true, true},
		{"cat <<<x", true, false},
		{"a=(1 2)", true, false},
		{"if true; then echo", false, false},
		{`echo "open`, false, false},
	}
	for _, tt := range tests {
		for dialect, want := range map[Dialect]bool{Bash: tt.bash, POSIX: tt.posix} {
			if _, err := Parse(tt.src, dialect); (err == nil) != want {
				t.Errorf("Parse(%q, %d) = %v; want it to parse: %t", tt.src, dialect, err, want)
			}
		}
	}
}

func TestParseErrorOffset(t *testing.T) {
	_, err := Parse(`echo "open`, Bash)
	if e, ok := errors.AsType[*Error](err); !ok || e.Offset != len("echo ") {
		t.Errorf("got %#v, want an *Error at the quote", err)
	}
}

func TestDepthLimit(t *testing.T) {
	nests := map[string][2]string{
		"subshell":     {"( ", " )"},
		"block":        {"{ ", "; }"},
		"substitution": {"echo $(", ")"},
		"quoted":       {`echo "$(`, `)"`},
		"default":      {"${a:-", "}"},
		"if":           {"if a; then ", "; fi"},
		"while":        {"while a; do ", "; done"},
		"case":         {"case a in b) ", ";; esac"},
		"arithmetic":   {"$((", "))"},
		"process":      {"cat <(", ")"},
	}
	for name, nest := range nests {
		t.Run(name, func(t *testing.T) {
			for depth, want := range map[int]error{MaxDepth: nil, MaxDepth + 1: ErrTooDeep, 200_000: ErrTooDeep} {
				src := strings.Repeat(nest[0], depth) + "x" + strings.Repeat(nest[1], depth)
				if _, err := Parse(src, Bash); !errors.Is(err, want) {
					t.Errorf("%d levels: got %v, want %v", depth, err, want)
				}
			}
		})
	}
}

// A chain reads as flat text but parses to a tree as deep as it is long.
func TestLongChainsAreRefused(t *testing.T) {
	const n = 200_000
	for name, src := range map[string]string{
		"and":      strings.Repeat("a && ", n) + "a",
		"pipe":     strings.Repeat("a | ", n) + "a",
		"elif":     "if a; then b; " + strings.Repeat("elif a; then b; ", n) + "fi",
		"sum":      "echo $((" + strings.Repeat("1+", n) + "1))",
		"not":      "[[ " + strings.Repeat("! ", n) + "a ]]",
		"test":     "[[ " + strings.Repeat("a && ", n) + "a ]]",
		"brackets": strings.Repeat("(", n) + "a" + strings.Repeat(")", n),
	} {
		if _, err := Parse(src, Bash); !errors.Is(err, ErrTooDeep) {
			t.Errorf("%s: got %v, want ErrTooDeep", name, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a 'b' \"$c\" ${d:-e} `f`", "cat <<E\n$x\nE", "if a; then b", "a=(1) <<<x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		for _, dialect := range []Dialect{Bash, POSIX} {
			_, err := Parse(src, dialect)
			if e, ok := errors.AsType[*Error](err); err != nil && (!ok || e.Offset < 0 || e.Offset > len(src)) {
				t.Fatalf("Parse(%q) = %#v, want an *Error inside the text", src, err)
			}
		}
	})
}
