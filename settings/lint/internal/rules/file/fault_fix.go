package file

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/internal/textfile"
	"github.com/hookpkg/hookpkg/schema"
	"github.com/hookpkg/hookpkg/settings/lint/internal/check"
)

// fixFault returns the only correct fix of a fault in a JSON file, or nil.
func fixFault(f *check.File, fault *schema.Fault) check.Edits {
	switch n := fault.Node; fault.Kind {
	case schema.FaultTrailingComma:
		return check.Edits{{Start: fault.Pos.Offset, End: fault.Pos.Offset + 1}}
	case schema.FaultNoWrapper:
		return addWrapper(n)
	case schema.FaultWrapped:
		return removeWrapper(n)
	case schema.FaultMisplaced:
		return moveIntoHooks(f.Root, fault)
	case schema.FaultUnknownEvent:
		if event := check.SameName(n.Key, schema.EventNames()); event != "" && !check.IsCommentKey(n.Key) {
			return check.Edits{n.Rename(event)} // should the event be there already, duplicate-key joins the two
		}
	case schema.FaultShape:
		return fixShape(fault)
	case schema.FaultFlatHandler:
		return addGroup(n)
	case schema.FaultMatcherType:
		return joinMatcher(n)
	case schema.FaultHandlerType:
		return fixType(fault)
	case schema.FaultHandlerField:
		if key := pointedKey(fault); key != nil {
			return respell(key, schema.HandlerType(n.Get("type").Str()).Fields()...)
		}
		return fixValue(fault)
	case schema.FaultSetting:
		return fixValue(fault)
	}
	return nil
}

// addWrapper moves the events of a hooks file under "hooks", and leaves its description where it is.
func addWrapper(root *jsondoc.Node) check.Edits {
	if root.Get("hooks") != nil {
		return nil
	}
	return nest(root, func(member *jsondoc.Node) bool { return schema.LookupEvent(member.Key) != nil || holdsObjects(member) },
		func(events jsondoc.Ordered) any { return events })
}

// nest moves some members of an object down into a new "hooks", whose value wrap makes of them.
func nest(object *jsondoc.Node, moves func(*jsondoc.Node) bool, wrap func(jsondoc.Ordered) any) check.Edits {
	var m jsondoc.Move
	staying := kept(&m, slices.DeleteFunc(slices.Clone(object.Children), moves)...)
	moving := kept(&m, slices.DeleteFunc(slices.Clone(object.Children), func(n *jsondoc.Node) bool { return !moves(n) })...)
	return m.Finish(object.Replace(append(staying, jsondoc.Member{Key: "hooks", Value: wrap(moving)})))
}

func removeWrapper(inner *jsondoc.Node) check.Edits {
	var m jsondoc.Move
	outer := inner.Parent
	return m.Finish(outer.Replace(kept(&m, slices.Concat(outer.Children[:inner.Index], inner.Children, outer.Children[inner.Index+1:])...)))
}

// moveIntoHooks fixes an event at the top level, and a misspelt "hooks".
// An event under some other key may have been put there to switch it off.
func moveIntoHooks(root *jsondoc.Node, fault *schema.Fault) check.Edits {
	var m jsondoc.Move
	n, hooks := fault.Node, root.Get("hooks")
	// This empty edit makes all moves in a file overlap, so that they are made one by one.
	alone := textfile.Edit{Start: root.Start, End: root.Start}
	switch {
	case n.Parent != root || check.IsCommentKey(n.Key):
	case fault.Meant == "hooks" && hooks == nil:
		return check.Edits{alone, n.Rename("hooks")}
	case !holdsObjects(n) || suggest.Nearest(n.Key, schema.EventNames()) == "":
	case hooks == nil:
		return m.Finish(alone, n.Rename("hooks"), n.Replace(kept(&m, n)))
	case hooks.Is(jsondoc.Object) && hooks.Get(n.Key) == nil:
		return m.Finish(alone, n.Remove(), hooks.Set(n.Key, m.Keep(n)))
	case hooks.Get(n.Key).Is(jsondoc.Array):
		return append(extend(hooks.Get(n.Key), n.Children), alone, n.Remove())
	}
	return nil
}

