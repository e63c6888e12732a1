package registry

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/dev/testenv"
	"github.com/hookpkg/hookpkg/settings"
)

func TestARangeCoversTheBundlesOwnTags(t *testing.T) {
	w := newWorld(t)
	release := func(tag string) string {
		source := w.publish("g", guard("g", "VERSION", tag))
		testenv.Git(t, w.repository("g"), "tag", tag)
		return source
	}
	source := release("g--v1.2.0")
	release("other--v1.9.0")
	release("g--v2.0.0")
	w.do(Install{Bundle: w.fetch(source + "#^1")})
	if got := w.read(".claude/hookpkg/g/plugin/VERSION"); got != "g--v1.2.0" {
		t.Errorf("installed %s", got)
	}
	r, installed := w.open(), w.installed("g")
	if updates, err := r.Updates(t.Context(), []*Installed{installed}); err != nil || updates != nil || r.NewerTag(installed) != "g--v2.0.0" {
		t.Errorf("got the updates %v (%v), and %q as held back", updates, err, r.NewerTag(installed))
	}
}

func TestAFetchUsesTheProjectsGitSettings(t *testing.T) {
	w := newWorld(t)
	source := w.publish("g", guard("g"))
	testenv.Git(t, w.project, "init", "-q")
	testenv.Git(t, w.project, "config", "url."+source+".insteadOf", "file:///nonexistent/local")
	w.lay(w.config.Paths.Home, map[string]string{
		".gitconfig": "[includeIf \"gitdir:" + w.project + "/\"]\npath = work.inc\n",
		"work.inc":   "[url \"" + source + "\"]\ninsteadOf = file:///nonexistent/included\n",
	})
	w.fetch("file:///nonexistent/local")
	w.fetch("file:///nonexistent/included")

	w.config.Untrusted = true
	_, err := w.open().Fetch(t.Context(), "file:///nonexistent/local", "")
	w.wantError(err, nil, "cannot fetch")
}

func TestAMarketplaceThatCannotBeReadIsNamed(t *testing.T) {
	const file = ".claude-plugin/marketplace.json"
	for content, want := range map[string]string{
		`{"name": "m" "plugins": []}`:                                            "marketplace.json:1:",
		`{"name": "m", "plugin": []}`:                                            `marketplace.json has no "plugins" list`,
		`{"plugins": [{"source": "./", "hooks": ` + events("Stop: true") + `}]}`: "has no name",
	} {
		w := newWorld(t)
		b := w.folder("g", guard("g", file, content))
		w.refused(settings.ErrRefused, want, Install{Bundle: b})
		w.wantWarning(w.do(Install{Bundle: b, Force: true}), want)

		w.lay(w.repository("alone"), map[string]string{file: content})
		_, err := w.open().Fetch(t.Context(), w.repository("alone"), "")
		w.wantError(err, settings.ErrRefused, want)
	}
}

func TestInvalidHooksInAMarketplacesEntryAreNamed(t *testing.T) {
	for _, hooks := range []string{`{"Stop": [{"hooks": [{"type": "comand", "command": "true"}]}]}`, `{"Stop": [{"hooks": [{"type": "command"}]}]}`, `{"Stop": 1}`} {
		w := newWorld(t)
		b := w.folder("g", guard("g", ".claude-plugin/marketplace.json", `{"plugins": [{"name": "g", "source": "./", "hooks": `+hooks+`}]}`))
		w.refused(settings.ErrRefused, "marketplace.json:1:", Install{Bundle: b})
	}
}

