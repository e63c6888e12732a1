package pack

import "testing"

func TestTableCodeStaysInItsCell(t *testing.T) {
	for text, want := range map[string]string{"": "", "a | b\nc": "`a \\| b c`", "echo `date`": "`` echo `date` ``"} {
		if got := tableCode(text); got != want {
			t.Errorf("tableCode(%q) = %s, want %s", text, got, want)
		}
	}
}
