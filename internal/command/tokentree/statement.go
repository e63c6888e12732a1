package tokentree

// A Role is what a statement does to the flow of control.
type Role int

// The roles.
const (
	Simple Role = iota
	If
	ElseIf
	Else
	Loop  // also whatever else may or may not run its body
	Block // always runs its body, as with and finally do
	Try
	Catch
)

// A Statement is a simple one, or the head and body of a compound one.
type Statement struct {
	Role Role
	Head Tokens // without the keyword that gives the role
	Body []Statement
}

// A Function is a function, a method or a lambda with a body of statements.
type Function struct {
	Name   string // empty if it has none
	Params []Tokens
	Body   []Statement
}

// Parse returns the statements of Python or JavaScript source. Its error is an *Error.
func Parse(src string, syntax Syntax) ([]Statement, error) {
	tokens, err := lex(src, syntax)
	if err != nil {
		return nil, err
	}
	if syntax != Python {
		return javaScriptBlock(foldFunctions(tokens), 0), nil
	}
	all := lines(tokens)
	if err := checkLayout(src, all); err != nil {
		return nil, err
	}
	return pythonBlock(all, 0), nil
}

func lines(tokens Tokens) (all []Tokens) {
	start := 0
	for i := 1; i <= len(tokens); i++ {
		if i == len(tokens) || tokens[i].first {
			all, start = append(all, tokens[start:i]), i
		}
	}
	return all
}

func pythonBlock(lines []Tokens, depth int) (block []Statement) {
	for len(lines) > 0 && depth < maxDepth {
		line, end := lines[0], 1
		for end < len(lines) && lines[end][0].column > line[0].column {
			end++
		}
		block = append(block, pythonLine(line, lines[1:end], depth)...)
		lines = lines[end:]
	}
	return block
}

func pythonLine(line Tokens, indented []Tokens, depth int) (block []Statement) {
	if line[0].Is("async") && len(line) > 1 {
		line = line[1:]
	}
	role, colon := pythonRole(line[0]), line.Index(":")
	if colon < 0 || role == Simple || line[0].Is("match", "case") && colon < len(line)-1 {
		return simpleStatements(line)
	}
	head := line[1:colon]
	body := append(simpleStatements(line[colon+1:]), pythonBlock(indented, depth+1)...)
	if line[0].Is("def") {
		f := &Function{Name: head.At(0).Text, Params: head.At(1).Items.Split(","), Body: body}
		return []Statement{{Head: Tokens{{Kind: Func, Func: f, Start: line[0].Start, End: line[colon].End}}}}
	}
	return []Statement{{Role: role, Head: head, Body: body}}
}

func pythonRole(t Token) Role {
	switch {
	case t.Is("if", "case"):
		return If
	case t.Is("elif"):
		return ElseIf
	case t.Is("else"):
		return Else
	case t.Is("for", "while", "match"):
		return Loop
	case t.Is("with", "finally", "class", "def"):
		return Block
	case t.Is("try"):
		return Try
	case t.Is("except"):
		return Catch
	}
	return Simple
}

func simpleStatements(line Tokens) (block []Statement) {
	for _, head := range line.Split(";") {
		block = append(block, Statement{Head: head})
	}
	return block
}
