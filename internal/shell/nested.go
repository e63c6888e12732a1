package shell

import (
	"maps"
	"slices"
	"strings"
)

// maxShells is how many shells within shells are looked into.
const maxShells = 4

// Masked stands in Source for a byte that an expansion gave.
const Masked = '\x01'

// Source returns a word's value as text for a parser. What an expansion gave is
// data, so its bytes are masked wherever they could be read as grammar. Offsets
// in the result are those in the value.
func (w Word) Source() string {
	text := []byte(w.Value)
	for i, c := range text {
		if c == Hole[0] || w.expanded(i) && needsQuotes(rune(c)) {
			text[i] = Masked
		}
	}
	return string(text)
}

func (w Word) expanded(i int) bool {
	return i > 0 && w.Offset(i-1) == w.Offset(i) || i+1 < len(w.Value) && w.Offset(i+1) == w.Offset(i)
}

// withNested puts the calls of each inline shell after the call that starts it.
func withNested(calls []*Call, vars Vars, shells int) []*Call {
	var all []*Call
	for _, call := range calls {
		all = append(all, call)
		if call.Code == nil || !call.Language.IsShell() || shells == 0 {
			continue
		}
		file, err := Parse(call.Code.Source(), Bash)
		if err != nil {
			continue
		}
		inner := Scan(file, positional(call, vars))
		for _, c := range inner {
			c.moveInto(call)
		}
		all = append(all, withNested(inner, vars, shells-1)...)
	}
	return all
}

// positional adds $0 and $1, which sh -c takes from the words after its code.
func positional(call *Call, vars Vars) Vars {
	vars = maps.Clone(vars)
	if vars == nil {
		vars = Vars{}
	}
	code := slices.IndexFunc(call.Args, func(w Word) bool { return w.Start == call.Code.Start })
	for i, name := range []string{"0", "1"} {
		if code >= 0 && code+1+i < len(call.Args) {
			vars[name] = call.Args[code+1+i].Value
		}
	}
	return vars
}

// moveInto gives a call that was found in outer's code the offsets and the context of outer.
func (c *Call) moveInto(outer *Call) {
	code := *outer.Code
	c.Within = outer
	// Script may point at Program, so it goes first.
	for _, field := range []**Word{&c.Script, &c.Code, &c.Document} {
		if *field != nil {
			*field = new(code.lift(**field))
		}
	}
	c.Program = code.lift(c.Program)
	if !c.Program.Known() && c.Origin == OnPath {
		c.Origin = Unknown
	}
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		c.Args[i] = code.lift(arg)
	}
	if slices.Contains([]byte(c.Dir), Masked) {
		c.Dir = Hole
	}
	if c.Dir == "" {
		c.Dir = outer.Dir
	} else {
		c.Dir = inFolder(outer.Dir, c.Dir)
	}
	c.Conditional = c.Conditional || outer.Conditional
	c.Redirected = c.Redirected || outer.Redirected
	c.Probed = slices.Concat(outer.Probed, c.Probed)
	if c.Status == Returned {
		c.Status = outer.Status
	}
	c.Stdout, c.Stderr = c.Stdout.Through(outer.Stdout, outer.Stderr), c.Stderr.Through(outer.Stdout, outer.Stderr)
}

// lift maps a word of w's Source back to the text in which w itself is written.
func (w Word) lift(inner Word) Word {
	out := Word{Start: w.Offset(inner.Start), End: w.endOffset(inner.End)}
	value := []byte(inner.Value)
	for i, at := range inner.offsets {
		if value[i] == Masked {
			value[i] = Hole[0]
			if at < len(w.Value) && w.expanded(at) {
				value[i] = w.Value[at]
			}
		}
		out.offsets = append(out.offsets, w.Offset(at))
	}
	out.Value = string(value)
	for _, x := range w.Expansions {
		at := x.Index
		if x.Index = slices.Index(inner.offsets, at); x.Index >= 0 {
			// The inner shell splits the value unless it finds quotes around it.
			before := w.Value[min(inner.Start, at):at]
			x.Unquoted = x.Unquoted || (strings.Count(before, `"`)+strings.Count(before, "'"))%2 == 0
			out.Expansions = append(out.Expansions, x)
		}
	}
	for _, x := range inner.Expansions {
		x.Start, x.End = w.Offset(x.Start), w.endOffset(x.End)
		out.Expansions = append(out.Expansions, x)
	}
	return out
}

// endOffset is Offset for the end of a range: it stays before a closing quote.
func (w Word) endOffset(end int) int {
	if end == len(w.Value) && end > 0 && !w.expanded(end-1) && w.Offset(end-1)+2 == w.End {
		return w.End - 1
	}
	return w.Offset(end)
}