func TestASubmoduleIsNamed(t *testing.T) {
	w := newWorld(t)
	source := w.publish("m", map[string]string{".claude-plugin/marketplace.json": `{"plugins": [{"name": "g", "source": "./vendored/g"}]}`})
	testenv.Git(t, w.repository("m"), "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",vendored/g")
	testenv.Git(t, w.repository("m"), "commit", "-qm", "add a submodule")
	r := w.open()
	for _, c := range [][2]string{{"", ""}, {"", "g"}, {"//vendored", ""}, {"//vendored/g", ""}, {"//vendored/g/hooks", ""}} {
		_, err := r.Fetch(t.Context(), source+c[0], c[1])
		w.wantError(err, nil, "vendored/g is a git submodule")
	}
}

func TestAFolderIsNotReadWhereGitCannotSayWhatItIgnores(t *testing.T) {
	w := newWorld(t)
	w.publish("g", guard("g", ".gitignore", ".env\n"))
	w.lay(w.repository("g"), map[string]string{".env": "TOKEN=1", ".git/index": "damaged"})
	_, err := w.open().Fetch(t.Context(), w.repository("g"), "")
	w.wantError(err, nil, "git cannot tell which of its files are ignored")
}

func TestNamesThatCollideElsewhere(t *testing.T) {
	w := newWorld(t)
	if w.lay(w.root, map[string]string{"probe": "x"}); !absent(filepath.Join(w.root, "PROBE")) {
		t.Skip("this file system ignores case")
	}
	plan := w.do(Install{Bundle: w.folder("g", guard("g", "hooks/Guard.sh", script, "Hooks/a", "x", "caf\u00e9", "x", "cafe\u0301", "x"))})
	for _, want := range []string{"hooks/Guard.sh and hooks/guard.sh", "Hooks and hooks", "cafe\u0301 and caf\u00e9"} {
		w.wantWarning(plan, want)
	}
}

func TestAHandlerThatCanNeverRunIsLeftOut(t *testing.T) {
	for _, dead := range []string{"SessionEnd: ?Sum up.", "PostToolUse Edit(: true", "PostToolUse Bash(rm *): true"} {
		w := newWorld(t)
		w.wantWarning(w.do(Install{Bundle: w.folder("g", guard("g", "hooks/hooks.json", hooksJSON(guardHook, dead)))}), "can never run")
		w.wantHooks(guardHook)
		w.refused(settings.ErrRefused, "lint finds", Install{Bundle: w.folder("only", guard("only", "hooks/hooks.json", hooksJSON(dead)))})
	}
}

func TestADeadHandlerThatWasInstalledEarlierIsNoDrift(t *testing.T) {
	w := newWorld(t)
	b := w.folder("g", guard("g", "hooks/hooks.json", hooksJSON(guardHook, "SessionEnd: ?Sum up.")))
	b.handlers = append(b.handlers, b.dead...)
	w.do(Install{Bundle: b})
	if drift, err := w.open().VerifySource(t.Context(), w.installed("g")); err != nil || drift != nil || len(b.dead) != 1 {
		t.Errorf("got %v (%v), with %d dead handlers", drift, err, len(b.dead))
	}
}

func TestAValueMustBeAmongAnOptionsChoices(t *testing.T) {
	w := newWorld(t)
	const choices = `"type": "string", "title": "t", "description": "d", "options": ["deny", "off"], "default": "deny"`
	b := w.folder("g", guard("g", ".claude-plugin/plugin.json", `{"name": "g", "userConfig": {"mode": {`+choices+`}}}`))
	w.refused(ErrUsage, "one of deny, off", Install{Bundle: b, Options: map[string]string{"mode": "denny"}})
	w.do(Install{Bundle: b, Options: map[string]string{"mode": "off"}})
	set := func(value string) Configure {
		return Configure{Scope: settings.Project, Name: "g", Options: map[string]string{"mode": value}}
	}
	w.refused(ErrUsage, "one of deny, off", set("deny,off"))
	w.refused(ErrUsage, "UTF-8", set("d\xe9ny"))
	w.do(set(""))
	if got := w.installed("g").Lock.Values()["mode"]; got != "deny" {
		t.Errorf("an empty value gave %q, not the default", got)
	}
}

func TestAPathThatIsNotUTF8IsNotWrittenIntoJSON(t *testing.T) {
	w := newWorld(t)
	w.project = filepath.Join(w.root, "lat\xe9n")
	if w.config.Paths.Start = w.project; os.Mkdir(w.project, 0o755) != nil {
		t.Skip("this file system takes only UTF-8 names")
	}
	b := w.folder("g", guard("g", "not\xe9s.txt", "x"))
	_, err := w.try(Install{Bundle: b, Scope: settings.Local})
	w.wantError(err, settings.ErrRefused, "not valid UTF-8")
	w.wantWarning(w.do(Install{Bundle: b}), "not?s.txt is left out")
	w.wantDrift()
}

func TestARepairKeepsTheUsersFiles(t *testing.T) {
	const folder = ".claude/hookpkg/g/"
	w := newWorld(t)
	w.do(Install{Bundle: w.folder("g", guard("g"))})
	installed := w.snapshot()
	w.lay(w.project, map[string]string{folder + "plugin/new/my.conf": "mine", folder + "run": ""})
	plan, err := w.repair()
	w.must(err)
	w.wantWarning(plan, "plugin/new/my.conf")
	w.wantDrift("my.conf: the file is not in the lock")

	w.lay(w.project, map[string]string{folder + "run": ""})
	w.lay(w.project, map[string]string{folder + "run/notes": "mine"})
	_, err = w.repair()
	w.wantError(err, settings.ErrRefused, "is in the way")

	requests, err := w.open().ForcedRepairs(t.Context(), "")
	w.must(err)
	w.do(requests...)
	w.wantSnapshot(installed)
}

func TestAProgramCommittedWithoutItsExecuteBitIsDrift(t *testing.T) {
	w := newWorld(t)
	testenv.Git(t, w.project, "init", "-q")
	testenv.Git(t, w.project, "config", "core.fileMode", "false")
	w.wantWarning(w.do(Install{Bundle: w.folder("g", guard("g"))}), "core.fileMode")
	testenv.Git(t, w.project, "add", "--all")
	w.wantDrift("guard.sh: git has the file without its execute bit", "run: git has the file without its execute bit")
	testenv.Git(t, w.project, "add", "--chmod=+x", ".claude/hookpkg/g/run", ".claude/hookpkg/g/plugin/hooks/guard.sh")
	w.wantDrift()
}
