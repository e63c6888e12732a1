package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/git"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
	"github.com/hookpkg/hookpkg/settings/monorepo"
)

// hookJSON is a hook in the output of list, explain and run.
type hookJSON struct {
	ID      string             `json:"id"`
	Event   string             `json:"event"`
	Matcher string             `json:"matcher"`
	If      string             `json:"if"`
	Type    schema.HandlerType `json:"type"`
	Text    string             `json:"text"`
	Timeout *float64           `json:"timeout"` // null unless the handler has one
	Source  settings.Source    `json:"source"`
	File    string             `json:"file"`
	Line    int                `json:"line"`
	Status  settings.Status    `json:"status"`
	Reason  string             `json:"reason"`
	Bundle  string             `json:"bundle"`
	Plugin  string             `json:"plugin"`
}

func newHookJSON(h *settings.Hook) hookJSON {
	j := hookJSON{
		ID: h.ID, Event: h.Event, Matcher: h.Matcher, If: h.If, Type: h.Type, Text: h.Text(),
		Source: h.Source, File: h.Pos().Path(), Line: h.Pos().Line(), Status: h.Status, Reason: h.Reason,
	}
	if h.Timeout != 0 && !math.IsInf(h.Timeout, 0) {
		j.Timeout = &h.Timeout
	}
	if never := neverFires(h); never != "" {
		j.Reason = never
	}
	if h.Bundle != nil {
		j.Bundle = h.Bundle.Name
	}
	if h.Plugin != nil {
		j.Plugin = h.Plugin.Name
	}
	return j
}

// neverFires says why a hook that loads, and is not switched off, still cannot run; or returns "".
func neverFires(h *settings.Hook) string {
	if h.Status != settings.Active && h.Status != settings.Conditional {
		return ""
	}
	return hook.NeverFires(h)
}

// hookText returns a hook's summary, after its type unless it is a command.
func hookText(h *settings.Hook) string {
	text := h.Summary()
	if h.Type != schema.Command && h.Type != "" {
		return fmt.Sprintf("%s: %s", h.Type, text)
	}
	return text
}

// hookOrigin says whose a hook is and where it is written: "project .claude/settings.json:7".
func (a *app) hookOrigin(h *settings.Hook) string {
	owner := string(h.Source)
	switch {
	case h.Part != nil:
		owner += " " + h.Part.Name
	case h.Plugin != nil:
		owner += " " + h.Plugin.Name
	case h.Bundle != nil:
		owner += " bundle " + h.Bundle.Name
	}
	if _, levels := command.CutSynced(h.Command); levels > 0 {
		owner += ", synced from the root"
	}
	return owner + "  " + a.place(h.Pos())
}

// parseEvent looks up an event that the user has named, in any case.
func parseEvent(name string) (*schema.Event, error) {
	for _, event := range schema.Events {
		if strings.EqualFold(event.Name, name) {
			return event, nil
		}
	}
	return nil, usagef("there is no event %q%s", name, suggest.DidYouMean(name, schema.EventNames()))
}

// eventCompletions returns each event with when it fires.
func eventCompletions() []string {
	words := make([]string, len(schema.Events))
	for i, event := range schema.Events {
		words[i] = event.Name + "\t" + event.Fires
	}
	return words
}

// printLosses names the files and plugins that Claude Code ignores entirely,
// since the rest of a command's output may be surprising without that.
func (a *app) printLosses(p *ui.Printer, config *settings.Config) bool {
	var losses []string
	synced, _ := monorepo.Status(config.Paths, config.Options.FS) // after an error, the folder counts as not synced
	if len(synced) != 1 || synced[0].Dir != config.Paths.Start {
		for _, above := range projectsAbove(config) {
			losses = append(losses, above+" is not loaded here: Claude Code reads a project's settings only in the folder where it starts; see 'hookpkg sync --help'")
		}
	} else if synced[0].Changed() {
		losses = append(losses, "this folder does not have the root's current hooks and rules; run 'hookpkg sync'")
	}
	for _, layer := range config.Layers {
		if fault := layer.Dropped(); fault != nil {
			losses = append(losses, fmt.Sprintf("%s: %s, so Claude Code ignores %s", a.place(fault.Pos), fault.Message, fault.Reach))
		}
	}
	for _, enabled := range config.Plugins {
		if enabled.Plugin == nil {
			losses = append(losses, fmt.Sprintf("%s: the plugin %s is enabled, but %s", a.place(enabled.Key.KeyPos()), enabled.ID, enabled.Problem))
			continue
		}
		for _, file := range enabled.Files {
			if fault := file.Dropped(); fault != nil {
				losses = append(losses, fmt.Sprintf("%s: %s, so Claude Code ignores %s", a.place(fault.Pos), fault.Message, fault.Reach))
			}
		}
	}
	for _, loss := range losses {
		p.Wrap(ui.Red("! "), loss)
	}
	return len(losses) > 0
}

// projectsAbove returns the relative paths of the settings files above the start folder, in
// its repository, that the user may expect to apply. That is the nearest one if the
// start has none, and each with a hook or a restriction that is missing here.
func projectsAbove(config *settings.Config) (above []string) {
	paths, files := config.Paths, config.Options.FS
	root := git.Root(paths.Start)
	if root == "" || files.Same(root, paths.Home) || !config.Options.Reads(settings.Project) {
		return nil
	}
	expected := !files.IsDir(filepath.Join(paths.Start, schema.ClaudeDir))
	for dir, up := paths.Start, ""; dir != root; {
		dir, up = filepath.Dir(dir), filepath.Join(up, "..")
		file := schema.SettingsFormat.ReadFS(files, filepath.Join(dir, schema.ClaudeDir, schema.SettingsFile))
		if file == nil || files.Same(filepath.Dir(file.Path), paths.Config) {
			continue
		}
		if expected || lacksGuardsOf(config, file) {
			above = append(above, filepath.Join(up, schema.ClaudeDir, schema.SettingsFile))
		}
		expected = false
	}
	return above
}

// lacksGuardsOf reports whether a file has a hook, or a deny or ask rule, that a configuration does not.
func lacksGuardsOf(config *settings.Config, file *schema.File) bool {
	held := map[[2]string]bool{}
	for _, h := range config.Hooks {
		held[[2]string{h.Event, h.Text()}] = true
	}
	for _, list := range []string{"deny", "ask"} {
		value, _ := config.Value("permissions", list)
		inForce, _ := value.([]any)
		if slices.ContainsFunc(file.Root.Get("permissions").Get(list).Strings(), func(rule string) bool { return !slices.Contains(inForce, any(rule)) }) {
			return true
		}
	}
	return slices.ContainsFunc(file.Handlers, func(h *schema.Handler) bool { return !held[[2]string{h.Event, h.Text()}] })
}
