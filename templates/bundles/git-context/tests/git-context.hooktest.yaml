- name: Claude gets the branch, the changes and the commits
  setup: >-
    git init -q -b topic && touch new.go &&
    git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m 'Start the work'
  steps:
    - {event: SessionStart(startup), context: 'Git branch: topic'}
    - {event: SessionStart(compact), context: '?? new.go'}
    - {event: SessionStart(compact), context: Start the work}

- name: a long list is cut to the budget
  options: {max_tokens: 50}
  setup: git init -q && for i in $(seq 100); do touch "file$i.go"; done
  event: SessionStart
  context: ' more'

- name: outside a repository it does nothing
  event: SessionStart
  expect: none
