package permission

// The commands that need no allow rule (readonly-*). Like the lists in lists.go,
// these hold what was recorded, and Claude Code may know more.
const (
	// readOnlyWithGlobs and readOnlyAlways are read-only with any flags.
	readOnlyWithGlobs = "ls cat head tail wc stat du diff cut tac echo"
	readOnlyAlways    = `df cmp comm tr paste column nl rev fold fmt expand unexpand pr od hexdump strings basename dirname
		realpath readlink true false sleep seq expr cal id groups uname nproc uptime free locale which type numfmt tsort`

	readOnlyWrappers    = "timeout command builtin noglob xargs"
	readOnlyBehindXargs = "echo printf wc grep head tail"
)

// readOnlyLines are read-only exactly as they stand.
var readOnlyLines = []string{
	"pwd", "whoami", "arch", "xargs", "ip addr", "ps aux", "claude --help",
	"node -v", "node --version", "python --version", "python3 --version",
}

// never stands in a reader's lists when no flag makes an operand harmless.
const never = "-"

var (
	grepReader = reader{
		flags: `-e= --regexp= -f= --file= -F --fixed-strings -G -E --extended-regexp -P --perl-regexp -i --ignore-case -v
			--invert-match -w --word-regexp -x --line-regexp -c --count --color= --colour= -L --files-without-match
			-l --files-with-matches -m= --max-count= -o --only-matching -q --quiet --silent -s --no-messages -b -H
			--with-filename -h --no-filename -n --line-number -T -Z --null -z -A= --after-context= -B=
			--before-context= -C= --context= -a --text --binary-files= -d= --exclude= --exclude-dir= --include= -r
			--recursive -R --line-buffered -I -U`,
		globs: true,
	}
	checksumReader = reader{flags: "-b -t -c --check --quiet --status --tag", globs: true}
	fdReader       = reader{
		flags:   "-H -I -i -s -g -F -a -L -p -d= -t= -e= -E= --hidden --type= --extension= --exclude= --max-depth=",
		refused: "-l -x -X --exec",
	}
)

