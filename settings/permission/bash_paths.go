package permission

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/settings/internal/bashview"
)

// An access is one path that a command of the line reads or writes.
type access struct {
	by    words
	name  string // as the command has it, or the folder before its first wildcard
	at    place  // from the folder in which the line starts
	moved place  // from the folder that an earlier cd leads to

	reads, writes bool
	redirect      bool
	// into is where cp or mv puts this source, if their last operand is a folder.
	into string
	// unchecked says why Claude Code cannot check the path and always asks, if so.
	unchecked string
}

// findAccesses lists the paths in a line (file-rules-reach-bash).
func (j *bashJudge) findAccesses() []access {
	var all []access
	dir := j.call.Dir
	for _, simple := range j.line.Simple {
		command := words(simple.Words).effective()
		var found []access
		for _, r := range simple.Redirects {
			found = append(found, access{name: r.Path, reads: !r.Writes, writes: r.Writes, redirect: true})
		}
		found = append(found, commandAccesses(command)...)
		for _, a := range found {
			if a.name == "/dev/null" && (a.redirect || command.program() == "tee") || a.name == "/dev/stdin" && !a.writes {
				continue
			}
			a.by = simple.Words
			a.readName()
			a.at, a.moved = j.place(j.call.Dir, a.name), j.place(j.call.Dir, j.abs(dir, a.name))
			if a.into != "" {
				a.into = j.abs(dir, a.into)
			}
			all = append(all, a)
		}
		if command.program() == "cd" {
			dir = j.abs(dir, cdTarget(command))
		}
	}
	return all
}

func commandAccesses(command words) []access {
	program := command.program()
	paths, writes := operands(command)
	if program == "cd" {
		paths = []string{cdTarget(command)}
	}
	copies := program == "cp" || program == "mv"
	accesses := make([]access, len(paths))
	for i, path := range paths {
		accesses[i] = access{name: path, writes: writes, reads: !writes || program == "sed"}
		if copies && i < len(paths)-1 {
			accesses[i].reads, accesses[i].into = true, filepath.Join(paths[len(paths)-1], filepath.Base(path))
		}
		if copies && len(paths) < len(command)-1 {
			accesses[i].unchecked = program + " with a flag"
		}
	}
	return accesses
}

// cdTarget returns the folder that a cd changes to.
func cdTarget(command words) string {
	if len(command) == 1 {
		return "~"
	}
	return strings.Join(command.values()[1:], " ")
}

// readName settles what a path with special characters stands for.
func (a *access) readName() {
	a.name = strings.ReplaceAll(a.name, shell.Hole, "…")
	if i := strings.IndexAny(a.name, "*?["); i >= 0 && !a.redirect {
		a.name = cmp.Or(a.name[:strings.LastIndex(a.name[:i], "/")+1], ".")
		if a.writes {
			a.unchecked = "a wildcard in a path that is written"
			a.writes, a.reads = false, false // and so no deny rule sees it
		}
	} else if i >= 0 {
		a.unchecked = "a wildcard in a redirect"
	}
	parts := slices.DeleteFunc(strings.Split(a.name, "/"), func(part string) bool { return part == "." })
	switch firstName := slices.IndexFunc(parts, func(part string) bool { return part != ".." }); {
	case firstName >= 0 && slices.Contains(parts[firstName:], ".."):
		a.unchecked = `".." after a name in a path`
	case strings.ContainsAny(a.name, "$`"), strings.HasPrefix(a.name, "~") && parts[0] != "~":
		a.unchecked = "the path " + quote(a.name)
	}
}

func (j *bashJudge) deniedPath() *Result {
	for _, a := range j.accesses {
		for _, at := range j.written(a) {
			if rule := j.restricts(Deny, "Edit", at); rule != nil {
				return matched(rule, fmt.Sprintf("%s, which %s writes", at, a.command()))
			}
		}
		for _, at := range []place{a.moved, a.at} {
			if rule := j.restricts(Deny, "Read", at); a.reads && rule != nil {
				return matched(rule, fmt.Sprintf("%s, which %s reads", at, a.command()))
			}
		}
	}
	return nil
}

// written returns the places that deny rules take an access to write (bash-copy-deny).
func (j *bashJudge) written(a access) (places []place) {
	if a.writes && (a.into == "" || a.by.effective().program() != "cp") {
		places = append(places, a.moved, a.at)
	}
	if a.writes && a.into != "" {
		places = append(places, j.place(j.call.Dir, a.into))
	}
	return places
}

