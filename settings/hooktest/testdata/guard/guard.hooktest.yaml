- name: a forced push is refused
  call: Bash(git push --force)
  expect: deny

# This test fails on purpose, so that the example can show a problem.
- name: a reset is refused
  call: Bash(git reset --hard)
  expect: deny
