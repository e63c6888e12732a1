- name: failing checks send Claude back, but only if code has changed
  options: {command: sh check.sh}
  files: {check.sh: "echo one test fails; exit 1\n", a.go: a}
  steps:
    - event: UserPromptSubmit
    - {event: Stop, files: {README.md: changed}, expect: none}
    - {event: Stop, files: {a.go: changed}, expect: block, reason: one test fails}
    - {event: Stop, set: {stop_hook_active: true}, expect: none, printed: stopped although}
    - {event: Stop, set: {stop_hook_active: true}, files: {check.sh: "exit 0\n"}, expect: none}

- name: it gives up after max_blocks
  options: {command: 'false', max_blocks: 1}
  steps:
    - event: UserPromptSubmit
    - {event: Stop, files: {a.go: a}, expect: block}
    - {event: Stop, set: {stop_hook_active: true}, files: {a.go: ab}, expect: none, printed: stopped although}

- name: the command defaults to what the project uses
  options: {command: ''}
  files: {gradlew: "#!/bin/sh\necho \"gradle $1 failed\"; exit 1\n"}
  event: Stop
  expect: block
  reason: gradle test failed

- name: without any checks, the user is told
  options: {command: ''}
  files: {a.c: a}
  event: Stop
  expect: none
  printed: test-gate is off