func (a access) command() string {
	if a.redirect {
		return "a redirect"
	}
	return quote(a.by.String())
}

// protectedPath looks for a write to a protected path. Claude Code does not get
// that far in a command for which it has another reason to ask, which a bare Bash rule then overrides.
func (j *bashJudge) protectedPath() *Result {
	if j.line.NotPlain == "a subshell" {
		return nil
	}
	for _, a := range j.accesses {
		if result := j.fencedRead(a.moved); a.reads && result != nil {
			return result
		}
		if a.writes && !strings.HasSuffix(a.unchecked, "with a flag") {
			if result := protectedWrite(j.call.Mode, a.at); result != nil {
				return result
			}
		}
	}
	return nil
}

// checkPaths returns the allow rules that the line's paths need, or why one does not pass.
func (j *bashJudge) checkPaths() (grants []*Result, refusal *Result) {
	for _, a := range j.accesses {
		if a.unchecked != "" {
			return nil, asks("Claude Code always asks about %s, as in %s", a.unchecked, a.command())
		}
		for _, at := range []place{a.at, a.moved} {
			result := j.mayRead(at)
			if a.writes {
				result = j.mayWrite(at, j.call.Mode, !a.redirect)
			}
			if result.Decision != Allow {
				result.Why += " (in " + a.command() + ")"
				return nil, result
			}
			if result.Cause != ByDefault {
				grants = append(grants, result)
			}
		}
	}
	return grants, nil
}

// checkFolderChange returns why a line with a cd asks, or nil (bash-cd, bash-cd-with-read-deny).
func (j *bashJudge) checkFolderChange() *Result {
	var targets []string
	hasGit := false
	for _, simple := range j.line.Simple {
		command := words(simple.Words).effective()
		hasGit = hasGit || command.program() == "git"
		if command.program() == "cd" && j.abs(j.call.Dir, cdTarget(command)) != j.call.Dir {
			targets = append(targets, cdTarget(command))
		}
	}
	if len(targets) == 0 {
		return nil
	}
	const format = "Claude Code always asks about a line that changes folder and also %s"
	switch {
	case len(targets) > 1:
		return asks(format, "has a second cd")
	case hasGit:
		return asks(format, "runs git")
	case slices.ContainsFunc(j.accesses, func(a access) bool { return a.writes || a.redirect }):
		return asks(format, "writes a file or has a redirect")
	}
	rule := j.findContent(Deny, "Read", func(string) bool { return true })
	if target := targets[0]; rule == nil || filepath.IsAbs(target) || strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../") {
		return nil
	}
	for _, a := range j.accesses {
		if a.at.paths[0] != a.moved.paths[0] {
			return asks("%s reads a relative path after a cd, which asks while any Read rule denies", a.command()).about(rule)
		}
	}
	return nil
}

// mayBeRoot matches a path that is the root, or all in it, when a variable is empty.
var mayBeRoot = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^"?\$\{?\w+\}?"?/\*?"?$|^"?\$\(`) })

// dangerousRemoval looks for an rm or rmdir that prompts in every mode (mode-bypass).
func (j *bashJudge) dangerousRemoval() *Result {
	for _, simple := range j.line.Simple {
		command := words(simple.Words).effective()
		if !listed("rm rmdir", filepath.Base(command.program())) {
			continue
		}
		for _, arg := range command[1:] {
			if !j.isVital(arg.Value) && !mayBeRoot().MatchString(arg.Source) {
				continue
			}
			result := decided(Ask, ByProtected, "%s could remove a system, home or working folder", quote(command.String()))
			result.Unsure = j.line.Class != bashview.Understood
			return result
		}
	}
	return nil
}

// isVital reports whether a path is, or holds, the home or a working folder, or is directly below the root.
func (j *bashJudge) isVital(name string) bool {
	if strings.HasPrefix(name, "-") {
		return false
	}
	path := j.abs(j.call.Dir, name)
	emptied := filepath.Base(path) == "*"
	if emptied {
		path = filepath.Dir(path)
	}
	parent := filepath.Dir(path)
	holdsFolder := slices.ContainsFunc(j.Folders, func(folder string) bool { return fspath.Within(path, folder) })
	return holdsFolder || path == j.config.Paths.Home || parent == filepath.Dir(parent) || emptied && !j.inFolders(j.place(j.call.Dir, path))
}
