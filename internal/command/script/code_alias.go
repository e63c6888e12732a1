package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
)

// noteAliases adds to the dialect the aliases that a statement gives to library names.
func (d *dialect) noteAliases(ts tokentree.Tokens) {
	switch {
	case d.syntax == tokentree.Python && ts.At(0).Is("import"):
		d.importAll("", ts[1:])
	case d.syntax == tokentree.Python && ts.At(0).Is("from") && ts.At(2).Is("import"):
		d.importAll(ts[1].Text+".", ts[3:])
	case ts.At(0).Is("import") && ts.At(1).Opens("{") && strings.TrimPrefix(ts.At(3).Text, "node:") == "process":
		d.importAll("process.", ts[1].Items)
	case ts.At(1).Opens("{") && ts.At(2).Is("=") && ts.At(3).Is("process") && len(ts) == 4:
		d.importAll("process.", ts[1].Items)
	case ts.At(1).Kind == tokentree.Name && ts.At(2).Is("=") && ts.Has("createInterface") && ts.Has("stdin"):
		d.alias(ts[1].Text, "process.stdin")
	}
}

func (d *dialect) importAll(prefix string, list tokentree.Tokens) {
	if len(list) == 1 && list[0].Opens("(") {
		list = list[0].Items
	}
	for _, item := range list.Split(",") {
		if len(item) == 1 || len(item) == 3 && item[1].Is("as", ":") {
			d.alias(item[len(item)-1].Text, prefix+item[0].Text)
		}
	}
}

// alias makes local stand for a name, and for its members.
func (d *dialect) alias(local, name string) {
	const longest = 32 // far more than any real script needs
	for _, list := range []*[]string{&d.exits, &d.stdout, &d.stderr, &d.encode, &d.dumps, &d.decode, &d.stdin, &d.environment, &d.getenv, &d.quiet} {
		for _, known := range *list {
			if !under(known, []string{name}) {
				continue
			}
			if other := local + known[len(name):]; len(*list) < longest && !slices.Contains(*list, other) {
				*list = append(*list, other)
			}
		}
	}
	if local != name && slices.Contains(d.stdin, local) && len(d.streams) < longest {
		d.streams = append(d.streams, local)
	}
}
