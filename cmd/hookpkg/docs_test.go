package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
)

// TestDocs runs each page of the manual as one story, in a fresh git project.
//
//   - A fenced block with file=PATH after its language writes that file.
//   - In a console block, each "$ " line runs in sh and must print the lines
//     below it, where "..." stands for any text. Other blocks are not run.
//   - A line <!-- needs: python3 jq --> skips the page without those programs.
//
// With HOOKPKG_UPDATE=1, output that differs is written into the page.
func TestDocs(t *testing.T) {
	for _, page := range pages(t) {
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			t.Parallel()
			text := readPage(t, page)
			for _, needs := range regexp.MustCompile(`<!-- needs: (.*) -->`).FindAllStringSubmatch(text, -1) {
				for program := range strings.FieldsSeq(needs[1]) {
					testenv.Need(t, program)
				}
			}
			s := newStory(t)
			played := fence.ReplaceAllStringFunc(text, s.playBlock)
			if os.Getenv("HOOKPKG_UPDATE") != "" && played != text {
				if err := os.WriteFile(page, []byte(played), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// TestDocsLinks checks that the manual's links lead to files.
func TestDocsLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(readPage(t, page), ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

var fence = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

func pages(t *testing.T) []string {
	t.Helper()
	docs, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(docs) == 0 {
		t.Fatalf("the manual is missing (%v)", err)
	}
	return append(docs, "../../README.md")
}

func readPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A story is the folders in which one page's examples run. "cd DIR" lasts.
type story struct {
	t         *testing.T
	root, dir string
}

func newStory(t *testing.T) *story {
	root := testenv.TempDir(t)
	testenv.WriteFiles(t, root, map[string]string{"home/.gitconfig": "[user]\nname = The Team\nemail = team@example.com\n[init]\ndefaultBranch = main\n"})
	testenv.Git(t, root, "init", "--quiet", "--initial-branch=main", "home/project")
	return &story{t: t, root: root, dir: filepath.Join(root, "home", "project")}
}

// playBlock plays one fenced block, and returns it with the real output.
func (s *story) playBlock(block string) string {
	parts := fence.FindStringSubmatch(block)
	info, body := parts[1], parts[2]
	if _, path, isFile := strings.Cut(info, "file="); isFile {
		dir := s.dir
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			dir, path = filepath.Join(s.root, "home"), rest
		}
		testenv.WriteFiles(s.t, dir, map[string]string{path: body})
	}
	if info != "console" {
		return block
	}
	played := "```console\n"
	for _, step := range strings.Split("\n"+body, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		played += "$ " + command + "\n" + s.play(command, shown)
	}
	return played + "```"
}

// play runs a command, and returns what the page should show for it.
func (s *story) play(command, shown string) string {
	if dir, isCd := strings.CutPrefix(command, "cd "); isCd && !strings.ContainsAny(dir, " ~") {
		s.dir = filepath.Join(s.dir, dir)
		return ""
	}
	cmd := exec.CommandContext(s.t.Context(), testenv.Need(s.t, "sh"), "-c", command)
	cmd.Dir, cmd.Env = s.dir, testenv.Environ(s.root)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		s.t.Fatal(err)
	}
	got := strings.NewReplacer(filepath.Join(s.root, "home"), "/home/you", s.root, "").Replace(strings.TrimRight(string(out), "\n"))
	shown = strings.TrimRight(shown, "\n")
	pattern := strings.NewReplacer(`\.\.\.`+"\n", `(?:.*\n)?`, `\.\.\.`, ".*").Replace(regexp.QuoteMeta(shown))
	if !regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(got) {
		if os.Getenv("HOOKPKG_UPDATE") == "" {
			s.t.Errorf("$ %s\nprints:\n%s\nbut the page shows:\n%s", command, got, shown)
		}
		shown = got
	}
	if shown == "" {
		return ""
	}
	return shown + "\n"
}
