package permission

import "cmp"

// A fileJudge judges a call of a tool that reads or writes one path.
type fileJudge struct {
	*Policy
	call Call
	at   place
}

func isEditTool(tool string) bool { return tool == "Edit" || tool == "Write" || tool == "NotebookEdit" }

func (p *Policy) fileJudge(call Call) fileJudge {
	path := call.subject()
	if call.Tool == "Grep" || call.Tool == "Glob" {
		path = call.field("path")
	}
	return fileJudge{p, call, p.place(call.Dir, path)}
}

func (j fileJudge) restricted(list Decision) *Result {
	if !isEditTool(j.call.Tool) {
		return matched(j.restricts(list, "Read", j.at), j.at.String())
	}
	rule := j.restricts(list, "Edit", j.at)
	if rule == nil && list == Deny && j.call.Tool != "NotebookEdit" {
		// What may not be read may not be replaced either (bare-read-deny, path-tool-names-deny).
		rule = cmp.Or(j.restricts(Deny, "Read", j.at), j.findWhole(Deny, "Read"))
	}
	return matched(rule, j.at.String())
}

func (j fileJudge) protected() *Result {
	if !isEditTool(j.call.Tool) {
		return nil
	}
	return protectedWrite(j.call.Mode, j.at)
}

func (j fileJudge) own() *Result {
	switch {
	case isEditTool(j.call.Tool):
		return j.mayWrite(j.at, j.call.Mode == AcceptEdits)
	case j.usesSafetyCheck(j.call.Mode):
		return decided(Allow, ByMode, "the mode is %s, which allows reading any file", j.call.Mode)
	}
	return j.mayRead(j.at)
}

func protectedWrite(mode Mode, at place) *Result {
	if part := protectedPart(at); part != "" && mode != Bypass {
		return decided(Ask, ByProtected, "the call writes to %s, and %s is a protected path", at, part)
	}
	return nil
}

func (p *Policy) mayRead(at place) *Result {
	if p.inFolders(at) {
		return decided(Allow, ByDefault, "%s is in a working folder, where reading needs no rule", at)
	}
	return cmp.Or(
		matched(cmp.Or(p.opens("Read", at), p.opens("Edit", at)), at.String()),
		asks("%s is outside the working folders, and no allow rule matches it", at).unless(p.pathRules("Read", at)...),
	)
}

// mayWrite judges a write. freeInFolders says that one in a working folder needs no Edit rule.
func (p *Policy) mayWrite(at place, freeInFolders bool) *Result {
	if result := matched(p.opens("Edit", at), at.String()); result != nil {
		return result
	}
	switch {
	case !freeInFolders:
		return asks("no allow rule permits writing to %s", at).unless(p.pathRules("Edit", at)...)
	case !p.inFolders(at):
		return asks("%s is outside the working folders, and no allow rule permits writing to it", at).unless(p.pathRules("Edit", at)...)
	}
	return decided(Allow, ByMode, "the mode is %s, and %s is in a working folder", AcceptEdits, at)
}
