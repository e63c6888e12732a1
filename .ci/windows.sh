#!/bin/bash
# Runs the Windows build and the built-in guards under Wine: .ci/windows.sh PYTHON.EXE
# Git, Git Bash and PowerShell do not start under Wine 8, so nothing here needs them.
set -euo pipefail
python=$1
scratch=$(mktemp -d)
trap 'wineserver -k || true; rm -rf "$scratch"' EXIT

# Wine 8 lacks the two functions of Windows that Go uses for random numbers and for deleting files.
# These stand-ins belong to this test alone, and never to a release.
cat >"$scratch/wine.go" <<'GO'
package main

import _ "unsafe"

//go:linkname olderDelete internal/syscall/windows.TestDeleteatFallback
var olderDelete bool

func init() { olderDelete = true }
GO
printf '{"Replace": {"%s/cmd/hookpkg/wine.go": "%s/wine.go"}}' "$PWD" "$scratch" >"$scratch/overlay.json"
CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -trimpath -tags disable_grpc_modules,grpcnotrace -overlay "$scratch/overlay.json" \
	-ldflags=-checklinkname=0 -o "$scratch/hookpkg.exe" ./cmd/hookpkg

export HOME=$scratch WINEPREFIX=$scratch/wine WINEDEBUG=-all
wineboot --init >/dev/null 2>&1
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$scratch/random.def"
ld -m i386pep --shared -e 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$scratch/random.def"

export CLAUDE_CONFIG_DIR='C:\config' HOOKPKG_MANAGED_DIR='C:\managed' CLAUDE_PROJECT_DIR='C:\My App' CLAUDE_PLUGIN_DATA='C:\data'
mkdir -p "$WINEPREFIX/drive_c/My App"
cd "$WINEPREFIX/drive_c/My App"

passed=0
# expect PATTERN COMMAND... fails unless the command succeeds and prints a match. "^$" expects no output.
expect() {
	local output
	if ! output=$("${@:2}" 2>&1) || ! grep -Eq -- "$1" <<<"$output"; then
		printf '%s\nshould print %s, but prints:\n%s\n' "${*:2}" "$1" "$output" >&2
		exit 1
	fi
	passed=$((passed + 1))
}
hookpkg() { wine "$scratch/hookpkg.exe" "$@" </dev/null; }
# hook BUNDLE TOOL KEY VALUE runs a bundle's script on a call.
hook() {
	jq -n --arg tool "$2" --arg key "$3" --arg value "$4" '{cwd: env.CLAUDE_PROJECT_DIR, tool_name: $tool, tool_input: {($key): $value}}' |
		wine "$python" -BS ".claude/hookpkg/$1/plugin/hooks/${1//-/_}.py"
}

expect Installed hookpkg init --yes --bundle block-dangerous,protect-files,block-secrets,auto-format --deny-rules
expect Added hookpkg new PreToolUse mine --deny 'Bash(make deploy *)'
expect '5 hooks' hookpkg list
expect 'Checked 5 hooks' hookpkg lint
expect 'protect-files' hookpkg verify
expect 'denied' hookpkg explain 'Read(C:\My App\.env)'
expect 'sudo' hookpkg permissions
expect 'block_dangerous' hookpkg audit
expect '.' hookpkg config set env.A b
expect '.' hookpkg context
expect Disabled hookpkg disable mine
expect Removed hookpkg remove mine --yes

expect deny hook block-dangerous PowerShell command 'Remove-Item -Recurse -Force C:\src'
expect deny hook block-dangerous Bash command 'dd if=a of=/dev/sda'
CLAUDE_PLUGIN_OPTION_ALLOW=dist expect '^$' hook block-dangerous PowerShell command 'rm -r -fo .\DIST\a'
CLAUDE_PLUGIN_OPTION_ALLOW=dist expect '^$' hook block-dangerous Bash command 'rm -rf "/c/My App/dist"'
expect deny hook protect-files Read file_path 'C:\My App\.ENV'
expect deny hook protect-files Edit file_path 'C:\My App\.git\config'
expect '^$' hook protect-files Edit file_path 'C:\My App\src\a.go'
for pattern in '../other/' 'C:\other' '/c/Other/'; do
	CLAUDE_PLUGIN_OPTION_SECRETS=$pattern expect deny hook protect-files Bash command 'cat /c/other/a'
done
CLAUDE_PLUGIN_OPTION_READ_ONLY=src/gen/ expect deny hook protect-files Write file_path 'C:\My App\SRC\Gen\a'
expect deny hook block-secrets PowerShell command "echo ghp_""Zq8Lw2xQ7vTp4Kd9Rm3Nb6Hs1Jf5Gc0YaEu2"
mkdir -p .venv/Scripts
printf '@echo %%1> formatted\r\n' >.venv/Scripts/ruff.cmd
touch a.py
expect '^$' hook auto-format Edit file_path a.py
expect format cat formatted

expect Removed hookpkg remove block-dangerous protect-files block-secrets auto-format --yes
echo "$passed checks passed under Wine"