func fixShape(fault *schema.Fault) check.Edits {
	n := fault.Node
	if key := pointedKey(fault); key != nil {
		if !holdsObjects(key) {
			return nil
		}
		return respell(key, "hooks")
	}
	if !n.Is(jsondoc.Object) || n.Parent == nil {
		return nil
	}
	isHandler := n.Get("type").Is(jsondoc.String) || n.Get("command").Is(jsondoc.String)
	inGroup := n.Key == "hooks" && n.Parent.Parent.Is(jsondoc.Array)
	if inGroup && isHandler || schema.LookupEvent(n.Key) != nil && (isHandler || n.Get("hooks") != nil) {
		var m jsondoc.Move
		return m.Finish(n.Replace([]any{m.Keep(n)}))
	}
	return nil
}

// addGroup makes a group of a handler. Its matcher stays with the group.
func addGroup(n *jsondoc.Node) check.Edits {
	return nest(n, func(member *jsondoc.Node) bool { return suggest.Nearest(member.Key, []string{"matcher"}) == "" },
		func(fields jsondoc.Ordered) any { return []any{fields} })
}

func joinMatcher(n *jsondoc.Node) check.Edits {
	names := n.Strings()
	switch {
	case n.Kind == jsondoc.Null:
		return check.Edits{n.Replace("")}
	case len(names) == 0 || len(names) < len(n.Children):
		return nil
	case len(names) == 1 || check.IsName(strings.Join(names, "")) && !slices.Contains(names, ""):
		return check.Edits{n.Replace(strings.Join(names, "|"))}
	case slices.Contains(names, "") || slices.Contains(names, "*"):
		return nil
	}
	// Next to a pattern, a name would match parts of other names.
	for i, name := range names {
		if check.IsName(name) {
			names[i] = "^" + name + "$"
		}
	}
	return check.Edits{n.Replace(strings.Join(names, "|"))}
}

func fixType(fault *schema.Fault) check.Edits {
	n := fault.Node
	if key := pointedKey(fault); key != nil {
		return respell(key, "type")
	}
	if !n.Is(jsondoc.Object) {
		return fixValue(fault)
	}
	subjects := slices.DeleteFunc([]string{"command", "url", "prompt", "server"}, func(key string) bool { return n.Get(key) == nil })
	if fault.Meant == "" || len(subjects) != 1 {
		return nil
	}
	return check.Edits{n.Insert(0, "type", fault.Meant)}
}

// fixValue fixes a value that is right but for its case or its quotes.
func fixValue(fault *schema.Fault) check.Edits {
	switch n := fault.Node; {
	case !n.Is(jsondoc.String):
	case fault.Meant != "" && check.SameName(n.Text, []string{fault.Meant}) != "":
		return check.Edits{n.Replace(fault.Meant)}
	case fault.Quoted:
		return check.Edits{n.Replace(json.RawMessage(n.Text))}
	}
	return nil
}

// respell renames a member to the missing key that it is a misspelling of.
func respell(member *jsondoc.Node, keys ...string) check.Edits {
	if key := suggest.Closest(member.Key, keys); key != "" && member.Parent.Get(key) == nil && !check.IsCommentKey(member.Key) {
		return check.Edits{member.Rename(key)}
	}
	return nil
}

// extend adds values, or members, at the end of a list or an object.
func extend(container *jsondoc.Node, children []*jsondoc.Node) check.Edits {
	var (
		m     jsondoc.Move
		added check.Edits
		items []any
	)
	members := kept(&m, children...)
	for _, member := range members {
		added = append(added, container.Insert(len(container.Children), member.Key, member.Value))
		items = append(items, member.Value)
	}
	switch {
	case len(container.Children) > 0 || len(children) < 2:
		return m.Finish(added...)
	case container.Kind == jsondoc.Array:
		return m.Finish(container.Replace(items))
	}
	return m.Finish(container.Replace(members))
}

// kept returns members for a new object, which stay as they are written.
func kept(m *jsondoc.Move, children ...*jsondoc.Node) jsondoc.Ordered {
	members := jsondoc.Ordered{}
	for _, n := range children {
		members = append(members, jsondoc.Member{Key: n.Key, Value: m.Keep(n)})
	}
	return members
}

func holdsObjects(n *jsondoc.Node) bool {
	return slices.ContainsFunc(n.Items(), func(item *jsondoc.Node) bool { return item.Is(jsondoc.Object) })
}
