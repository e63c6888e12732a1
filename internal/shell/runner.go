package shell

import (
	"path"
	"strings"
)

// A runner is a program that runs something which its arguments name: an
// interpreter, which runs source, or a wrapper, which starts another command.
// Its lists are separated by spaces.
type runner struct {
	language Language // of its operand; empty for a wrapper
	verbs    string   // one of these must come first
	verb     string   // this may come first
	operands int      // how many come before the one that is run
	valued   string   // flags that take a value
	switches string   // flags that take none
	code     string   // flags whose value is source, which for a wrapper is a command line
	other    string   // flags with which it runs no operand
	chdir    string   // flags whose value is the folder to run in
	provides bool     // it finds its command without the PATH
	tasks    bool     // an operand without a script's extension is a task or a subcommand
	line     bool     // its command may be a whole command line in one word
	repeats  bool     // it runs its command once for each piece of its own input
}

// lookupRunner returns the runner that a program's name or path stands for.
func lookupRunner(program string) (runner, bool) {
	name := strings.TrimSuffix(path.Base(program), ".exe")
	if strings.HasPrefix(name, "python") && strings.Trim(name[len("python"):], "0123456789.") == "" {
		name = "python"
	}
	if r, ok := interpreter(name); ok {
		return r, true
	}
	if r, ok := packageRunner(name); ok {
		return r, true
	}
	// Outside a bin folder, a file called watch or script is someone's own.
	if dir := path.Dir(program); strings.Contains(program, "/") && !strings.HasSuffix(dir, "bin") {
		return runner{}, false
	}
	return wrapper(name)
}

func interpreter(name string) (runner, bool) {
	shell := runner{
		code: "-c", valued: "-o -O --rcfile", other: "-n --version",
		switches: "-e -u -x -l -i --login --norc --noprofile",
	}
	node := runner{
		language: JavaScript, code: "-e --eval -p --print", other: "-v --version -c --check --test --run",
		valued: "-r --require --import --loader --env-file --input-type --tsconfig --config",
	}
	switch name {
	case "sh", "dash", "ash":
		shell.language = Sh
		return shell, true
	case "bash":
		shell.language = BashScript
		return shell, true
	case "zsh", "ksh":
		shell.language = Zsh
		return shell, true
	case "python", "py", "pypy3":
		return runner{language: Python, code: "-c", valued: "-W -X", other: "-m -V --version", switches: "-u -B -I -E -s -S -O -3"}, true
	case "node", "nodejs":
		return node, true
	case "tsx", "ts-node":
		node.tasks = true
		return node, true
	case "bun", "deno":
		node.tasks, node.verb, node.chdir = true, "run", "--cwd"
		return node, true
	case "ruby", "perl":
		return runner{language: Other, code: "-e -E", valued: "-I -r", tasks: true}, true
	case "php":
		return runner{language: Other, code: "-r", valued: "-d", other: "-l", tasks: true}, true
	case "pwsh", "powershell":
		return runner{language: Other, code: "-c -Command", valued: "-ExecutionPolicy", tasks: true}, true
	}
	return runner{}, false
}

