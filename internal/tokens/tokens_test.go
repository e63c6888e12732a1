package tokens

import (
	"strings"
	"testing"
)

func TestEstimate(t *testing.T) {
	tests := []struct {
		name, text string
		want       int
	}{
		{"empty", "", 0},
		{"one letter", "a", 1},
		{"English", strings.Repeat("run the test ", 100), 325},
		{"code costs more than prose", "f(x[0], y);", 5},
		{"Korean", "커밋하기 전에 테스트를 실행하세요", 19},
		{"Japanese", "コミットの前にテストを実行する", 16},
		{"Russian", "запусти тесты", 7},
		{"emoji", "🚀🚀", 5},
		{"CRLF costs what LF does", strings.Repeat("abcdef\r\n", 10), 20},
		{"invalid UTF-8", "\xff\xfe", 2},
	}
	for _, tt := range tests {
		if got := Estimate(tt.text); got != tt.want {
			t.Errorf("%s: Estimate = %d, want %d", tt.name, got, tt.want)
		}
	}
}
