# A stand-in for hookpkg reports the findings in found.json.
- name: Claude gets the findings that its edit has caused
  files:
    node_modules/.bin/hookpkg: "#!/bin/sh\ncat found.json\n"
    found.json: '{"diagnostics": [{"file": "a", "line": 1, "rule": "old", "severity": "error", "message": "old"}]}'
  steps:
    - {call: Edit(.claude/hooks/guard.sh), expect: none}
    - {event: PostToolUse, call: Edit(.claude/hooks/guard.sh), expect: none}
    - event: PostToolUse
      call: Edit(src/a.go)
      files:
        found.json: '{"diagnostics": [{"file": "a", "line": 2, "rule": "new", "severity": "error", "message": "new"}]}'
      expect: none
    - {event: PostToolUse, call: Edit(.claude/hooks/guard.sh), expect: block, reason: 'a:2: error: new'}
