package permission

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/settings"
)

const (
	// systemFolders are found at the root of a file system, and seldom of a project.
	systemFolders = "home Users root etc usr var tmp opt mnt media private Volumes Library System Applications proc sys dev boot workspace workspaces"
	// homeFolders hold credentials in the home folder.
	homeFolders = ".ssh .aws .gnupg .kube .azure"
)

var (
	leadingVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^/*\$\{?([A-Z_]+)\}?(/|$)`) })
	alternatives    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]*,[^{}]*\}`) })
)

// pathFlaw checks the content of a Read or Edit rule (path-anchors, path-relative-*).
func (f flawFinder) pathFlaw(r *Rule) *Flaw {
	path := r.Content
	if strings.HasPrefix(path, "!") {
		return nil
	}
	if strings.Contains(path, "$") {
		if m := leadingVariable().FindStringSubmatch(path); m != nil {
			return variableFlaw(r, m[1], path[len(m[0]):])
		}
	}
	if strings.Contains(path, "{") && alternatives().MatchString(path) {
		var rules []string
		for _, expanded := range expandBraces(path) {
			rules = append(rules, r.with(expanded))
		}
		return dead("braces are not expanded in a rule").means(rules...)
	}
	parts := strings.Split(path, "/")
	if slices.Contains(parts, "..") {
		return dead(`a rule cannot leave its folder with ".."`).advise("start the path with // for the root of the file system, or with ~/")
	}
	if len(parts) > 1 && parts[0] == "" && parts[1] != "" {
		if flaw := f.singleSlashFlaw(r, parts[1]); flaw != nil {
			return flaw
		}
	}
	if r.List == Allow && r.Tool == "Edit" {
		if part := protectedPart(place{paths: []string{"/" + path}}); part != "" && !strings.Contains(path, ".claude/*") {
			return dead("%s is a protected path, and writing to it asks whatever the allow rules say", part)
		} else if part != "" {
			return doubtful("writing to %s asks whatever the allow rules say, except in .claude/worktrees", part)
		}
	}
	inner := strings.TrimPrefix(strings.TrimPrefix(path, "./"), "**/")
	if first, _, _ := strings.Cut(inner, "/"); r.List != Allow && listed(homeFolders, first) && !f.files.Exists(f.paths.Start, first) {
		return doubtful("a relative path matches only inside the working folders, so it misses ~/%s", first).maybe(r.with("~/" + inner))
	}
	return nil
}

func variableFlaw(r *Rule, name, rest string) *Flaw {
	flaw := dead("variables are not expanded in a rule")
	switch {
	case name == "HOME":
		return flaw.means(r.with("~/" + rest))
	case name == "CLAUDE_PROJECT_DIR" && r.Source != settings.User:
		return flaw.means(r.with("/" + rest))
	}
	return flaw.advise("start the path with //, ~/ or ./")
}

// expandBraces returns what a shell would make of {a,b}, up to a bound.
func expandBraces(text string) []string {
	const most = 64
	texts := []string{text}
	for i := 0; i < len(texts) && len(texts) < most; {
		at := alternatives().FindStringIndex(texts[i])
		if at == nil {
			i++
			continue
		}
		var expanded []string
		for choice := range strings.SplitSeq(texts[i][at[0]+1:at[1]-1], ",") {
			expanded = append(expanded, texts[i][:at[0]]+strings.TrimSpace(choice)+texts[i][at[1]:])
		}
		texts = slices.Replace(texts, i, i+1, expanded...)
	}
	return texts
}

// singleSlashFlaw checks a rule that starts with one slash, and then with first.
func (f flawFinder) singleSlashFlaw(r *Rule, first string) *Flaw {
	base, where := f.paths.Start, "the project"
	if r.Source == settings.User {
		base, where = f.paths.Config, "~/.claude"
	}
	if base != "" && f.files.Exists(base, first) {
		return nil
	}
	path := filepath.FromSlash(r.Content)
	namesUser := listed("home Users root etc", first) || fspath.Within(f.paths.Home, path) || fspath.Within(f.paths.Start, path)
	switch flaw := doubtful("a path with one leading slash starts in %s, not at the root of the file system", where); {
	case namesUser:
		flaw.Dead = true
		return flaw.means(r.with("/" + r.Content))
	case listed(systemFolders, first):
		return flaw.maybe(r.with("/" + r.Content))
	case r.Source == settings.User && !strings.HasPrefix(first, "*"):
		return doubtful("in the user's file, a path with one leading slash starts in ~/.claude, not in the project").maybe(r.with("." + r.Content))
	}
	return nil
}
