package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry"
	"github.com/hookpkg/hookpkg/settings/audit"
)

type bundleDetailsJSON struct {
	bundleJSON
	Items   []bundleItemJSON `json:"items"`
	Options []optionJSON     `json:"options"`
}

type bundleItemJSON struct {
	Kind audit.Kind `json:"kind"`
	Text string     `json:"text"`
}

type optionJSON struct {
	Key         string `json:"key"`
	Type        string `json:"type"`
	Description string `json:"description"`
	Default     string `json:"default"`
	Value       string `json:"value"` // as installed, or else the default
	Required    bool   `json:"required"`
}

// printBundle shows what one bundle holds. The lock is nil unless it is installed.
func (a *app) printBundle(b *registry.Bundle, head bundleJSON, lock *plugin.Lock) error {
	view := bundleDetailsJSON{head, []bundleItemJSON{}, []optionJSON{}}
	for _, item := range b.Inventory() {
		item.Details = slices.DeleteFunc(slices.Clone(item.Details), func(detail string) bool { return strings.HasPrefix(detail, "timeout:") })
		view.Items = append(view.Items, bundleItemJSON{item.Kind, itemLine(&item)})
	}
	for _, o := range b.Options {
		value, set := cmp.Or(lock, &plugin.Lock{}).Values()[o.Key]
		if !set {
			value = o.Default
		}
		view.Options = append(view.Options, optionJSON{o.Key, o.Type, o.Description, o.Default, secret.Mask(o.Key, value), o.Required && !o.HasDefault})
	}
	if a.json {
		return a.printJSON(map[string]any{"bundles": []bundleDetailsJSON{view}})
	}
	a.out.Println(ui.Bold(strings.TrimSpace(b.Name + " " + b.Version)))
	if b.Description != "" {
		a.out.Wrap("", b.Description)
	}
	for _, kind := range audit.Kinds() {
		for i, item := range slices.DeleteFunc(slices.Clone(view.Items), func(item bundleItemJSON) bool { return item.Kind != kind }) {
			if i == 0 {
				a.out.Printf("\n%s\n", kindHeading(kind))
			}
			a.out.Quote(ui.Dim("  │ "), item.Text)
		}
	}
	for i, o := range view.Options {
		if i == 0 {
			a.out.Printf("\n%s\n", ui.Bold("Options"))
		}
		if o.Required && o.Value == "" {
			a.out.Printf("  %s (required)\n", o.Key)
		} else {
			a.out.Wrap("  ", o.Key+" = "+strings.ReplaceAll(jsondoc.Compact(o.Value), ",", ", "))
		}
		a.out.Wrap("    ", ui.Dim(o.Description))
	}
	return nil
}
