- name: the third edit of a request is refused, and the next request starts afresh
  steps:
    - event: UserPromptSubmit
    - call: Edit(src/a.go)
      expect: none
    - call: Write(src/b.py)
      expect: none
    - call: Edit(src/a.go)
      expect: deny
      reason: delegate this change to the general-purpose subagent
    - call: NotebookEdit(plot.ipynb)
      expect: deny
      reason: Do not retry it directly or through Bash
    - event: UserPromptSubmit
    - call: Edit(src/a.go)
      expect: none

- name: documents and configuration do not count
  options: {max_edits: 0}
  steps:
    - call: Edit(README.md)
      expect: none
    - call: Write(package.json)
      expect: none
    - call: Write(.github/workflows/ci.yml)
      expect: none
    - call: Edit(Makefile)
      expect: none
    - call: Write(bin/deploy)
      set: {tool_input.content: "#!/bin/sh\n"}
      expect: deny

- name: a long edit is refused, and does not count
  options: {max_edits: 1, max_lines: 2, delegate: implementer}
  files: {many.go: "a\na\na\n"}
  steps:
    - call: Write(a.go)
      set: {tool_input.content: "1\n2\n3"}
      expect: deny
      reason: 3 lines
    - call: Edit(a.go)
      set: {tool_input.old_string: "1\n2\n3\n", tool_input.new_string: ""}
      expect: deny
      reason: implementer
    - call: Edit(many.go)
      set: {tool_input.old_string: a, tool_input.new_string: b, tool_input.replace_all: true}
      expect: deny
    - call: Write(a.go)
      set: {tool_input.content: "1\n2\n"}
      expect: none

- name: an edit counts only if it is made
  options: {max_edits: 1}
  steps:
    - call: Edit(a.go)
      set: {tool_use_id: refused}
    - event: PostToolBatch
    - call: Edit(a.go)
      set: {tool_use_id: failed}
      expect: none
    - event: PostToolUseFailure
      call: Edit(a.go)
      set: {tool_use_id: failed}
    - call: Edit(a.go)
      set: {tool_use_id: made}
      expect: none
    - event: PostToolUse
      call: Edit(a.go)
      set: {tool_use_id: made}
    - event: PostToolBatch
    - call: Edit(a.go)
      expect: deny

- name: subagents have no limit, and use up nothing
  options: {max_edits: 1}
  steps:
    - call: Edit(a.go)
      agent: general-purpose
    - call: Edit(a.go)
      expect: none
    - call: Edit(a.go)
      agent: general-purpose
      expect: none
    - call: Edit(a.go)
      set: {agent_type: started-with-the-agent-flag}
      expect: deny

- name: each conversation has its own count
  options: {max_edits: 1}
  steps:
    - call: Edit(a.go)
      set: {session_id: one}
    - event: UserPromptSubmit
      set: {session_id: two}
    - call: Edit(a.go)
      set: {session_id: two}
      expect: none
    - call: Edit(a.go)
      set: {session_id: one}
      expect: deny

- name: a background task's report is no new request
  options: {max_edits: 1}
  steps:
    - call: Edit(a.go)
    - event: UserPromptSubmit
      set: {prompt: "<task-notification>done</task-notification>"}
    - call: Edit(a.go)
      expect: deny
