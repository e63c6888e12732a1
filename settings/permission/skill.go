package permission

import (
	"path/filepath"

	"github.com/hookpkg/hookpkg/internal/yamldoc"
	"github.com/hookpkg/hookpkg/schema"
)

// skill judges a skill that no rule names: it asks only if it brings permissions or hooks (skill-rules).
func (p *Policy) skill(name string) *Result {
	rule := ruleText("Skill", name)
	for _, dir := range []string{p.config.Paths.Config, filepath.Join(p.config.Paths.Start, schema.ClaudeDir)} {
		for _, file := range []string{filepath.Join("skills", name, "SKILL.md"), filepath.Join("commands", name+".md")} {
			if dir == "" || !filepath.IsLocal(name) {
				continue
			}
			text, err := p.config.Options.FS.ReadText(filepath.Join(dir, file))
			if err != nil {
				continue // Claude Code cannot load it from here either
			}
			for _, key := range []string{"allowed-tools", "hooks"} {
				if root, err := yamldoc.FindFrontmatter(text).Parse(key); err != nil || root.Get(key) != nil {
					result := asks("the skill %s has %s, and no allow rule names it", quote(name), key).unless(rule)
					result.Unsure = err != nil || key == "hooks"
					return result
				}
			}
			return decided(Allow, ByDefault, "the skill %s has no allowed-tools, so it needs no rule", quote(name))
		}
	}
	return probablyAsks("the skill %s is not among yours or the project's, so hookpkg cannot tell whether it needs a rule", quote(name)).unless(rule)
}
