package tokentree

// foldFunctions replaces each function, at any depth, by one token.
func foldFunctions(tokens Tokens) Tokens {
	for i := range tokens {
		tokens[i].Items = foldFunctions(tokens[i].Items)
	}
	folded := tokens[:0]
	for i := 0; i < len(tokens); {
		f, next := functionAt(tokens, i)
		if f == nil {
			folded, i = append(folded, tokens[i]), i+1
			continue
		}
		t := Token{Kind: Func, Func: f, Start: tokens[i].Start, End: tokens[next-1].End, first: tokens[i].first}
		if n := len(folded); f.Name == "" && folded.At(n-1).Is("=", ":") && folded.At(n-2).Kind == Name {
			f.Name = folded[n-2].Text
		}
		folded, i = append(folded, t), next
	}
	return folded
}

// functionAt returns the function that starts at token i, if one does, and the place after it.
func functionAt(ts Tokens, i int) (*Function, int) {
	if ts[i].Is("async") {
		i++
	}
	name, declared := "", ts.At(i).Is("function")
	if declared {
		i++
	}
	if t := ts.At(i); t.Kind == Name && ts.At(i+1).Is("=>") {
		return arrow(ts, i+2, &Function{Params: []Tokens{{t}}})
	} else if t.Kind == Name && javaScriptRole(t) == Simple && !t.Is("await", "return") && !ts.At(i-1).Is(".", "extends") {
		name, i = t.Text, i+1
	}
	if !ts.At(i).Opens("(") {
		return nil, 0
	}
	body := skipReturnType(ts, i+1)
	switch {
	case ts.At(body).Is("=>") && name == "":
		return arrow(ts, body+1, &Function{Params: ts[i].Items.Split(",")})
	case ts.At(body).Opens("{") && (declared || name != "" && !ts[body].first):
		return &Function{Name: name, Params: ts[i].Items.Split(","), Body: javaScriptBlock(ts[body].Items, 0)}, body + 1
	}
	return nil, 0
}

// skipReturnType returns the place after the annotation that starts at token i, or i.
func skipReturnType(ts Tokens, i int) int {
	const longest = 16
	if !ts.At(i).Is(":") {
		return i
	}
	for j := i + 2; j < min(len(ts), i+longest) && !ts[j].Is(";", "="); j++ {
		if ts[j].Is("=>") || ts[j].Opens("{") && !ts[j-1].Is("<", "|", "&", ",") {
			return j
		}
	}
	return i
}

func arrow(ts Tokens, body int, f *Function) (*Function, int) {
	if body >= len(ts) {
		return nil, 0
	}
	if ts[body].Opens("{") {
		f.Body = javaScriptBlock(ts[body].Items, 0)
		return f, body + 1
	}
	end := body + 1
	for end < len(ts) && !ts[end].Is(",", ";") && !startsStatement(ts, end) {
		end++
	}
	returned := append(Tokens{{Kind: Name, Text: "return", Start: ts[body].Start, End: ts[body].Start}}, ts[body:end]...)
	f.Body = []Statement{{Head: returned}}
	return f, end
}

// startsStatement reports whether a semicolon is understood before token i.
func startsStatement(ts Tokens, i int) bool {
	if ts[i-1].Kind == Func && ts[i].Kind != Operator && ts[i].Kind != Group {
		return true
	}
	return ts[i].first && (ts[i].Kind == Name || ts[i].Kind == Func) && (ts[i-1].endsOperand() || ts[i-1].Is("return"))
}

func javaScriptRole(t Token) Role {
	switch {
	case t.Is("if", "case", "default"):
		return If
	case t.Is("else"):
		return Else
	case t.Is("for", "while", "do", "switch"):
		return Loop
	case t.Is("finally"):
		return Block
	case t.Is("try"):
		return Try
	case t.Is("catch"):
		return Catch
	}
	return Simple
}

func javaScriptBlock(ts Tokens, depth int) (block []Statement) {
	for len(ts) > 0 {
		var s Statement
		s, ts = javaScriptStatement(ts, depth)
		if s.Role != Simple || len(s.Head) > 0 {
			block = append(block, s)
		}
	}
	return block
}

// javaScriptStatement returns the first statement and the tokens after it.
func javaScriptStatement(ts Tokens, depth int) (Statement, Tokens) {
	s := Statement{Role: javaScriptRole(ts[0])}
	switch {
	case ts[0].Opens("{"):
		return Statement{Role: Block, Body: javaScriptBlock(ts[0].Items, depth+1)}, ts[1:]
	case s.Role == Simple || depth > maxDepth:
		return javaScriptSimple(ts)
	case ts[0].Is("case", "default"):
		return javaScriptCase(ts, depth)
	}
	ts = ts[1:]
	if s.Role == Else && ts.At(0).Is("if") {
		s.Role, ts = ElseIf, ts[1:]
	}
	if s.Role == Loop && ts.At(0).Is("await") {
		ts = ts[1:]
	}
	if ts.At(0).Opens("(") && s.Role != Else {
		s.Head, ts = ts[0].Items, ts[1:]
	}
	if len(ts) > 0 {
		var body Statement
		body, ts = javaScriptStatement(ts, depth+1)
		s.Body = []Statement{body}
	}
	return s, ts
}

func javaScriptSimple(ts Tokens) (Statement, Tokens) {
	for i := range ts {
		if ts[i].Is(";") {
			return Statement{Head: ts[:i]}, ts[i+1:]
		}
		if i > 0 && startsStatement(ts, i) {
			return Statement{Head: ts[:i]}, ts[i:]
		}
	}
	return Statement{Head: ts}, nil
}

func javaScriptCase(ts Tokens, depth int) (Statement, Tokens) {
	end := 1
	for end < len(ts) && (!ts[end].Is("case", "default") || ts[end-1].Is(".")) {
		end++
	}
	colon := ts[:end].Index(":")
	return Statement{Role: If, Head: ts[1:max(colon, 1)], Body: javaScriptBlock(ts[max(colon+1, 1):end], depth+1)}, ts[end:]
}
