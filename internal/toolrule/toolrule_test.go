package toolrule

import "testing"

func TestParse(t *testing.T) {
	tests := map[string]Rule{
		"":                  {Bare, "", ""},
		"Bash":              {Bare, "Bash", ""},
		"Bash()":            {WithContent, "Bash", ""},
		"Bash (ls)":         {WithContent, "Bash ", "ls"},
		"Bash(a)|Bash(b)":   {WithContent, "Bash", "a)|Bash(b"},
		`Bash(echo \(a\))`:  {WithContent, "Bash", "echo (a)"},
		`Bash(echo \* a\\)`: {WithContent, "Bash", `echo \* a\`},
		`Bash(echo a\)`:     {Malformed, `Bash(echo a\)`, ""},
		`Bash\(echo)`:       {Malformed, `Bash\(echo)`, ""},
		"Bash(ls) ":         {Malformed, "Bash(ls) ", ""},
		"(ls)":              {Malformed, "(ls)", ""},
	}
	for text, want := range tests {
		if got := Parse(text); got != want {
			t.Errorf("Parse(%q) = %+v, want %+v", text, got, want)
		}
	}
}
