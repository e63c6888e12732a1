package cli

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/shell"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/lint"
	"github.com/hookpkg/hookpkg/templates"
)

func (d *hookDraft) view() map[string]any {
	var files []string
	for _, file := range d.files {
		files = append(files, file.Name)
	}
	return map[string]any{
		"name": d.hook.Name, "event": d.hook.Event.Name, "type": d.hook.Type, "matcher": d.hook.Matcher,
		"file": d.hooksFile, "created": files,
	}
}

func (a *app) printDraft(d *hookDraft) {
	for _, file := range d.files {
		a.out.Printf("%s %s\n", ui.Green("Created"), a.short(file.Name))
	}
	when := d.hook.Event.Name
	if filter := cmp.Or(d.hook.If, d.hook.Matcher); filter != "" {
		when += " for " + filter
	}
	a.out.Printf("%s it in %s, on %s\n", ui.Green("Registered"), a.short(d.hooksFile), when)
}

// warnOfDraft says what would keep a scaffold from working as its author expects.
func (a *app) warnOfDraft(d *hookDraft) {
	if program := templates.Needs(d.hook.Language); program != "" {
		consequence := "the hook does nothing"
		if d.hook.Event.Guard {
			consequence = "the guard refuses every call that it matches"
		}
		if _, err := exec.LookPath(program); err != nil {
			a.warn("the script needs %s, which is not on the PATH; without it %s", program, consequence)
		}
	}
	if d.hook.Event.Stops && d.hook.Prompt != "" && !strings.Contains(d.hook.Prompt, "stop_hook_active") {
		a.warn("this prompt can block the same turn again and again; tell it to pass when stop_hook_active is true")
	}
}

// warnOfResult checks a hook where it now stands. It is written, so a failure to look is no error.
func (a *app) warnOfResult(ctx context.Context, d *hookDraft) {
	a.warnIfIdle(d)
	file, err := textfile.Read(d.hooksFile)
	if err != nil {
		return
	}
	root, _ := jsondoc.ParseStrict(file)
	groups := root.Get("hooks").Get(d.hook.Event.Name).Items()
	found, err := lint.Run(ctx, lint.Request{Paths: a.paths, Targets: []string{d.hooksFile}})
	if err != nil || len(groups) == 0 {
		return
	}
	added := groups[len(groups)-1]
	for _, finding := range found.Diagnostics {
		at := finding.Pos
		if finding.Severity != lint.Note && at.Path() == d.hooksFile && added.Start <= at.Offset && at.Offset < added.End {
			a.warn("%s: %s", a.place(at), finding.Text())
		}
	}
}

// warnIfIdle says so if a switch, such as disableAllHooks, stops the hook that has just been registered.
func (a *app) warnIfIdle(d *hookDraft) {
	config, err := settings.Load(a.paths, settings.Options{})
	if err != nil {
		return
	}
	var added *settings.Hook
	for _, h := range config.Hooks {
		if h.Pos().Path() == d.hooksFile && h.Event == d.hook.Event.Name && h.Status != settings.Parked {
			added = h
		}
	}
	if added != nil && added.Status != settings.Active {
		a.warn("the hook will not run: %s", added.Reason)
	}
}

func (a *app) stepsAfter(d *hookDraft) []nextStep {
	edit := nextStep{"$EDITOR " + a.typed(d.hooksFile), "adjust the handler"}
	if d.scaffold.Script.Name != "" {
		edit = nextStep{"$EDITOR " + a.typed(d.files[0].Name), "put in your own logic"}
	}
	switch {
	case d.bundle != "":
		return []nextStep{edit, {"hookpkg test " + a.typed(d.bundle), "run its tests"}, {"hookpkg install " + a.typed(d.bundle), "use it here"}}
	case d.scope == settings.User:
		return []nextStep{edit, {"hookpkg test " + a.typed(filepath.Join(d.tests, d.scaffold.Test.Name)), "run its test"}}
	default:
		return []nextStep{edit, {"hookpkg test", "run its test"}}
	}
}

// typed returns a short path as one word for the user's shell.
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
