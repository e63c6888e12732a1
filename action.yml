name: hookpkg
description: Check Claude Code hooks and settings, and annotate the pull request.
branding:
  icon: check-circle
  color: gray-dark

inputs:
  version:
    description: The tag of the release to use. By default it is the tag that the action is used at.
    default: ""
  args:
    description: The arguments, separated by spaces. If they are empty, hookpkg is only put on the PATH.
    default: lint --format github .

runs:
  using: composite
  steps:
    - name: Install hookpkg
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        REPOSITORY: ${{ github.action_repository }}
        TAG: ${{ inputs.version || github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/.ci/install-release.sh"'
    - name: Run hookpkg
      if: inputs.args != ''
      shell: bash
      env:
        ARGS: ${{ inputs.args }}
      run: |
        read -ra args <<<"$ARGS"
        hookpkg "${args[@]}"
