# goreleaser release --snapshot --clean   builds everything into dist/, and publishes nothing.
version: 2
project_name: hookpkg

before:
  hooks:
    - mkdir -p completions
    - sh -ec 'for shell in bash zsh fish powershell; do CGO_ENABLED=0 go run -trimpath -tags disable_grpc_modules,grpcnotrace ./cmd/hookpkg completion $shell >completions/hookpkg.$shell; done'
    - mv completions/hookpkg.powershell completions/hookpkg.ps1

builds:
  - main: ./cmd/hookpkg
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    # The tags leave out most of the cloud libraries that go-getter links, which
    # hookpkg never uses. They halve the start-up time.
    tags: [disable_grpc_modules, grpcnotrace]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*, completions/*]

nfpms:
  - formats: [deb, rpm]
    description: Check, write and share Claude Code hooks
    maintainer: The hookpkg authors
    license: MIT
    section: devel
    dependencies: [git]
    contents:
      - {src: completions/hookpkg.bash, dst: /usr/share/bash-completion/completions/hookpkg}
      - {src: completions/hookpkg.zsh, dst: /usr/share/zsh/vendor-completions/_hookpkg, packager: deb}
      - {src: completions/hookpkg.zsh, dst: /usr/share/zsh/site-functions/_hookpkg, packager: rpm}
      - {src: completions/hookpkg.fish, dst: /usr/share/fish/vendor_completions.d/hookpkg.fish}
      - {src: LICENSE, dst: /usr/share/doc/hookpkg/copyright}

# Both manifests go to repositories of the same owner as this one.
homebrew_casks:
  - description: Check, write and share Claude Code hooks
    homepage: &home 'https://github.com/{{ envOrDefault "GITHUB_REPOSITORY" "OWNER/hookpkg" }}'
    url:
      template: &download 'https://github.com/{{ envOrDefault "GITHUB_REPOSITORY" "OWNER/hookpkg" }}/releases/download/{{ .Tag }}/{{ .ArtifactName }}'
    completions: {bash: completions/hookpkg.bash, zsh: completions/hookpkg.zsh, fish: completions/hookpkg.fish}
    skip_upload: auto
    repository:
      owner: &owner '{{ envOrDefault "GITHUB_REPOSITORY_OWNER" "OWNER" }}'
      name: homebrew-tap
      token: "{{ .Env.TAP_TOKEN }}"

scoops:
  - description: Check, write and share Claude Code hooks
    homepage: *home
    url_template: *download
    license: MIT
    depends: [git]
    skip_upload: auto
    repository: {owner: *owner, name: scoop-bucket, token: "{{ .Env.TAP_TOKEN }}"}

release:
  prerelease: auto

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-dev.g{{ .ShortCommit }}"

changelog:
  sort: asc
