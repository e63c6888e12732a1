package schema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
)

// A Format is a kind of file that can hold hooks.
type Format int

// The formats.
const (
	SettingsFormat    Format = iota // a user, project, local or --settings file
	ManagedFormat                   // a managed settings file, of which Claude Code keeps what it can
	HooksFormat                     // a plugin's hooks.json
	ManifestFormat                  // plugin.json
	MarketplaceFormat               // marketplace.json
	FrontmatterFormat               // a skill, a command or an agent
)

// maxSettingsSize is the size past which Claude Code drops a settings file.
const maxSettingsSize = 2 << 20

// A File is a file as Claude Code understands it. Parsing continues past a fault
// wherever it can, so that all of them are known at once.
type File struct {
	Path     string
	Format   Format
	Text     *Text      // empty if the file cannot be read
	Root     *Node      // as written; nil if the file is empty or does not parse
	Handlers []*Handler // all that are written, dropped ones too, in order
	Faults   []*Fault   // in order

	// Kept is what Claude Code holds of a settings file: Root without what is lost,
	// with values coerced. Its nodes are copies that keep their place in the
	// text. It is nil for other formats, and where nothing is kept.
	Kept *Node
}

// formatRules is how Claude Code treats a format as a whole.
type formatRules struct {
	unusable   Reach // of a file that cannot be read or parsed
	guard      Reach // of a fault under a guard event
	encodings  []textfile.Encoding
	mayBeBlank bool
}

var formats = [...]formatRules{
	SettingsFormat:    {LosesFile, LosesFile, []textfile.Encoding{textfile.UTF8, textfile.UTF8BOM, textfile.UTF16LE}, true},
	ManagedFormat:     {StopsClient, LosesHooks, []textfile.Encoding{textfile.UTF8, textfile.UTF8BOM, textfile.UTF16LE}, true},
	HooksFormat:       {LosesFile, LosesPlugin, []textfile.Encoding{textfile.UTF8}, false},
	ManifestFormat:    {LosesPlugin, LosesPlugin, []textfile.Encoding{textfile.UTF8, textfile.UTF8BOM}, false},
	MarketplaceFormat: {LosesFile, LosesPlugin, []textfile.Encoding{textfile.UTF8, textfile.UTF8BOM}, false},
	FrontmatterFormat: {LosesHooks, LosesHooks, []textfile.Encoding{textfile.UTF8, textfile.UTF8BOM}, true},
}

// Read is [Format.ReadFS] on the disk, with the text supplied by read.
func (format Format) Read(read Reader, path string) *File {
	return format.ReadFS(FS{}.WithReader(read), path)
}

// ReadFS reads and parses the file at path. It returns nil if there is none.
func (format Format) ReadFS(files FS, path string) *File {
	text, err := files.ReadText(path)
	if err == nil {
		return format.Parse(text)
	}
	if textfile.Absent(err) {
		return nil
	}
	top := textfile.Top(path)
	fault := &Fault{
		Kind: FaultUnreadable, Reach: formats[format].unusable, Pos: top,
		Message: "the file cannot be read: " + textfile.Cause(err).Error(),
	}
	// A settings file this large is past Claude Code's own limit too.
	if errors.Is(err, textfile.ErrTooLarge) && format != SettingsFormat {
		fault.Kind = FaultLimit
	}
	return &File{Path: path, Format: format, Text: top.File, Faults: []*Fault{fault}}
}

// Parse parses a file's text.
func (format Format) Parse(text *Text) *File {
	p := &parser{File: &File{Path: text.Path, Format: format, Text: text}, formatRules: formats[format]}
	switch format {
	case SettingsFormat, ManagedFormat:
		p.settings()
	case HooksFormat:
		p.hooksFile()
	case ManifestFormat:
		p.manifest()
	case MarketplaceFormat:
		p.marketplace()
	case FrontmatterFormat:
		p.frontmatter()
	}
	p.assignFaults()
	return p.File
}

// Dropped returns the first fault for which Claude Code leaves out the whole file, or nil.
func (f *File) Dropped() *Fault {
	for _, fault := range f.Faults {
		if fault.Reach >= LosesFile && (fault.Lost == nil || fault.Lost == f.Root) {
			return fault
		}
	}
	return nil
}

// A parser fills in one File.
type parser struct {
	*File
	formatRules
}

// report notes a fault for which Claude Code leaves out lost.
func (p *parser) report(fault *Fault, kind FaultKind, reach Reach, lost *Node) {
	fault.Kind, fault.Reach, fault.Lost = kind, reach, lost
	p.Faults = append(p.Faults, fault)
}

// reportFile notes a fault that makes the whole file unusable.
func (p *parser) reportFile(kind FaultKind, offset int, message, hint string) {
	p.report(&Fault{Pos: p.Text.At(offset), Message: message, Hint: hint}, kind, p.unusable, p.Root)
}

// decodeJSON sets Root, and reports whether it is an object.
func (p *parser) decodeJSON() bool {
	doc, err := jsondoc.Parse(p.Text)
	if err != nil {
		p.checkEncoding()
		p.reportSyntax(FaultSyntax, "invalid JSON: ", err)
		return false
	}
	p.Root = doc.Root
	p.checkEncoding()
	for _, extra := range doc.Extras {
		if extra.Comment {
			p.reportFile(FaultComment, extra.Start, extra.String(), `delete it, or keep the note under a top-level key such as "_comment"`)
		} else {
			p.reportFile(FaultTrailingComma, extra.Start, extra.String(), "delete the comma")
		}
	}
	switch {
	case p.Root == nil && !p.mayBeBlank && len(doc.Extras) == 0:
		p.reportFile(FaultSyntax, 0, "the file is empty", "write a JSON object in it, or delete it")
	case p.Root != nil && p.Root.Kind != jsondoc.Object:
		p.reportFile(FaultSyntax, p.Root.Start, fmt.Sprintf("the file must contain a JSON object, not %s", p.Root.Kind), "")
		p.salvage("", p.Root)
	}
	return p.Root.Is(jsondoc.Object)
}

func (p *parser) checkEncoding() {
	if !slices.Contains(p.encodings, p.Text.Encoding) {
		p.reportFile(FaultEncoding, 0, "the file is saved as "+p.Text.Encoding.String(), "save it as plain UTF-8")
	}
}

func (p *parser) reportSyntax(kind FaultKind, prefix string, err error) {
	syntax, _ := errors.AsType[*jsondoc.SyntaxError](err)
	if syntax.Err != nil {
		kind, prefix = FaultLimit, "the file cannot be read: "
	}
	p.reportFile(kind, syntax.Pos.Offset, prefix+syntax.Message, "")
}

// assignFaults sorts what was found, and gives each lost handler the fault nearest to it.
func (p *parser) assignFaults() {
	slices.SortStableFunc(p.Faults, func(a, b *Fault) int { return a.Pos.Offset - b.Pos.Offset })
	slices.SortStableFunc(p.Handlers, func(a, b *Handler) int { return a.Node.Start - b.Node.Start })
	if len(p.Faults) == 0 {
		return
	}
	at, losing := map[*Node]*Fault{}, map[*Node]*Fault{}
	for _, fault := range slices.Backward(p.Faults) {
		losing[fault.Lost] = fault
		for n := fault.Node; n != nil && n != fault.Lost; n = n.Parent {
			at[n] = fault
		}
	}
	for _, h := range p.Handlers {
		h.Dropped = at[h.Node]
		for n := h.Node; n != nil && h.Dropped == nil; n = n.Parent {
			h.Dropped = losing[n]
		}
	}
}
