package permission

import (
	"cmp"
	"strings"
)

// A fileJudge judges a call of a tool that reads or writes one path.
type fileJudge struct {
	*Policy
	call Call
	at   place
}

func isEditTool(tool string) bool { return tool == "Edit" || tool == "Write" || tool == "NotebookEdit" }

func isFileTool(tool string) bool { return isEditTool(tool) || listed("Read Grep Glob", tool) }

func (p *Policy) fileJudge(call Call) fileJudge {
	path := call.subject()
	if call.Tool == "Grep" || call.Tool == "Glob" {
		path = call.field("path")
	}
	if glob := call.subject(); call.Tool == "Glob" {
		// The folders before the pattern's first wildcard are part of the path.
		fixed := glob[:strings.IndexAny(glob+"*", "*?[{")]
		path = p.abs(p.abs(call.Dir, path), fixed[:strings.LastIndex(fixed, "/")+1])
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
		return j.fencedRead(j.at)
	}
	return protectedWrite(j.call.Mode, j.at)
}

func (j fileJudge) own() *Result {
	switch {
	case isEditTool(j.call.Tool):
		return j.mayWrite(j.at, j.call.Mode, false)
	case j.usesSafetyCheck(j.call.Mode):
		return decided(Allow, ByMode, "the mode is %s, which allows reading any file", j.call.Mode)
	}
	result := j.mayRead(j.at)
	if result.Decision != Allow {
		// An Edit rule opens a path to these tools, but not to Bash (path-tool-names-allow).
		return cmp.Or(matched(j.opens("Edit", j.at), j.at.String()), result)
	}
	return result
}

func protectedWrite(mode Mode, at place) *Result {
	if part := protectedPart(at); part != "" && mode != Bypass {
		return decided(Ask, ByProtected, "the call writes to %s, and %s is a protected path", at, part)
	}
	return nil
}

// fencedRead doubts a read that a setting whose effect is not recorded may block.
func (p *Policy) fencedRead(at place) *Result {
	const key = "blockReadsOutsideWorkingDirectories"
	if set, _ := p.config.Value("permissions", key); set == true && !p.inFolders(at) {
		return probablyAsks("%s is outside the working folders, and %s may deny reading it", at, key)
	}
	return nil
}

func (p *Policy) mayRead(at place) *Result {
	if p.inFolders(at) {
		return decided(Allow, ByDefault, "%s is in a working folder, where reading needs no rule", at)
	}
	return cmp.Or(
		matched(p.opens("Read", at), at.String()),
		asks("%s is outside the working folders, and no allow rule matches it", at).unless(p.pathRules("Read", at)...),
	)
}

// mayWrite judges a write. byCommand says that a program such as touch does it,
// which must be granted itself and then needs no Edit rule in a working folder.
func (p *Policy) mayWrite(at place, mode Mode, byCommand bool) *Result {
	inFolders := p.inFolders(at)
	if inFolders && byCommand {
		return decided(Allow, ByDefault, "%s is in a working folder", at)
	}
	if result := matched(p.opens("Edit", at), at.String()); result != nil {
		return result
	}
	switch {
	case !inFolders:
		return asks("%s is outside the working folders, and no allow rule permits writing to it", at).unless(p.pathRules("Edit", at)...)
	case acceptsEdits(mode):
		return decided(Allow, ByMode, "the mode is %s, and %s is in a working folder", mode, at)
	}
	return asks("no allow rule permits writing to %s", at).unless(p.pathRules("Edit", at)...)
}
