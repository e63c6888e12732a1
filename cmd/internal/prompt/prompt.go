// Package prompt asks the user questions. It is the only importer of survey.
package prompt

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/AlecAivazis/survey/v2"
	"github.com/AlecAivazis/survey/v2/core"
	"github.com/AlecAivazis/survey/v2/terminal"
	"golang.org/x/term"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
)

// A Prompter asks questions. Ctrl-C returns context.Canceled, as it does outside a question.
type Prompter interface {
	Confirm(question string, preset bool) (bool, error)
	Input(question, preset string, check func(string) error) (string, error)
	Password(question string) (string, error)
	Select(question string, choices []Choice) (int, error)
	MultiSelect(question string, choices []Choice) ([]int, error)
}

// A Choice is one of the answers in a menu.
type Choice struct {
	Name, About string
	Preset      bool
}

// Matches reports whether each word of a search is in the choice's name or description, in any case.
func (c Choice) Matches(search string) bool {
	text := strings.ToLower(c.Name + " " + c.About)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(text, word) })
}

// New returns a prompter on a terminal.
func New(in, out *os.File, color bool) Prompter {
	core.DisableColor = !color
	// survey's own hint does not fit in 80 columns beside a question.
	survey.MultiSelectQuestionTemplate = strings.NewReplacer(
		"Use arrows to move, space to select,", "Space selects, Enter confirms",
		" <right> to all,", "", " <left> to none,", "", " type to filter", "",
	).Replace(survey.MultiSelectQuestionTemplate)
	return surveyor{in, out}
}

type surveyor struct{ in, out *os.File }

func ask[T any](s surveyor, question survey.Prompt, options ...survey.AskOpt) (T, error) {
	var answer T
	err := survey.AskOne(question, &answer, append(options, survey.WithStdio(s.in, s.out, s.out), survey.WithPageSize(12))...)
	if errors.Is(err, terminal.InterruptErr) || errors.Is(err, io.EOF) {
		err = context.Canceled
	}
	return answer, err
}

func (s surveyor) Confirm(question string, preset bool) (bool, error) {
	return ask[bool](s, &survey.Confirm{Message: ui.Safe(question), Default: preset})
}

func (s surveyor) Input(question, preset string, check func(string) error) (string, error) {
	return ask[string](s, &survey.Input{Message: ui.Safe(question), Default: ui.Safe(preset)}, survey.WithValidator(func(answer any) error {
		if text, ok := answer.(string); ok && check != nil {
			return check(text)
		}
		return nil
	}))
}

func (s surveyor) Password(question string) (string, error) {
	return ask[string](s, &survey.Password{Message: ui.Safe(question)})
}

func (s surveyor) Select(question string, choices []Choice) (int, error) {
	names, presets, about := s.layOut(choices, len("> "))
	menu := &survey.Select{Message: ui.Safe(question), Options: names, Description: about}
	menu.Filter = func(typed, _ string, i int) bool { return choices[i].Matches(typed) }
	if len(presets) > 0 {
		menu.Default = presets[0]
	}
	return ask[int](s, menu)
}

func (s surveyor) MultiSelect(question string, choices []Choice) ([]int, error) {
	names, presets, about := s.layOut(choices, len("> [x]  "))
	return ask[[]int](s, &survey.MultiSelect{Message: ui.Safe(question), Options: names, Default: presets, Description: about})
}

// layOut converts choices to survey's form, and cuts each to fit on one line after a margin.
func (s surveyor) layOut(choices []Choice, margin int) (names []string, presets []int, about func(string, int) string) {
	for i, choice := range choices {
		names = append(names, ui.Safe(choice.Name))
		if choice.Preset {
			presets = append(presets, i)
		}
	}
	width, _, err := term.GetSize(int(s.out.Fd()))
	if err != nil || width == 0 {
		width = 80
	}
	return names, presets, func(name string, i int) string {
		return ui.Truncate(ui.Safe(choices[i].About), max(width-margin-ui.Width(name+" - ")-1, 1))
	}
}
