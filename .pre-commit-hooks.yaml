# Each hook looks at the whole repository on every commit: a commit that only
# deletes or renames a script changes no settings file, and still breaks a hook.

- id: hookpkg-lint
  name: hookpkg lint
  description: Find the Claude Code hooks that will not work. Builds hookpkg from source.
  language: golang
  language_version: 1.26.0
  entry: hookpkg lint --tracked .
  pass_filenames: false
  always_run: true

- id: hookpkg-lint-system
  name: hookpkg lint
  description: Find the Claude Code hooks that will not work. Uses the hookpkg on the PATH.
  language: system
  entry: hookpkg lint --tracked .
  pass_filenames: false
  always_run: true

- id: hookpkg-test
  name: hookpkg test
  description: Run the project's hook tests. Builds hookpkg from source.
  language: golang
  language_version: 1.26.0
  entry: hookpkg test
  pass_filenames: false
  always_run: true

- id: hookpkg-test-system
  name: hookpkg test
  description: Run the project's hook tests. Uses the hookpkg on the PATH.
  language: system
  entry: hookpkg test
  pass_filenames: false
  always_run: true
