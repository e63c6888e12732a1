package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/registry/setup"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/templates"
)

func scaffoldJSON(s *templates.Plan) map[string]any {
	var files []string
	for _, file := range s.Files {
		files = append(files, file.Name)
	}
	return map[string]any{
		"name": s.Hook.Name, "event": s.Hook.Event.Name, "type": s.Hook.Type, "matcher": s.Hook.Matcher,
		"file": s.Place.File, "created": files,
	}
}

func (a *app) printScaffold(s *templates.Plan) {
	var paths []string
	for _, file := range s.Files {
		path := a.short(file.Name)
		if dir := filepath.Dir(file.Name); filepath.Dir(dir) == filepath.Dir(s.Script) && strings.HasSuffix(dir, "_lib") {
			path = a.short(dir) + "/" // the modules of a guard
		}
		paths = append(paths, path)
	}
	for _, path := range slices.Compact(paths) {
		a.out.Printf("%s %s\n", ui.Green("Created"), path)
	}
	what := s.Hook.Event.Name + " hook"
	if filter := cmp.Or(s.Hook.If, s.Hook.Matcher); filter != "" {
		what += " for " + filter
	}
	a.out.Printf("%s the %s to %s\n", ui.Green("Added"), what, a.short(s.Place.File))
}

func (a *app) warnAboutScaffold(s *templates.Plan) {
	for _, warning := range setup.Open(a.paths).Warnings(s.Hook, a.getenv("PATH")) {
		a.warn("%s", warning)
	}
}

// reviewScaffold reports what is wrong with a hook that has just been written.
// The command has done its work by then, so a failure here is only a warning.
func (a *app) reviewScaffold(ctx context.Context, s *templates.Plan) {
	review, err := setup.Open(a.paths).Review(ctx, s)
	if review.Inactive != "" {
		a.warn("the hook will not run: %s", review.Inactive)
	}
	for _, finding := range review.Findings {
		a.warn("%s: %s", a.place(finding.Pos), finding.Text())
	}
	if err != nil {
		a.warn("the hook was written, but could not be checked: %v", err)
	}
}

func (a *app) stepsAfter(s *templates.Plan) []nextStep {
	edit := nextStep{"$EDITOR " + a.typed(s.Place.File), "adjust the handler"}
	if s.Script != "" {
		edit = nextStep{"$EDITOR " + a.typed(s.Script), "add your own logic"}
	}
	switch {
	case s.Hook.Finished() && s.Place.Bundle == "":
		test := nextStep{"hookpkg test " + a.typed(s.Test), "run its test"}
		if s.Hook.Command != "" && !s.Hook.Event.Tool {
			test = nextStep{"hookpkg run " + s.Hook.Event.Name, "run it now"}
		}
		return []nextStep{test, {"hookpkg remove " + s.Hook.Name, "undo this"}}
	case s.Place.Bundle != "":
		bundle := a.typed(s.Place.Bundle)
		return []nextStep{edit, {"hookpkg test " + bundle, "run its tests"}, {"hookpkg install " + bundle, "use it in this project"}}
	case s.Place.Scope == settings.User:
		return []nextStep{edit, {"hookpkg test " + a.typed(s.Test), "run its test"}}
	default:
		return []nextStep{edit, {"hookpkg test", "run its test"}}
	}
}

// typed returns a short path as the user would type it in a shell.
func (a *app) typed(path string) string {
	if rest, ok := strings.CutPrefix(a.short(path), "~/"); ok {
		return "~/" + shell.Quote(rest)
	}
	return shell.Quote(a.short(path))
}

// A nextStep is a command to try, and what it is for.
type nextStep struct{ command, why string }

func (a *app) printNextSteps(steps []nextStep) {
	width, whyWidth := 0, 0
	for _, step := range steps {
		width, whyWidth = max(width, ui.Width(step.command)), max(whyWidth, len(step.why))
	}
	a.out.Printf("\n%s\n", ui.Bold("Try next:"))
	for _, step := range steps {
		if width+whyWidth+4 > a.out.Width {
			a.out.Printf("  %s\n", ui.Cyan(step.command))
		} else {
			a.out.Printf("  %s  %s\n", ui.Cyan(ui.Pad(step.command, width)), ui.Dim(step.why))
		}
	}
}
