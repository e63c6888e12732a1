- name: each load is appended with its file and reason
  steps:
    - event: InstructionsLoaded
      set: {file_path: /app/CLAUDE.md, load_reason: session_start}
      expect: none
    - event: InstructionsLoaded
      set: {file_path: /app/web/CLAUDE.md, load_reason: nested_traversal, trigger_file_path: /app/web/a.ts}
      contains:
        ${CLAUDE_PLUGIN_DATA}/instructions.log: '"reason": "nested_traversal", "cause": "/app/web/a.ts"'
    - event: InstructionsLoaded
      set: {file_path: /app/other.md}
      contains:
        ${CLAUDE_PLUGIN_DATA}/instructions.log: '"file": "/app/CLAUDE.md", "reason": "session_start"'
