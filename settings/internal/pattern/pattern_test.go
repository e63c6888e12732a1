package pattern

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestCovers(t *testing.T) {
	tests := []struct {
		lines, file string
		want        bool
	}{
		{"*.TS", "src/A.ts", true},
		{"src/*.ts", "lib/src/a.ts", false},
		{"src/*", "src/deep/a.ts", true},
		{"out/", "a/out/b", true},
		{"out/", "a/out", false},
		{"[!a].ts", "a.ts", true},
		{"[!a].ts", "b.ts", false},
		{"*.{ts,js}", "a.ts", false},
		{"#a", "#a", false},
		{"/", "a", false},
		{"[", "[", false},
		{"!a", "a", false},
		{"*.ts\n!a.ts", "a.ts", false},
		{"!a.ts\n*.ts", "a.ts", true},
		{"src\n!src/a.ts", "src/a.ts", true},
	}
	for _, tt := range tests {
		var lines []Line
		for text := range strings.SplitSeq(tt.lines, "\n") {
			lines = append(lines, ParseLine(text))
		}
		if got := Covers(lines, tt.file); got != tt.want {
			t.Errorf("Covers(%q, %q) = %v", tt.lines, tt.file, got)
		}
	}
}

func TestBasesMatch(t *testing.T) {
	root := t.TempDir()
	bases := Bases{Home: filepath.Join(root, "home"), Start: filepath.Join(root, "app"), Current: filepath.Join(root, "app", "web")}
	tests := []struct {
		rule, file string
		want       bool
	}{
		{".env", "deep/.env", true},
		{"**/.env", "../.env", false},
		{"/.env", "../.env", true},
		{"/.env", ".env", false},
		{"~/.ssh", "~/.ssh/key", true},
		{"//**/.env", "~/.env", true},
		{"src//a.ts", "src/a.ts", true},
		{"*", ".", false},
	}
	for _, tt := range tests {
		if got := bases.Match(tt.rule, tt.file); got != tt.want {
			t.Errorf("Match(%q, %q) = %v", tt.rule, tt.file, got)
		}
	}
}

func TestCommand(t *testing.T) {
	tests := []struct {
		rule, text string
		want       bool
	}{
		{"npm test:*", "npm test -- a", true},
		{"npm test:*", "npm test:unit", false},
		{"git  push *", "git\tpush", true},
		{"git * main *", "git push main", false},
		{`ls \*`, "ls a", false},
		{`ls \*`, "ls *", true},
	}
	for _, tt := range tests {
		if got := Command(tt.rule, tt.text); got != tt.want {
			t.Errorf("Command(%q, %q) = %v", tt.rule, tt.text, got)
		}
	}
}
