package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/hookpkg/hookpkg/internal/command"
	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// javaScriptErrors holds the first syntax error of each text that has been parsed, or nil.
type javaScriptErrors map[string]*tokentree.Error

func (parsed javaScriptErrors) first(source *command.Source) *tokentree.Error {
	code := source.Text.Value
	err, done := parsed[code]
	if done || source.File == nil && strings.ContainsAny(code, shell.Hole+tokentree.Gap) { // the shell completes that code
		return err
	}
	loaders := []api.Loader{api.LoaderJS}
	if isTypeScript(source) || runnerOf(source) != "node" {
		loaders = []api.Loader{api.LoaderTSX, api.LoaderTS} // other runners accept both
	}
	for _, loader := range loaders {
		problems := api.Transform(code, api.TransformOptions{Loader: loader, LogLevel: api.LogLevelSilent}).Errors
		if err = nil; len(problems) == 0 || problems[0].Location == nil {
			break
		}
		at := problems[0].Location
		err = &tokentree.Error{Offset: lineOffset(code, at.Line) + at.Column, Reason: problems[0].Text, Certain: true}
	}
	parsed[code] = err
	return err
}

func isTypeScript(source *command.Source) bool {
	return source.File != nil && slices.Contains([]string{".ts", ".mts", ".cts"}, filepath.Ext(source.File.Path))
}

// runnerOf returns the name of the program that reads a source.
func runnerOf(source *command.Source) string {
	if source.Step == nil {
		return ""
	}
	if programs := source.File; source.Step.Direct() && programs != nil {
		if names := programs.Interpreters(); len(names) > 0 {
			return filepath.Base(names[len(names)-1])
		}
	}
	return source.Step.Name()
}

// lineOffset returns where a line, counted from 1, starts.
func lineOffset(text string, line int) (offset int) {
	for content := range strings.Lines(text) {
		if line--; line == 0 {
			break
		}
		offset += len(content)
	}
	return offset
}