// wrapper is the one list of the system's wrappers. It leaves out chroot and
// container tools, whose command lies in another file system.
func wrapper(name string) (runner, bool) {
	switch name {
	case "builtin", "chronic", "fakeroot", "nocorrect", "noglob", "nohup", "unbuffer":
		return runner{switches: "-e -p -u -v"}, true
	case "busybox":
		return runner{provides: true}, true
	case "caffeinate":
		return runner{valued: "-t -w", switches: "-d -i -m -s -u"}, true
	case "chrt":
		return runner{operands: 1, other: "-m -p --max --pid", switches: "-b -f -i -o -r -R --batch --fifo --idle --other --rr"}, true
	case "command":
		return runner{other: "-v -V", switches: "-p"}, true
	case "env":
		return runner{verb: "-", valued: "-u -P --unset", chdir: "-C --chdir", switches: "-i -S --ignore-environment"}, true
	case "exec":
		return runner{valued: "-a", switches: "-c -l"}, true
	case "flock":
		return runner{
			operands: 1, code: "-c --command", valued: "-w -E --wait --timeout --conflict-exit-code",
			switches: "-e -F -n -o -s -x --close --exclusive --nb --no-fork --nonblock --nonblocking --shared --verbose",
		}, true
	case "ionice":
		return runner{valued: "-c -n --class --classdata", other: "-p -P -u --pid --pgid --uid", switches: "-t --ignore"}, true
	case "nice":
		return runner{valued: "-n --adjustment", switches: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9"}, true
	case "nsenter":
		return runner{valued: "-t --target", other: "-a -m -r --all --mount --root", switches: "-i -n -p -u -U"}, true
	case "parallel":
		return runner{line: true, repeats: true, valued: "-a -I -j -n -N --jobs", other: "::: :::: -S", switches: "-0 -k"}, true
	case "script":
		return runner{operands: 1, code: "-c --command", switches: "-a -e -f -q --quiet --return"}, true
	case "setsid":
		return runner{switches: "-c -f -w --fork --wait"}, true
	case "ssh-agent":
		return runner{valued: "-a -t"}, true
	case "stdbuf":
		return runner{valued: "-e -i -o --error --input --output"}, true
	case "strace", "ltrace":
		return runner{valued: "-e -o -p -s -u", switches: "-c -f -q -r -t -T"}, true
	case "su", "runuser": // the operand is the user, whether or not -u comes before it
		return runner{verb: "-", operands: 1, code: "-c --command", valued: "-g -s", switches: "-l -m -p -u --login"}, true
	case "sudo", "doas", "pkexec":
		return runner{valued: "-C -g -p -u --group --user", chdir: "-D --chdir", switches: "-b -E -H -n --non-interactive --preserve-env"}, true
	case "taskset":
		return runner{operands: 1, other: "-p --pid", switches: "-a -c --cpu-list"}, true
	case "time":
		return runner{valued: "-f -o --format --output", switches: "-a -l -p -v"}, true
	case "timeout", "gtimeout":
		return runner{operands: 1, valued: "-k -s --kill-after --signal", switches: "-v --foreground --preserve-status --verbose"}, true
	case "unshare":
		return runner{other: "-R --root", switches: "-c -f -i -m -n -p -r -u -U --fork --map-root-user --net --pid --user"}, true
	case "watch":
		return runner{line: true, valued: "-n --interval", switches: "-d -e -g -t -x"}, true
	case "xargs":
		return runner{repeats: true, valued: "-a -d -E -I -J -L -n -P -s", switches: "-0 -r -t --no-run-if-empty --null"}, true
	}
	return runner{}, false
}

// packageRunner lists the package managers that start a command in an environment of their own.
func packageRunner(name string) (runner, bool) {
	switch name {
	case "bundle":
		return runner{provides: true, verbs: "exec"}, true
	case "npx", "bunx", "pnpx":
		return runner{provides: true, valued: "-p --package --prefix", other: "-c", switches: "-y --yes --no-install -q --quiet --bun"}, true
	case "npm", "pnpm", "yarn":
		return runner{provides: true, verbs: "exec dlx", switches: "-y --yes --silent"}, true
	case "uv":
		return runner{
			provides: true, verbs: "run", chdir: "--directory", other: "-m --module",
			valued:   "--with --with-requirements --python -p --project --group --extra --env-file --package",
			switches: "-q --quiet -s --script --no-project --no-sync --frozen --locked --isolated --offline",
		}, true
	case "poetry", "pipenv", "pdm":
		return runner{provides: true, verbs: "run"}, true
	}
	return runner{}, false
}

func listed(list, word string) bool {
	if !strings.Contains(list, word) {
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
