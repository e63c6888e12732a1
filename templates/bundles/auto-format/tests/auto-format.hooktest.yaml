# Stand-ins in the project's own folders note how they were called.
- name: each language gets its formatter
  files:
    node_modules/.bin/prettier: &formatter |
      #!/bin/sh
      echo "${0##*/} $*" > called
    .venv/bin/ruff: *formatter
    .venv/bin/black: *formatter
    .venv/bin/dart: *formatter
    .venv/bin/gofmt: *formatter
    .venv/bin/rustfmt: *formatter
    Cargo.toml: edition = "2024"
    web/my app.tsx: a
    a.py: a
    a.dart: a
    a.go: a
    a.rs: a
  steps:
    - event: PostToolUse
      call: Write(web/my app.tsx)
      expect: none
      contains: {called: web/my app.tsx}
    - event: PostToolUse
      call: Edit(a.py)
      contains: {called: ruff format}
    - event: PostToolUse
      call: Edit(a.py)
      files: {pyproject.toml: "[tool.black]\n"}
      contains: {called: black /}
    - event: PostToolUse
      call: Edit(a.dart)
      contains: {called: dart format}
    - event: PostToolUse
      call: Edit(a.go)
      contains: {called: gofmt -w}
    - event: PostToolUse
      call: Edit(a.rs)
      contains: {called: rustfmt --edition 2024}

- name: a skipped formatter gives way to the next
  options: {skip: ruff}
  files: {.venv/bin/ruff: *formatter, .venv/bin/black: *formatter, a.py: a}
  event: PostToolUse
  call: Edit(a.py)
  contains: {called: black /}

- name: a formatter that fails blocks nothing
  files:
    node_modules/.bin/prettier: |
      #!/bin/sh
      echo failed > called
      exit 2
    a.ts: "let {"
  event: PostToolUse
  call: Edit(a.ts)
  expect: none
  contains: {called: failed}

- name: a file without a formatter is left alone
  files: {notes.txt: "a  b"}
  event: PostToolUse
  call: Edit(notes.txt)
  expect: none
  contains: {notes.txt: "a  b"}

- name: the nearest configuration chooses the formatter
  files:
    node_modules/.bin/prettier: &noting |
      #!/bin/sh
      echo "${0##*/} $*" > "$CLAUDE_PROJECT_DIR/called"
    node_modules/.bin/biome: *noting
    .venv/bin/black: *noting
    .prettierrc: '{}'
    web/biome.json: '{}'
    pyproject.toml: "[tool.black]\nextend-exclude = '/generated/'\n"
    web/a.ts: a
    a.ts: a
    a.py: a
  steps:
    - {event: PostToolUse, call: Edit(web/a.ts), contains: {called: biome format}}
    - {event: PostToolUse, call: Edit(a.ts), contains: {called: prettier --write}}
    - {event: PostToolUse, call: Edit(a.py), contains: {called: 'black --force-exclude (?:/generated/)'}}
