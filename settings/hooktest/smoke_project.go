package hooktest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// realProject returns the project that the scratch one stands for, or "" for a bundle's source.
func (t *Test) realProject() string {
	switch {
	case t.subject.kind == project:
		return t.subject.root
	case t.subject.kind == personal && t.paths.Start != t.paths.Home:
		return t.paths.Start
	}
	return ""
}

// subfolder names a folder that the real project has too, so that a failure there can be reproduced.
func (t *Test) subfolder() string {
	entries, _ := disk.ReadDir(cmp.Or(t.realProject(), t.paths.Start)) // any name will do without them
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && !slices.Contains(dependencies, name) {
			return name
		}
	}
	return schema.ClaudeDir
}

// copyProject adds the real project's files, from the top down, until the limits are
// reached. What is left out or cannot be copied is for [scratch.lacks] to notice.
func (sc *scratch) copyProject(ctx context.Context, root string) {
	var files []string
	size := int64(0)
	for dirs := []string{root}; len(dirs) > 0 && len(files) < maxFiles; dirs = dirs[1:] {
		entries, _ := disk.ReadDir(dirs[0])
		for _, entry := range entries {
			path := filepath.Join(dirs[0], entry.Name())
			info, err := disk.Stat(path)
			switch {
			case err != nil || entry.Name() == ".git":
			case slices.Contains(dependencies, entry.Name()):
				files = append(files, path)
			case entry.IsDir() && !isForeign(path):
				dirs = append(dirs, path)
				_ = sc.root.MkdirAll(sc.rel(sc.inProject(root, path)), 0o755)
			case info.Mode().IsRegular() && size+info.Size() <= maxBytes && len(files) < maxFiles:
				files, size = append(files, path), size+info.Size()
			}
		}
	}
	ignored := ignoredAmong(ctx, root, files)
	for _, path := range files {
		to := sc.inProject(root, path)
		if (!ignored[path] || slices.Contains(dependencies, filepath.Base(path))) && !disk.Occupied(to) {
			_ = sc.copy(path, to)
		}
	}
}

func (sc *scratch) inProject(root, path string) string {
	return filepath.Join(sc.paths.Start, strings.TrimPrefix(path, root))
}

// commit makes the scratch project a repository with one commit, unless the real project is none.
// The branch is not main, on which many guards refuse every edit.
func (sc *scratch) commit(ctx context.Context, t *Test) {
	if t.subject.kind == project && git.Root(t.subject.root) == "" {
		return
	}
	for _, args := range [][]string{
		{"init", "--quiet"}, {"symbolic-ref", "HEAD", "refs/heads/feature/example"}, {"add", "--all"},
		{"commit", "--quiet", "--allow-empty", "--message", "Start"},
	} {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = sc.paths.Start, append(sc.environ(), "GIT_CONFIG_NOSYSTEM=1")
		if cmd.Run() != nil {
			return // a hook that needs git then fails with git's own message
		}
	}
}

const transcript = `{"type":"user","message":{"role":"user","content":"Fix the failing test"}}
{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"Done."}],"usage":{"input_tokens":1900,"output_tokens":100}}}
`

// furnish creates the folder and the file that an input names, and gives its transcript a turn.
func (sc *scratch) furnish(o *hook.Occurrence) error {
	in := parseObject(o.Input())
	log := in.Get("transcript_path").Str()
	err := errors.Join(
		sc.root.MkdirAll(sc.rel(in.Get("cwd").Str()), 0o755),
		os.MkdirAll(filepath.Dir(log), 0o700), os.WriteFile(log, []byte(transcript), 0o600),
	)
	file := cmp.Or(in.Find("tool_input", "file_path").Str(), in.Get("file_path").Str())
	if fspath.Within(sc.paths.Start, file) && !disk.Occupied(file) {
		err = errors.Join(err, sc.writeFile(file, []byte("\n"), 0o644))
	}
	return err
}

var (
	// needsHistory matches git's complaints about commits, branches and remotes that only the real repository has.
	needsHistory = lazyRegexp(`(?i)(fatal|error): .*(revision|remote|upstream|origin|commit|object name|merge base|names found)`)
	// needsProject matches complaints about a file or a package that is absent.
	needsProject = lazyRegexp(`(?i)no such file|ENOENT|no rule to make|no makefile|missing script|could not find|can't cd`)
	pathWord     = lazyRegexp(`[^\s'":,()\[\]]+`)
)

// lacks returns what a failing hook misses only because it runs in the scratch folder, or "".
func (sc *scratch) lacks(t *Test, o *hook.Occurrence, r *hook.Result) string {
	output := r.Failure + "\n" + r.Stderr
	if needsHistory().MatchString(output) {
		return "the history or the remotes of a real repository"
	}
	if t.subject.kind == source && needsProject().MatchString(output) && firstError(r.Stderr) != "" &&
		!strings.Contains(t.withoutScriptName(firstError(r.Stderr)), t.subject.root) && !strings.Contains(output, sc.paths.Home) {
		return "the files of a real project"
	}
	cwd := parseObject(o.Input()).Get("cwd").Str()
	for _, word := range pathWord().FindAllString(output, maxFiles) {
		path := word
		if !filepath.IsAbs(path) {
			path = filepath.Join(cwd, word)
		}
		named := strings.ContainsAny(word, "./") || needsProject().MatchString(output)
		if counterpart := sc.toReal(t, path); named && counterpart != path && !disk.Occupied(path) && disk.Occupied(counterpart) {
			return counterpart
		}
	}
	return ""
}

// withoutScriptName removes the name that a shell puts in front of its message.
func (t *Test) withoutScriptName(line string) string {
	if name, rest, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(name, t.subject.root) {
		return rest
	}
	return line
}

// toReal replaces the scratch folders in a text with those that they stand for.
func (sc *scratch) toReal(t *Test, text string) string {
	return strings.NewReplacer(
		sc.paths.Start, cmp.Or(t.realProject(), "PROJECT"), sc.paths.Config, t.paths.Config, sc.paths.Home, t.paths.Home,
	).Replace(text)
}
