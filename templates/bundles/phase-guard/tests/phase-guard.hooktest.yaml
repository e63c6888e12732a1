- name: no file, no block
  event: Stop
  expect: none

- name: it blocks while the phases advance, until the last
  steps:
    - event: Stop
      files: {.claude/.ai-dev-cycle-state.json: '{"currentPhase": 0}'}
      expect: block
      reason: phase 0 of 5
    - event: Stop
      files: {.claude/.ai-dev-cycle-state.json: '{"currentPhase": "4"}'}
      set: {stop_hook_active: true}
      expect: block
      reason: phase 4 of 5
    - event: Stop
      files: {.claude/.ai-dev-cycle-state.json: '{"currentPhase": 5}'}
      set: {stop_hook_active: true}
      expect: none

- name: it lets go without progress, and blocks again in the next turn
  files: {.claude/.ai-dev-cycle-state.json: '{"currentPhase": 2}'}
  steps:
    - event: Stop
      expect: block
    - event: Stop
      set: {stop_hook_active: true}
      expect: none
    - event: Stop
      expect: block

- name: a file that names no phase blocks nothing
  steps:
    - event: Stop
      files: {.claude/.ai-dev-cycle-state.json: '{"currentPhase": '}
      expect: none
    - event: Stop
      files: {.claude/.ai-dev-cycle-state.json: '{"currentPhase": "review"}'}
      expect: none
      printed: which is not a number
    - event: Stop
      files: {.claude/.ai-dev-cycle-state.json: '{"currentPhase": true}'}
      expect: none
      printed: which is not a number
    - event: Stop
      files: {.claude/.ai-dev-cycle-state.json: '[]'}
      expect: none

- name: file, key and last phase are options
  options: {file: plan.json, key: work.step, last_phase: 6.5}
  files: {plan.json: '{"work": {"step": 6}}'}
  event: Stop
  expect: block
  reason: phase 6 of 6.5
