package setup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

// Warnings returns what would keep a hook from working as its author expects.
// The hook must have its defaults filled in, and searchPath is the value of PATH.
func (p Project) Warnings(h templates.Hook, searchPath string) []string {
	var warnings []string
	if program := templates.Needs(h.Language); program != "" {
		consequence := "the hook does nothing"
		if h.Event.Guard {
			consequence = "the guard refuses every call that it matches"
		}
		if _, err := command.LookPath(p.files, searchPath, p.dir, program); err != nil {
			warnings = append(warnings, fmt.Sprintf("the script needs %s, but there is no such executable on the PATH; without it %s", program, consequence))
		}
	}
	if h.Event.Stops && h.Prompt != "" && !strings.Contains(h.Prompt, "stop_hook_active") {
		warnings = append(warnings, "this prompt can block the same turn forever; tell it to pass when stop_hook_active is true")
	}
	return warnings
}

// A Review is what is wrong with a hook that has just been written.
type Review struct {
	Inactive string             // why Claude Code will not run it; empty if it will
	Findings []*lint.Diagnostic // lint's errors and warnings about it
}

// Review checks a hook in the file where it has just been registered.
func (p Project) Review(ctx context.Context, written *templates.Plan) (Review, error) {
	path, event := written.Place.File, written.Hook.Event.Name
	file, err := p.files.ReadText(path)
	if err != nil {
		return Review{}, err
	}
	root, err := jsondoc.ParseStrict(file)
	if err != nil {
		return Review{}, err
	}
	groups := root.Get("hooks").Get(event).Items()
	if len(groups) == 0 {
		return Review{}, fmt.Errorf("%s no longer has a %s hook", path, event)
	}
	group := groups[len(groups)-1]
	inGroup := func(file string, offset int) bool { return file == path && group.Start <= offset && offset < group.End }

	var review Review
	config, err := settings.Load(p.paths, settings.Options{})
	if err != nil {
		return Review{}, err
	}
	for _, h := range config.Hooks {
		if h.Status != settings.Active && h.Status != settings.Parked && inGroup(h.Pos().Path(), h.Pos().Offset) {
			review.Inactive = h.Reason
		}
	}
	found, err := lint.Run(ctx, lint.Request{Paths: p.paths, Targets: []string{path}})
	if err != nil {
		return review, err
	}
	review.Findings = slices.DeleteFunc(found.Diagnostics, func(d *lint.Diagnostic) bool {
		return d.Severity == lint.Note || !inGroup(d.Pos.Path(), d.Pos.Offset)
	})
	return review, nil
}
