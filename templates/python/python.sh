#!/bin/sh
# Runs a Python script of this folder: sh python.sh SCRIPT [ARGUMENT]...
# Without Python 3.9 or later, it tells the user that the hook is off.
script=$1
shift
for python in python3 python py; do
  command -v "$python" >/dev/null || continue
  major=
  [ "$python" != py ] || major=-3
  "$python" ${major:+"$major"} -BS "${0%/*}/$script" "$@" && exit 0
  status=$?
  # Only a failure pays for asking whether the script or the interpreter is at fault.
  # Windows and macOS have a python3 that only offers to install Python.
  if "$python" ${major:+"$major"} -c 'import sys; sys.exit(sys.version_info < (3, 9))' </dev/null >/dev/null 2>&1; then
    exit "$status"
  fi
done
printf '{"systemMessage": "The hook %s is off: it needs Python 3.9 or later, as python3, python or py."}\n' "$script"
