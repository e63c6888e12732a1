package registry

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
)

const version1Lock = ".claude/hookpkg/guard/lock.json"

func (w *world) layVersion1() {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "version1.txtar"))
	w.must(err)
	for _, file := range archive.Files {
		content := string(file.Data)
		if strings.HasPrefix(content, "-> ") {
			content = strings.TrimSpace(content)
		}
		w.lay(w.project, map[string]string{file.Name: content})
	}
}

func TestVersion1KeepsOpening(t *testing.T) {
	w := newWorld(t)
	w.lay(w.config.Paths.Config, map[string]string{"plugins/data/guard-skills-dir/log": "x"})
	empty := w.snapshot()
	w.layVersion1()

	w.wantDrift()
	if plan, err := w.repair(); err != nil || !plan.Empty() {
		t.Errorf("a repair changes something (%v)", err)
	}
	if got := w.run(); got != "it's off 2\n" {
		t.Errorf("the hook said %q", got)
	}
	w.do(remove("guard"))
	w.wantSnapshot(empty)
}

func TestLockAsPeopleSaveIt(t *testing.T) {
	w := newWorld(t)
	w.layVersion1()
	for way, saved := range savedAs([]byte(w.read(version1Lock))) {
		w.lay(w.project, map[string]string{version1Lock: string(saved)})
		if plan, err := w.repair(); err != nil || !plan.Empty() || w.drift() != nil {
			t.Errorf("%s: %v, %q", way, err, w.drift())
		}
	}
}

func TestLockThatCannotBeUsed(t *testing.T) {
	for want, edit := range map[string][2]string{
		"upgrade hookpkg":                 {`"lockVersion": 1`, `"lockVersion": 3, "files": 0`},
		`it has no "lockVersion"`:         {`"lockVersion": 1,`, ""},
		"2:1: ":                           {`  "lockVersion"`, "<<<<<<< HEAD\n" + `"lockVersion"`},
		`"linked" cannot be a JSON array`: {`"linked": true`, `"linked": []`},
		"not the id of a commit":          {`"commit": "`, `"commit": "--output=`},
		"lacks its event or its handler":  {`"event": "Stop",`, ""},
		"limit of 8 MiB":                  {"{", "{" + strings.Repeat(" ", textfile.MaxSize)},
	} {
		w := newWorld(t)
		w.layVersion1()
		w.edit(version1Lock, edit[0], edit[1])
		w.wantDrift(want)
		w.refused(settings.ErrRefused, want, remove("guard"))
	}
}