// readers holds the programs and subcommands that are read-only with certain flags.
var readers = map[string]reader{
	"grep": grepReader, "egrep": grepReader, "fgrep": grepReader,
	"md5sum": checksumReader, "sha1sum": checksumReader, "sha256sum": checksumReader,
	"fd": fdReader, "fdfind": fdReader,
	"man": {refused: "-P"}, "help": {}, "history": {}, "tput": {}, "ifconfig": {},
	"docker ps": {flags: "-a"}, "docker images": {},

	"base64":         {flags: "-d -D --decode -w= --wrap= -i="},
	"date":           {flags: "-d= --date= -r= -u --utc -I -R --rfc-3339=", refused: "-s --set", lists: never},
	"docker inspect": {flags: "--format= -f="},
	"docker logs":    {flags: "--tail= -n= --since= -t"},
	"file":           {flags: "-b --brief -i --mime --mime-type --mime-encoding -L -h -k -s", refused: "-z"},
	"hostname":       {flags: "-f -s -i -I -d -a", lists: never},
	"lsof":           {flags: "-i -n -P -p= -t -u= -c="},
	"pgrep":          {flags: "-f -l -a -c -x -u= -n -i"},
	"ps":             {flags: "-e -A -a -f -l -u= -w -p= -C= --sort= --forest", refused: "-x", lists: never},
	"rg": {
		flags: `-e= --regexp= -f= -i --ignore-case -S --smart-case -F --fixed-strings -w --word-regexp -v --invert-match
			-c --count -l --files-with-matches --files-without-match -n --line-number -o --only-matching -A= -B= -C=
			--context= -H -h --heading --no-heading -q --column -g= --glob= -t= --type= -T= --type-not= --type-list
			--hidden --no-ignore -u -m= --max-count= -d= --max-depth= -a -L --follow --color= --json --stats`,
		refused: "-s -N -z -U --multiline -P --pcre2 -x --sort -r --vimgrep --pre --files",
	},
	"sort": {
		flags: `-b -d -f -g -h -i -M -n -R -r -s -u -V -z -c -C -m -k= -t= -S= --reverse --unique --numeric-sort --key=
			--field-separator= --ignore-case --version-sort --human-numeric-sort`,
		refused: "-o --output",
	},
	"ss": {flags: "-t -u -l -n -p -a -s -x"},
	"tree": {
		flags:   "-a -d -l -f -x -L= -P= -I= --gitignore --prune --noreport --dirsfirst -h -s -p -D -F -C -i -J --du -t -r",
		refused: "-o",
	},
	"uniq":      {flags: "-c -d -u -i --count", lists: never},
	"git blame": {flags: "-L= --porcelain -p --line-porcelain --date= -w -M -C -e -n -f -s -l -t --show-email --root"},
	"git branch": {
		flags: `-l --list -a --all -r --remotes -v -vv --verbose --color --no-color --contains= --no-contains= --merged
			--no-merged --points-at= --sort= --show-current -i`,
		refused: "-d -D -m -M",
		lists:   "-l --list --merged --no-merged",
	},
	"git cat-file":     {flags: "-t -s -p -e"},
	"git config --get": {flags: "--local --global --system --bool --show-origin"},
	"git describe":     {flags: "--tags --match= --long --abbrev= --always --contains --exact-match --dirty", refused: "--all"},
	"git diff": {
		flags: `--stat --numstat --shortstat --name-only --name-status --color --no-color --dirstat --summary --word-diff
			--color-words --no-renames --no-ext-diff --check --full-index --binary --abbrev= --find-renames
			--diff-algorithm= --histogram --patience --minimal --ignore-space-at-eol --ignore-space-change
			--ignore-all-space --ignore-blank-lines --function-context --exit-code --quiet --cached --staged
			--no-index --relative= --diff-filter= -p -u -s -M -C -B -D -S= -G= -R`,
		refused: "-b -U --unified --raw --patch -z --merge-base --output -w",
	},
	"git for-each-ref": {flags: "--sort= --count= --contains= --merged= --points-at="},
	"git grep": {
		flags:   "-e= -E -F -P -i -v -w -n -c -l -L -h -H -o -A= -B= -C= --cached --untracked --line-number -q",
		refused: "--name-only -I",
	},
	"git log": {
		flags: `--oneline --graph --decorate --no-decorate --date= --relative-date --all --branches --tags --remotes
			--since= --after= --until= --before= --max-count= -n= --stat --numstat --shortstat --name-only
			--name-status --color --no-color --patch -p --no-patch --no-ext-diff -s --author= --committer= --grep=
			--abbrev-commit --full-history --first-parent --merges --no-merges --reverse --skip= --follow
			--left-right --cherry-pick --topo-order --date-order --diff-filter= -S= -G= --no-walk --pretty= --format=`,
		refused: "-i --raw --summary -L -w -g --word-diff --output",
	},
	"git ls-files": {
		flags: `--cached -c --deleted -d --modified -m --others -o --ignored -i --stage -s --unmerged -u --directory
			--full-name -z -t -v --exclude= --exclude-standard --error-unmatch`,
	},
	"git ls-remote":   {flags: "--heads --tags --get-url", lists: never},
	"git merge-base":  {flags: "--is-ancestor --fork-point --all"},
	"git reflog":      {flags: "--oneline --date= --all -n= --since=", lists: never},
	"git reflog show": {flags: "--oneline --date= --all -n= --since="},
	"git remote":      {flags: "-v --verbose", lists: never},
	"git rev-list": {
		flags: `--all --branches --tags --since= --max-count= -n= --count --reverse --first-parent --merges --no-merges
			--oneline --author= --max-parents=`,
		refused: "--left-right --parents",
	},
	"git rev-parse": {
		flags: `--verify --short= --abbrev-ref --symbolic --symbolic-full-name --show-toplevel --show-cdup --show-prefix
			--git-dir --git-common-dir --absolute-git-dir --is-inside-work-tree --is-bare-repository`,
		refused: "-q --quiet",
	},
	"git shortlog": {flags: "-s -n -e --all --since= --no-merges --summary --numbered"},
	"git show": {
		flags: `--oneline --graph --decorate --date= --stat --numstat --shortstat --name-only --name-status --color
			--no-color --patch -p --no-patch -s --abbrev-commit --word-diff --first-parent --raw --diff-filter= -m
			--quiet --pretty= --format=`,
		refused: "--summary -q",
	},
	"git stash list": {flags: "--oneline --date= -n="},
	"git stash show": {flags: "--stat --name-only --name-status -p --patch"},
	"git status": {
		flags: `--short -s --branch -b --porcelain --long --verbose -v --untracked-files= -u= --ignored
			--ignore-submodules= --renames --no-renames`,
		refused: "-z --show-stash",
	},
	"git tag":           {flags: "-l --list -n= --contains= --merged= --sort= --points-at= -i", refused: "-a -d", lists: "-l --list"},
	"git worktree list": {flags: "--porcelain -v"},
}
