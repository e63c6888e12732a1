package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/registry"
)

// parseOptions reads the values of --set. On a terminal, a bare KEY is asked
// for without echo, which keeps a token out of the shell's history.
func (a *app) parseOptions(pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		key, value, hasValue := strings.Cut(pair, "=")
		if key == "" || !hasValue && a.prompter == nil {
			return nil, usagef("--set takes KEY=VALUE")
		}
		if !hasValue {
			var err error
			if value, err = a.prompter.Password(key); err != nil {
				return nil, err
			}
		}
		if earlier, given := values[key]; given && strings.HasSuffix(key, "+") {
			value = earlier + "," + value
		}
		values[key] = value
	}
	return values, nil
}

// askOptions adds to values an answer for each option that has none. An accepted
// default is not recorded, so that later versions of the bundle can change it.
func (a *app) askOptions(options []registry.Option, values map[string]string) error {
	for _, o := range options {
		if _, given := values[o.Key]; given || values[o.Key+"+"] != "" {
			continue
		}
		if o.Description != "" {
			a.errOut.Wrap("", ui.Dim(o.Description))
		}
		value, err := a.askOption(o)
		if err != nil {
			return err
		}
		if value != o.Default && value != "" {
			values[o.Key] = value
		}
	}
	return nil
}

func (a *app) askOption(o registry.Option) (string, error) {
	question := cmp.Or(o.Title, o.Key)
	switch {
	case o.Sensitive:
		return a.askSecret(question, o.Check)
	case o.Type == "boolean":
		yes, err := a.prompter.Confirm(question, o.Default == "true")
		return strconv.FormatBool(yes), err
	default:
		return a.prompter.Input(question, o.Default, o.Check)
	}
}

func (a *app) askSecret(question string, check func(string) error) (string, error) {
	for {
		value, err := a.prompter.Password(question)
		if err != nil {
			return "", err
		}
		if err = check(value); err == nil {
			return value, nil
		}
		a.errOut.Println(ui.Red(err.Error()))
	}
}
