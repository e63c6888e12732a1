- name: code is not written through Bash
  steps:
    - call: Bash(echo a > src/a.go)
      expect: deny
      reason: delegate
    - call: "Bash(printf a >>'src/my file.py')"
      expect: deny
    - call: "Bash(cat > a.ts <<'EOF'\nlet a\nEOF)"
      expect: deny
    - call: Bash(make && { echo a; } >| a.rs)
      expect: deny
    - call: Bash(echo a | sudo tee -a notes.md a.py)
      expect: deny
    - call: Bash(sed -i s/a/b/ a.py)
      expect: deny
    - call: Bash(sed -Ei.before -e s/a/b/ a.py)
      expect: deny
    - call: "Bash(sed -i '' s/a/b/ a.py)"
      expect: deny
    - call: Bash(sed --in-place=.old s/a/b/ a.py)
      expect: deny
    - call: Bash(perl -pi -e s/a/b/ a.rb)
      expect: deny
    - call: Bash(gawk -i inplace 1 a.c)
      expect: deny
    - call: Bash(dd of=a.go)
      expect: deny
    - call: Bash(cp /tmp/draft.txt a.go)
      expect: deny
    - call: "Bash(bash -c 'echo a > a.go')"
      expect: deny
    - call: Bash(out=a.go; echo a > "$out")
      expect: deny
    - call: Bash(echo a > "$name.go")
      expect: deny
    - call: "Bash(cat > bin/deploy <<'EOF'\n#!/bin/sh\nEOF)"
      expect: deny
    - call: Bash(for f in src/*.go; do echo a > "$f"; done)
      expect: deny
    - call: "Bash(find . -name '*.go' -exec sed -i s/a/b/ {} +)"
      expect: deny
    - call: Bash(grep -rl old src | xargs sed -i s/old/new/)
      expect: deny

- name: other uses of Bash pass
  steps:
    - call: Bash(go test ./... > test.log 2>&1)
      expect: none
    - call: Bash(python3 a.py > /dev/null)
      expect: none
    - call: Bash(cat a.go | tee notes.md)
      expect: none
    - call: Bash(sed -n 1,5p a.go)
      expect: none
    - call: Bash(sed s/a/b/ a.go > out.txt)
      expect: none
    - call: Bash(sed -i s/a.go/b.go/ README.md)
      expect: none
    - call: "Bash(grep -i '> a.go' b.go)"
      expect: none
    - call: "Bash(echo 'a > b.go' # > c.go)"
      expect: none
    - call: "Bash(cat > notes.md <<'EOF'\necho a > a.go\nEOF)"
      expect: none
    - call: Bash(wc -l < a.go)
      expect: none
    - call: Bash([[ b.go > a.go ]])
      expect: none
    - call: Bash(mv a.go b.go)
      expect: none
    - call: "Bash(find . -name '*.md' | xargs sed -i s/a/b/)"
      expect: none
    - call: Bash(make > "$log")
      expect: none

- name: a script without an extension is code too
  files: {bin/deploy: "#!/bin/sh\n"}
  call: Bash(sed -i s/a/b/ bin/deploy)
  expect: deny

- name: a subagent may write code through Bash
  agent: general-purpose
  call: Bash(echo a > a.go)
  expect: none
