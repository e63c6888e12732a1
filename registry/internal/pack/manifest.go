package pack

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
	"github.com/hookpkg/hookpkg/registry/internal/tree"
	"github.com/hookpkg/hookpkg/schema"
)

const (
	readmeFile = "README.md"

	readmeNotice = "<!-- Written by hookpkg pack. Delete this line, or packing again overwrites your edits. -->"
)

// describe adds the files that make the packed ones a plugin. What the user has
// added to an earlier packing in the same folder stays.
func (b *Bundle) describe(hooks []packedHook, options Options) error {
	manifest, err := b.existing(plugin.ManifestFile)
	if err != nil {
		return err
	}
	var old *jsondoc.Node
	if manifest != nil {
		if old, err = jsondoc.ParseStrict(manifest); err != nil {
			return err
		}
	}
	b.Name = cmp.Or(options.Name, old.Get("name").Str(), pluginName(filepath.Base(b.dir)))
	if fit := pluginName(b.Name); fit != b.Name {
		return message.Usagef(`%q is not a valid plugin name: use lower-case words joined by "-", without "claude" or "anthropic". Try %q`, b.Name, fit)
	}
	b.Version = cmp.Or(options.Version, old.Get("version").Str(), "0.1.0")
	description := cmp.Or(options.Description, old.Get("description").Str(), defaultDescription(hooks))
	var author any = old.Get("author")
	if options.Author != "" || old.Get("author") == nil {
		author = person(cmp.Or(options.Author, options.DefaultAuthor, "The "+b.Name+" authors"))
	}

	fields := jsondoc.Ordered{
		{Key: "name", Value: b.Name}, {Key: "version", Value: b.Version},
		{Key: "description", Value: description}, {Key: "author", Value: author},
	}
	if options.License != "" {
		fields = append(fields, jsondoc.Member{Key: "license", Value: options.License})
	}
	for _, member := range old.Members() {
		if !slices.ContainsFunc(fields, func(f jsondoc.Member) bool { return f.Key == member.Key }) {
			fields = append(fields, jsondoc.Member{Key: member.Key, Value: member})
		}
	}
	b.add(plugin.ManifestFile, jsondoc.Format(fields))
	if len(hooks) > 0 || disk.Exists(b.dir, plugin.HooksFile) {
		b.add(plugin.HooksFile, jsondoc.Format(jsondoc.Ordered{{Key: "hooks", Value: append(jsondoc.Ordered{}, hooksJSON(hooks)...)}}))
	}

	marketplace, err := b.existing(plugin.MarketplaceFile)
	if err != nil {
		return err
	}
	if options.Marketplace && marketplace == nil {
		entry := jsondoc.Ordered{{Key: "name", Value: b.Name}, {Key: "source", Value: "./"}}
		b.add(plugin.MarketplaceFile, jsondoc.Format(jsondoc.Ordered{
			{Key: "name", Value: b.Name}, {Key: "description", Value: description},
			{Key: "owner", Value: author}, {Key: "plugins", Value: []any{entry}},
		}))
	}
	readme, err := b.existing(readmeFile)
	if err == nil && (readme == nil || bytes.Contains(readme.Text, []byte(readmeNotice))) {
		b.add(readmeFile, b.readme(description, hooks, options.Marketplace || marketplace != nil))
	}
	return err
}

func (b *Bundle) add(name string, content []byte) {
	b.Files[name] = tree.File{Content: content, Mode: tree.Plain}
}

// existing returns a file that is in the folder already, or nil.
func (b *Bundle) existing(name string) (*textfile.File, error) {
	f, err := disk.ReadText(filepath.Join(b.dir, name))
	if textfile.Absent(err) {
		return nil, nil
	}
	return f, err
}

// pluginName returns the nearest name that Claude Code's validator has no
// warning for. It reserves names that look like Anthropic's.
func pluginName(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains([]string{"claude", "anthropic", "anthropics"}, word) })
	name := strings.TrimPrefix(strings.Join(words, "-"), "cc-plugin-")
	if plugin.CheckName(name) != nil {
		return "hooks"
	}
	return name
}

func person(text string) jsondoc.Ordered {
	name, email, _ := strings.Cut(text, "<")
	if name = strings.TrimSpace(name); name == "" || !strings.HasSuffix(email, ">") {
		return jsondoc.Ordered{{Key: "name", Value: text}}
	}
	return jsondoc.Ordered{{Key: "name", Value: name}, {Key: "email", Value: strings.TrimSuffix(email, ">")}}
}

func defaultDescription(hooks []packedHook) string {
	var events []string
	for _, h := range hooks {
		if !slices.Contains(events, h.Event) {
			events = append(events, h.Event)
		}
	}
	if len(events) == 0 {
		return "Shared settings"
	}
	return "Hooks for " + strings.Join(events, ", ")
}

func (b *Bundle) readme(description string, hooks []packedHook, marketplace bool) []byte {
	text := fmt.Appendf(nil, "# %s\n\n%s\n", b.Name, description)
	if len(hooks) > 0 {
		text = append(text, "\n| Event | Matcher | Type | Runs |\n|---|---|---|---|\n"...)
	}
	for _, h := range hooks {
		runs := h.Text()
		if h.Type == schema.Command {
			runs = h.moved.Text()
		}
		when := tableCode(h.Matcher)
		if h.If != "" {
			when = strings.TrimSpace(when + " if " + tableCode(h.If))
		}
		text = fmt.Appendf(text, "| %s | %s | %s | %s |\n", h.Event, when, h.Type, tableCode(runs))
	}
	if b.Settings+b.Requirements > 0 {
		text = fmt.Appendf(text, "\n`%s` lists the settings and other bundles that come with it. Only hookpkg installs those.\n", schema.PolicyFile)
	}
	text = append(text, "\n## Install\n\nSOURCE is this folder or the URL of its git repository. To install it with hookpkg, for everyone\n"+
		"who clones a project:\n\n```sh\nhookpkg install SOURCE\n```\n\nWith Claude Code alone:\n\n```sh\n"...)
	if marketplace {
		text = fmt.Appendf(text, "claude plugin marketplace add SOURCE\nclaude plugin install %[1]s@%[1]s\n", b.Name)
	} else {
		text = append(text, "claude --plugin-dir FOLDER\n"...)
	}
	return append(text, "```\n\n"+readmeNotice+"\n"...)
}

// tableCode returns text as a code span that cannot end its cell of a Markdown table.
func tableCode(text string) string {
	if text = strings.Join(strings.Fields(text), " "); text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + strings.ReplaceAll(text, "|", `\|`) + fence
}
