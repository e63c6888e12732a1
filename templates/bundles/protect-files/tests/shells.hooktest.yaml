- name: a secret is protected in loops, searches, downloads and git
  files: {.env: a, .env.local: a}
  steps:
    - {call: 'Bash(for f in .env .env.local; do cat $f; done)', expect: deny}
    - {call: 'Bash(for f in .env*; do cat "$f"; done)', expect: deny}
    - {call: 'Bash(find . -name .env -exec cat {} \;)', expect: deny}
    - {call: 'Bash(curl -o .env localhost/x)', expect: deny}
    - {call: 'Bash(git rm -f .env)', expect: deny}
    - {call: 'Bash(git show HEAD:.env)', expect: deny}

- name: a secret is protected from PowerShell and under Windows spellings
  steps:
    - {call: 'PowerShell(Get-Content .env)', expect: deny}
    - {call: 'PowerShell(gc -Raw -LiteralPath .\config\.ENV)', expect: deny}
    - {call: 'PowerShell(Select-String KEY C:\app\.env)', expect: deny}
    - {call: 'PowerShell(''a'' | Out-File .env)', expect: deny}
    - {call: 'PowerShell("a" >> .env)', expect: deny}
    - {call: 'PowerShell(Copy-Item .env -Destination a.txt)', expect: deny}
    - {call: 'PowerShell(Get-ChildItem .env | Get-Content)', expect: deny}
    - {call: 'PowerShell(Set-Content .git\config a)', expect: deny}
    - {call: 'Read(C:\app\.env)', expect: deny}

- name: names that only resemble a secret pass
  steps:
    - {call: 'Bash(jq -r --arg k x ''.[] | .key'' out.json)', expect: none}
    - {call: 'Bash(jq --argjson n 1 ''.env'' package.json)', expect: none}
    - {call: 'Bash(diff -ru -x .env a b)', expect: none}
    - {call: 'Bash(cat src/id_rsa_parser.py src/.env.d.ts)', expect: none}
    - {call: 'Bash(git rm --cached .env)', expect: none}
    - {call: 'PowerShell(Get-Content .env.example)', expect: none}
    - {call: 'PowerShell(Add-Content .gitignore .env)', expect: none}
    - {call: 'PowerShell(Test-Path .env)', expect: none}

- name: a path's case does not matter
  options: {read_only: src/gen/}
  steps:
    - {call: 'Edit(SRC/Gen/a.go)', expect: deny}
