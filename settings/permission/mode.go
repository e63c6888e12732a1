package permission

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/settings"
)

// A Mode is one of Claude Code's permission modes.
type Mode string

// The modes.
const (
	Default     Mode = "default"
	AcceptEdits Mode = "acceptEdits"
	Plan        Mode = "plan"
	Auto        Mode = "auto"
	DontAsk     Mode = "dontAsk"
	Bypass      Mode = "bypassPermissions"
)

// ModeNames returns the name of every mode.
func ModeNames() []string {
	return []string{string(Default), string(AcceptEdits), string(Plan), string(Auto), string(DontAsk), string(Bypass)}
}

// ParseMode reads the name of a mode. "manual" is another name for the default.
func ParseMode(name string) (Mode, error) {
	if name == "manual" {
		return Default, nil
	}
	if names := ModeNames(); !slices.Contains(names, name) {
		return "", fmt.Errorf("%q is not a permission mode: use one of %s%s", name, strings.Join(names, ", "), suggest.DidYouMean(name, names))
	}
	return Mode(name), nil
}

// startMode returns the first permitted choice among the flag and the layers (mode-source-*).
func startMode(config *settings.Config, flag Mode) (Mode, error) {
	if flag != "" {
		mode, err := ParseMode(string(flag))
		if err != nil || !isDisabled(config, mode) {
			return mode, err
		}
	}
	for _, origin := range slices.Backward(config.Origins("permissions", "defaultMode")) {
		mode, err := ParseMode(origin.Node.Str())
		inProject := origin.Layer.Source == settings.Project || origin.Layer.Source == settings.Local
		switch {
		case err != nil, inProject && (mode == Bypass || mode == Auto):
		case isDisabled(config, mode):
			return Default, nil
		default:
			return mode, nil
		}
	}
	return Default, nil
}

// isDisabled reports whether the settings forbid a mode (mode-bypass-disabled).
func isDisabled(config *settings.Config, mode Mode) bool {
	isSet := func(path ...string) bool {
		value, _ := config.Value(path...)
		return value == "disable"
	}
	switch mode {
	case Bypass:
		return isSet("permissions", "disableBypassPermissionsMode")
	case Auto:
		return isSet("disableAutoMode") || isSet("permissions", "disableAutoMode")
	}
	return false
}

// usesSafetyCheck reports whether, in a mode, a model judges what would otherwise be asked (mode-plan*).
func (p *Policy) usesSafetyCheck(mode Mode) bool {
	if mode == Plan {
		return !isDisabled(p.config, Auto) && !p.config.Winner(settings.Key{"useAutoModeDuringPlan"}).Node.False()
	}
	return mode == Auto
}

// acceptsEdits reports whether a mode allows edits in the working folders.
func acceptsEdits(mode Mode) bool { return mode == AcceptEdits || mode == Auto }
