package report

import (
	"fmt"
	"strings"

	"github.com/hookpkg/hookpkg/cmd/internal/ui"
	"github.com/hookpkg/hookpkg/settings/lint"
)

// GitHub returns the findings as workflow commands, one on each line, which
// GitHub Actions shows as annotations. Files below root are named from there.
// It shows only ten of a kind, so similar findings are folded here too.
func GitHub(diagnostics []*lint.Diagnostic, root string, showAll bool) []byte {
	var out []byte
	for _, like := range fold(diagnostics, showAll) {
		d := like[0]
		level, file, text := d.Severity.String(), d.Pos.Path(), d.Text()
		if d.Severity == lint.Note {
			level = "notice"
		}
		if len(like) > 1 {
			text += "; " + others(like[1:])
		}
		out = append(out, annotation(level, root, file, d.Pos.Line(), d.Pos.Column(), d.Rule.Name, text)...)
	}
	return out
}

// annotation returns one workflow command.
func annotation(level, root, file string, line, column int, title, text string) string {
	// Safe has escaped line ends. The runner also obeys "##[" in the middle of a line.
	message := strings.NewReplacer("%", "%25", "##[", `##\[`)
	property := strings.NewReplacer("%", "%25", "##[", `##\[`, ":", "%3A", ",", "%2C")
	if rel, ok := below(root, file); ok {
		file = rel
	}
	return fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s\n",
		level, property.Replace(ui.Safe(file)), line, column, property.Replace(ui.Safe(title)), message.Replace(ui.Safe(text)))
}
