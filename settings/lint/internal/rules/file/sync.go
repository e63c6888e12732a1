package file

import (
	"cmp"
	"path/filepath"

	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
	"github.com/hookpkg/hookpkg/settings/lint/internal/example"
	"github.com/hookpkg/hookpkg/settings/monorepo"
)

const exampleSyncRecord = ".claude/hookpkg/sync.json"

var syncOutOfDate = &check.Rule{
	Name:     "sync-out-of-date",
	Severity: check.Error,
	Summary:  "a synced folder that differs from the root",
	Explanation: "`hookpkg sync` copies the root's hooks and rules into folders of a monorepo. When either side changes afterwards, " +
		"a conversation that starts in such a folder is no longer guarded like one at the root.",
	Wrong: check.Example{
		{Path: check.ProjectSettings, Content: example.StopHook},
		{Path: exampleSyncRecord, Content: `{"version": 1, "rootName": "shop", "folders": {"web": {}}}` + "\n"},
		{Path: "web/index.html", Content: "<!doctype html>\n"},
	},
	Right: check.Example{{Path: exampleSyncRecord}},
}

// checkSync returns whether the project is a synced folder.
func checkSync(p *check.Pass) (synced bool) {
	if p.Project == "" {
		return false
	}
	var own *check.File
	for _, f := range p.Files {
		if f.Scope == settings.Project && f.Path == filepath.Join(p.Project, check.ProjectSettings) && f.Root != nil {
			own = f
		}
	}
	folders, err := monorepo.Status(p.Paths, p.FS)
	if err != nil && own != nil && own.Dropped() == nil {
		p.Report(syncOutOfDate, own.Root.Pos(), "the synced folders could not be checked: %v", err)
	}
	for _, f := range folders {
		synced = synced || f.Dir == p.Project
		if !f.Changed() {
			continue
		}
		at := f.Listed
		if own != nil {
			at = cmp.Or(own.Root.Get("hooks"), own.Root).Pos()
		}
		p.Report(syncOutOfDate, at, "the synced folder %s does not have the root's current hooks and rules", f.Name).WithHint("run 'hookpkg sync'")
	}
	return synced
}
