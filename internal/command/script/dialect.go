package script

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/command/tokentree"
	"github.com/hookpkg/hookpkg/internal/shell"
)

// A dialect holds the names under which a language's library talks to Claude Code.
type dialect struct {
	syntax tokentree.Syntax

	exits          []string
	stdout, stderr []string // functions that print
	encode, decode []string // to and from JSON
	dumps          []string // those of encode that write to a file
	stdin          []string // what reading standard input starts with
	streams        []string // those of stdin that are one name
	environment    []string // the map of variables
	getenv         []string
	arguments      string   // the list of the command line
	firstArgument  string   // the index in it
	matchers       []string // names and operators that compare text with a pattern
	shells         []string // functions that run a command line
	quiet          []string // modules and functions whose calls neither print nor exit
}

func dialectOf(language shell.Language) *dialect {
	if language == shell.Python {
		return &dialect{
			syntax:      tokentree.Python,
			exits:       []string{"sys.exit", "exit", "quit", "os._exit", "SystemExit"},
			stdout:      []string{"print", "sys.stdout.write"},
			stderr:      []string{"sys.stderr.write", "stderr.write"},
			encode:      []string{"json.dumps", "json.dump"},
			decode:      []string{"json.load", "json.loads"},
			dumps:       []string{"json.dump"},
			stdin:       []string{"sys.stdin", "stdin", "fileinput"},
			streams:     []string{"stdin", "fileinput"},
			environment: []string{"os.environ", "environ"},
			getenv:      []string{"os.getenv", "getenv", "os.environ.get", "environ.get"},
			arguments:   "sys.argv", firstArgument: "1",
			matchers: []string{"in", "==", "search", "match", "fullmatch", "findall", "startswith", "endswith", "fnmatch"},
			shells:   []string{"system", "popen", "getoutput"},
			quiet:    []string{"json", "sys", "os", "re", "time", "subprocess", "shutil", "logging", "open", "Path"},
		}
	}
	return &dialect{
		syntax:      tokentree.JavaScript,
		exits:       []string{"process.exit", "Deno.exit", "exit"},
		stdout:      []string{"console.log", "console.info", "process.stdout.write"},
		stderr:      []string{"console.error", "console.warn", "process.stderr.write"},
		encode:      []string{"JSON.stringify"},
		decode:      []string{"JSON.parse"},
		stdin:       []string{"process.stdin", "Bun.stdin", "Deno.stdin", "stdin"},
		streams:     []string{"stdin"},
		environment: []string{"process.env", "Bun.env"},
		getenv:      []string{"Deno.env.get"},
		arguments:   "process.argv", firstArgument: "2",
		matchers: []string{"===", "==", "test", "match", "includes", "startsWith", "endsWith", "indexOf", "some"},
		shells:   []string{"execSync", "exec"},
		quiet:    []string{"JSON", "process", "fs", "path", "require", "readFileSync", "execSync", "setTimeout"},
	}
}

// under reports whether a dotted name is one of roots, or a member of one.
func under(name string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(name, root)
		return ok && (rest == "" || rest[0] == '.')
	})
}

// readsStdin reports whether token i starts a use of standard input.
func (d *dialect) readsStdin(run tokentree.Tokens, i int) bool {
	if t := run[i]; t.Kind == tokentree.String {
		return t.Text == stdinPath
	}
	if run[i].Is("readFileSync", "open") {
		return run.At(i+1).Items.At(0).Text == "0"
	}
	if !run[i].Is(d.streams...) && (i+2 >= len(run) || run[i+2].Text != "stdin") {
		return false // most tokens need no further test
	}
	name, next := run.Dotted(i)
	return under(name, d.stdin) && !run.At(next).Is("=", ":")
}

// alternatives returns the values that an expression chooses from, and by what condition.
func alternatives(expr tokentree.Tokens) (values []tokentree.Tokens, condition tokentree.Tokens) {
	for len(expr) == 1 && expr[0].Opens("(") {
		expr = expr[0].Items
	}
	if yes, no := expr.Index("if"), expr.Index("else"); 0 < yes && yes < no {
		return []tokentree.Tokens{expr[:yes], expr[no+1:]}, expr[yes+1 : no]
	}
	if yes, no := expr.Index("?"), expr.Index(":"); 0 < yes && yes < no {
		return []tokentree.Tokens{expr[yes+1 : no], expr[no+1:]}, expr[:yes]
	}
	return []tokentree.Tokens{expr}, nil
}
