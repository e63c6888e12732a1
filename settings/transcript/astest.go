package transcript

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/fspath"
	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/secret"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
)

// expectations holds what a test checks for each outcome.
var expectations = map[Outcome]string{
	Allowed: "permission: allow", Approved: "permission: ask", Rejected: "permission: ask", Denied: "permission: deny",
	Blocked: "expect: deny", Unknown: "expect: none",
}

// AsTest returns the call as an entry of a *.hooktest.yaml file that expects the same
// outcome. Paths start at the scratch project. It also reports whether it masked a credential.
func (c *Call) AsTest(paths settings.Paths) (text string, masked bool) {
	input := c.Fields()
	// Go's escapes are YAML's too, and keep control characters from the terminal.
	scalar := func(key, value string) string {
		hidden := secret.Mask(key, value)
		masked = masked || hidden != value
		return strconv.Quote(hidden)
	}
	var call string
	tool := schema.LookupTool(c.Tool)
	if subject, ok := subjectOf(tool, input); ok {
		if tool.Rule == schema.PathRule {
			subject = portable(paths, subject)
		}
		call = scalar("", c.Tool+"("+subject+")")
		delete(input, tool.Subject)
		delete(input, "description")
	} else {
		call, input = scalar("", c.Tool+"("+jsondoc.Compact(input)+")"), nil
	}

	var out strings.Builder
	fmt.Fprintf(&out, "- name: %s\n  call: %s\n", strconv.Quote(fmt.Sprintf("%s call %s is %s", c.Tool, c.ID, c.Outcome)), call)
	if c.Agent != "" {
		fmt.Fprintf(&out, "  agent: %q\n", c.Agent)
	}
	if c.Mode != "" && c.Mode != "default" {
		fmt.Fprintf(&out, "  mode: %q\n", c.Mode)
	}
	for i, key := range slices.Sorted(maps.Keys(input)) {
		if i == 0 {
			out.WriteString("  set:\n    tool_input:\n")
		}
		value := secret.Mask(key, jsondoc.Compact(input[key]))
		if plain, ok := input[key].(string); ok {
			value = scalar(key, plain)
		}
		fmt.Fprintf(&out, "      %q: %s\n", key, value)
	}
	return out.String() + "  " + expectations[c.Outcome] + "\n", masked
}

func subjectOf(tool *schema.Tool, input map[string]any) (subject string, ok bool) {
	if tool != nil {
		subject, ok = input[tool.Subject].(string)
	}
	return subject, ok
}

func portable(paths settings.Paths, path string) string {
	if rel, ok := fspath.Below(paths.Start, path); ok {
		return filepath.ToSlash(rel)
	}
	if rel, ok := fspath.Below(paths.Home, path); ok {
		return "~/" + filepath.ToSlash(rel)
	}
	return path
}
