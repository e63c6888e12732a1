//go:build linux && realclient

package main

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
)

// compareSizes times each of the commands that prepare returns, at a size and at ten times that.
func (b *bench) compareSizes(unit string, size, rounds int, prepare func(dir string, n int) []*subject) {
	var subjects [2][]*subject
	for i, n := range []int{size, 10 * size} {
		subjects[i] = prepare(filepath.Join(b.root, fmt.Sprint(n, "-", strings.ReplaceAll(unit, " ", "-"))), n)
	}
	for i, few := range subjects[0] {
		name, many := few.label, subjects[1][i]
		b.timeAll(rounds, few.as(fmt.Sprintf("%s, %d %s", name, size, unit)), many.as(fmt.Sprintf("%s, %d %s", name, 10*size, unit)))
		b.atMost(name+": 10 times the "+unit, many.ms/few.ms, 10)
	}
}

func shellLine(dir, label, line string) *subject { return command(dir, "sh", "-ec", line).as(label) }

// The rules are like those that "always allow" collects: mostly exact, with some that cover others.
func manyRules(b *bench) {
	b.compareSizes("rules", 500, b.rounds/3, func(dir string, n int) []*subject {
		rules := make([]string, n)
		for i := range rules {
			forms := []string{"Bash(go test ./p%d/...)", "Bash(git show c%d)", "Bash(tool%d *)", "Read(/src/a%d/**)", "WebFetch(domain:h%d.example.com)"}
			if rules[i] = fmt.Sprintf(forms[i%len(forms)], i); i%10 == 8 {
				rules[i] = fmt.Sprintf("Bash(tool%d --flag)", i-1)
			}
		}
		b.write(filepath.Join(dir, ".claude/settings.json"), string(jsondoc.Format(object{"permissions": object{"allow": rules}})))
		return []*subject{
			command(dir, "hookpkg", "explain", "--trusted", "Bash(make && git push)").as("explain"),
			command(dir, "hookpkg", "permissions", "tidy", "--dry-run").as("permissions tidy"),
			command(dir, "hookpkg", "permissions", "--trusted").as("permissions"),
			command(dir, "hookpkg", "lint").as("lint"),
		}
	})
}

func growth(b *bench) {
	b.compareSizes("hooks", 100, 3, func(dir string, n int) []*subject {
		dir = b.project(filepath.Base(dir), n, 0)
		b.write(filepath.Join(dir, "web/a.txt"), "")
		hookpkg := func(label, args string) *subject { return shellLine(dir, label, "hookpkg "+args) }
		return []*subject{
			hookpkg("audit", "audit"), hookpkg("diff", "diff"), hookpkg("config", "config"), hookpkg("sync", "sync web --dry-run"),
			hookpkg("new", "new Stop --dry-run"), hookpkg("pack", "pack ../packed --dry-run"),
		}
	})
	b.compareSizes("handlers", 100, 3, func(dir string, n int) []*subject {
		source := dir + "-source"
		b.write(filepath.Join(source, ".claude-plugin/plugin.json"), `{"name": "b"}`)
		b.write(filepath.Join(source, "hooks/hooks.json"), b.writeHooks(filepath.Join(source, "hooks"), "${CLAUDE_PLUGIN_ROOT}/hooks", n))
		b.emptyProject(dir)
		b.run(command(dir, "hookpkg", "install", "--yes", source))
		return []*subject{
			shellLine(dir, "disable, enable", "hookpkg disable b; hookpkg enable b"),
			shellLine(dir, "remove, install", "hookpkg remove b --yes; hookpkg install --yes "+source),
		}
	})
	b.compareSizes("bundles", 10, 3, func(dir string, n int) []*subject {
		source := b.bundle(filepath.Base(dir)+"-source", 0)
		b.emptyProject(dir)
		for i := range n {
			b.run(command(dir, "hookpkg", "install", "--yes", source, "--as", fmt.Sprint("b", i)))
		}
		return []*subject{command(dir, "hookpkg", "verify").as("verify"), command(dir, "hookpkg", "bundles").as("bundles"), command(dir, "hookpkg", "update").as("update")}
	})
	b.compareSizes("marketplace entries", 100, 3, func(dir string, n int) []*subject {
		entries := make([]object, n)
		for i := range entries {
			name := fmt.Sprint("p", i)
			entries[i] = object{"name": name, "source": "./" + name}
			b.write(filepath.Join(dir, name, ".claude-plugin/plugin.json"), `{"name": "`+name+`"}`)
			b.write(filepath.Join(dir, name, "hooks/hooks.json"), b.writeHooks(filepath.Join(dir, name, "hooks"), "${CLAUDE_PLUGIN_ROOT}/hooks", 1))
		}
		b.write(filepath.Join(dir, ".claude-plugin/marketplace.json"), jsondoc.Compact(object{"name": "m", "owner": object{"name": "bench"}, "plugins": entries}))
		b.commit(dir)
		return []*subject{command(dir, "hookpkg", "lint", ".").as("lint ."), command(b.root, "hookpkg", "bundles", dir).as("bundles SOURCE")}
	})
	b.compareSizes("instruction files", 100, 3, func(dir string, n int) []*subject {
		for i := range n {
			b.write(filepath.Join(dir, fmt.Sprintf(".claude/rules/r%d.md", i)), "Keep functions short.\n")
		}
		return []*subject{command(dir, "hookpkg", "context").as("context")}
	})
}

// largeUpdate changes one script of a bundle whose other files stay as they are.
func largeUpdate(b *bench) {
	source, dir := b.bundle("large-bundle", 0), filepath.Join(b.root, "updating")
	block := make([]byte, 4_000_000)
	for i := range 60 {
		_, _ = rand.Read(block) // it never fails
		b.write(filepath.Join(source, fmt.Sprint("data/", i)), string(block))
	}
	b.emptyProject(dir)
	b.run(command(dir, "hookpkg", "install", "--yes", source))
	update := command(dir, "hookpkg", "update", "--yes")
	update.before = func() { b.run(shellLine(source, "edit", "echo >> hooks/hook0.sh")) }
	b.timeAll(1, update)
	b.atMost("MB of memory for each MB of the bundle", update.megabytes/240, 1.5)
}
