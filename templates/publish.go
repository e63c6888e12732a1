package templates

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/schema"
)

// Publishing describes what to add to a bundle before it is published. The zero value adds nothing.
type Publishing struct {
	Options     []string // each KEY or KEY=DEFAULT
	License     string   // an SPDX identifier
	Marketplace bool     // add the file with which Claude Code itself can install the bundle
	Author      string   // for a manifest that names none
}

// Empty reports whether there is nothing to add.
func (p Publishing) Empty() bool { return len(p.Options) == 0 && p.License == "" && !p.Marketplace }

// Manifest returns the content of the manifest at path with the additions. Old is its present content.
func (p Publishing) Manifest(path string, old []byte) (content []byte, err error) {
	content = old
	// set gives the value at a key of the top level, or of one of its objects.
	set := func(object, key string, value any) {
		var root *jsondoc.Node
		if err == nil {
			root, err = jsondoc.ParseStrict(textfile.Decode(path, content))
		}
		switch parent := root.Get(object); {
		case err != nil:
		case !root.Is(jsondoc.Object) || parent != nil && !parent.Is(jsondoc.Object):
			err = fmt.Errorf("%s is not a valid manifest; 'hookpkg lint' shows why", path)
		case parent.Get(key) != nil:
			err = fmt.Errorf("%s already has the option %s", path, key)
		case parent != nil:
			content, err = root.File.Apply(parent.Set(key, value))
		case object != "":
			content, err = root.File.Apply(root.Set(object, jsondoc.Ordered{{Key: key, Value: value}}))
		case key != "author" || root.Get(key) == nil:
			content, err = root.File.Apply(root.Set(key, value))
		}
	}
	if p.Author != "" {
		set("", "author", object("name", p.Author))
	}
	if p.License != "" {
		set("", "license", p.License)
	}
	for _, text := range p.Options {
		key, preset, hasPreset := strings.Cut(text, "=")
		option := object("type", "string", "title", key, "description", "The hooks read it as $"+plugin.OptionVariable(key))
		if hasPreset {
			option = append(option, object("default", preset)...)
		}
		set("userConfig", key, option)
	}
	if err != nil {
		return nil, err
	}
	if faults := schema.ManifestFormat.Parse(textfile.Decode(path, content)).Dropped(); faults != nil {
		return nil, fmt.Errorf("the manifest would not be valid: %s", faults.Message)
	}
	return content, nil
}

// MarketplaceFile returns the marketplace that offers the bundle in dir, given its manifest.
func (p Publishing) MarketplaceFile(dir string, manifest []byte) File {
	root, _ := jsondoc.ParseStrict(textfile.Decode("", manifest)) // [Publishing.Manifest] has checked it
	name := cmp.Or(root.Get("name").Str(), hyphenate(filepath.Base(dir)))
	owner := object("name", cmp.Or(root.Get("author").Get("name").Str(), "The "+name+" authors"))
	content := object("name", name, "description", root.Get("description").Str(), "owner", owner, "plugins", []any{object("name", name, "source", "./")})
	return File{filepath.Join(dir, plugin.MarketplaceFile), jsondoc.Format(content)}
}
