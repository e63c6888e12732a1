// Package hooktest finds, reads and runs *.hooktest.yaml files. Each test runs
// the hooks as they are configured, in a scratch project with a scratch home.
//
// The entry points are [Find], which reads the tests, [Runner.FindSmoke], which makes
// tests for hooks that have none, and [Runner.Run], which runs one.
package hooktest

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/internal/yamldoc"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings"
	"github.com/hookpkg/hookpkg/settings/hook"
)

// A Test is one entry of a test file, or the smoke test of one hook.
type Test struct {
	Name string
	Pos  schema.Pos

	node    *jsondoc.Node
	steps   []*jsondoc.Node
	subject subject
	paths   settings.Paths // the user's real ones

	smoke       *settings.Hook // the hook of a smoke test, which has no node
	withProject bool           // the smoke test runs among copies of the real project's files
}

// wholeTestKeys may be used together with steps. Any other key of a test belongs to a step.
var wholeTestKeys = []string{"name", "steps", "files", "env", "options", "copy", "setup", "only"}

// Check returns the faults of a test file, which need not be saved.
func Check(f *schema.Text) []*schema.Fault {
	_, faults := parse(f, subject{})
	return faults
}

// parse reads a test file. With a fault it has no tests.
func parse(f *textfile.File, of subject) (tests []*Test, faults []*schema.Fault) {
	root, err := yamldoc.Parse(f)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		return nil, []*schema.Fault{faultAt(syntax.Pos, "%s", syntax.Message)}
	}
	if root == nil {
		return nil, nil
	}
	for _, fault := range schema.CheckHookTests(root) {
		faults = append(faults, faultAt(fault.Pos, "%s", strings.TrimSuffix(fault.Message+"; "+fault.Hint, "; ")))
	}
	if faults != nil {
		return nil, faults
	}
	faults = repeatedKeys(root)
	for _, n := range root.Items() {
		t := &Test{Name: n.Get("name").Str(), Pos: n.Pos(), node: n, steps: n.Get("steps").Items(), subject: of}
		if n.Get("steps") == nil {
			t.steps = []*jsondoc.Node{n}
		}
		tests, faults = append(tests, t), append(faults, t.check()...)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	return tests, nil
}

func faultAt(pos textfile.Pos, format string, args ...any) *schema.Fault {
	return &schema.Fault{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// repeatedKeys finds what a forgotten dash leaves: a step whose keys replace those of the one before.
func repeatedKeys(n *jsondoc.Node) (faults []*schema.Fault) {
	seen := map[string]bool{}
	for _, child := range n.Children {
		if n.Is(jsondoc.Object) && seen[child.Key] {
			faults = append(faults, faultAt(child.KeyPos(), "%q appears twice, so one of them would be ignored", child.Key))
		}
		seen[child.Key] = child.KeyStart >= n.Start // one from further up was merged in, and may be replaced
		faults = append(faults, repeatedKeys(child)...)
	}
	return faults
}

// check finds the faults that a schema cannot express.
func (t *Test) check() (faults []*schema.Fault) {
	if steps := t.node.Get("steps"); steps != nil {
		for _, member := range t.node.Members() {
			if !slices.Contains(wholeTestKeys, member.Key) {
				faults = append(faults, faultAt(member.KeyPos(), "%q cannot be used together with \"steps\"; move it into a step", member.Key))
			}
		}
		if len(t.steps) == 0 {
			faults = append(faults, faultAt(steps.KeyPos(), "this test has no steps"))
		}
		faults = append(faults, checkPaths(t.node.Get("files"))...)
	}
	for _, item := range t.node.Get("copy").Items() {
		if !filepath.IsLocal(item.Text) {
			faults = append(faults, faultAt(item.Pos(), "%q is not inside the project", item.Text))
		}
	}
	for _, step := range t.steps {
		faults = slices.Concat(faults, checkPaths(step.Get("files")), checkPaths(step.Get("contains")))
		if step.Get("event") == nil && step.Get("call") == nil {
			faults = append(faults, faultAt(step.Pos(), `this step has neither "event" nor "call"`))
		} else if _, err := hook.NewSession(&settings.Config{}, nil).Occur(spec(step)); err != nil {
			faults = append(faults, faultAt(step.Pos(), "%v", err))
		}
	}
	return faults
}

// Where a path in a test may start, besides in the project.
const (
	inHome   = "~/"
	inConfig = "${CLAUDE_CONFIG_DIR}/"
	inData   = "${CLAUDE_PLUGIN_DATA}/"
)

func splitPath(path string) (start, rest string) {
	for _, start := range []string{inHome, inConfig, inData} {
		if rest, ok := strings.CutPrefix(path, start); ok {
			return start, rest
		}
	}
	return "", path
}

func checkPaths(files *jsondoc.Node) (faults []*schema.Fault) {
	for _, file := range files.Members() {
		if _, rest := splitPath(file.Key); !filepath.IsLocal(rest) {
			faults = append(faults, faultAt(file.KeyPos(), "%q is not inside the scratch project", file.Key))
		}
	}
	return faults
}

// spec returns the occurrence that a step describes.
func spec(step *jsondoc.Node) hook.Spec {
	return hook.Spec{
		Event: step.Get("event").Str(),
		Call:  step.Get("call").Str(),
		Agent: step.Get("agent").Str(),
		Set:   fields(step.Get("set"), nil),
	}
}

// fields flattens set, so that {tool_input: {content: a}} changes one field as tool_input.content does.
func fields(set *jsondoc.Node, under []string) (all []hook.Field) {
	for _, member := range set.Members() {
		path := append(slices.Clone(under), member.Key)
		if under == nil {
			path = strings.Split(member.Key, ".")
		}
		if len(member.Members()) > 0 {
			all = append(all, fields(member, path)...)
		} else {
			all = append(all, hook.Field{Path: path, Value: value(member)})
		}
	}
	return all
}

// value is Node.Value, with YAML's .inf and .nan as strings, since JSON lacks them.
func value(n *jsondoc.Node) any {
	switch {
	case n.Is(jsondoc.Number) && strings.ContainsAny(n.Text, "IN"):
		return n.Text
	case n.Is(jsondoc.Array):
		items := []any{}
		for _, item := range n.Items() {
			items = append(items, value(item))
		}
		return items
	case n.Is(jsondoc.Object):
		members := jsondoc.Ordered{}
		for _, member := range n.Members() {
			members = append(members, jsondoc.Member{Key: member.Key, Value: value(member)})
		}
		return members
	}
	return n.Value()
}

// reply returns a verdict or an answer as a handler would send it.
func reply(n *jsondoc.Node) string {
	if n.Is(jsondoc.Object) {
		return jsondoc.Compact(value(n))
	}
	return n.Str()
}
