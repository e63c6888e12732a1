# The values are made up. An escape splits each, so that scanners do not report this file.
- name: a credential is denied, and named by its kind
  steps:
    - call: Write(config.py)
      set: {tool_input.content: "a = 1\nkey = 'gh\x70_Zq8Lw2xQ7vTp4Kd9Rm3Nb6Hs1Jf5Gc0YaEu2'\n"}
      expect: deny
      reason: line 2 of this text contains a GitHub token
    - call: Edit(deploy.yaml)
      set: {tool_input.new_string: "url: postgres:/\x2fapp:k9Lw2xQ7vTp4@db.internal/app"}
      expect: deny
      reason: a password in a URL
    - call: Write(.env)
      set: {tool_input.content: "DB_PASSWOR\x44=q7Vt2Lx9Kp4Zw8Rn"}
      expect: deny
    - call: Write(key)
      set: {tool_input.content: "-----BEGIN RSA PRIVATE \x4bEY-----\nMIIBOgIBAAJBAKj34GkxFhD90vcNLYLInFEX6Ppy1tPf9Cnzj4p4WGeK\n"}
      expect: deny
      reason: a private key
    - call: "Bash(AWS_ACCESS_KEY_ID=AKI\x41Q7VT2LX9KP4ZW8RN aws s3 ls)"
      expect: deny
      reason: this command contains an AWS access key
    - call: "PowerShell($env:KEY = 'sk-an\x74-api03-Zq8Lw2xQ7vTp4Kd9Rm3Nb6Hs1Jf5')"
      expect: deny

- name: placeholders, examples and references pass
  call: Write(README.md)
  set:
    tool_input.content: |
      export GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE
      api_key = "your-api-key-here"
      token = os.environ["SERVICE_TOKEN"]
      url = postgres://app:${PASSWORD}@db.internal/app
      secret = load_secret_from_vault_v2
      class="sk-folding-cube-animation-wrapper-large"
      grep -- '-----BEGIN PRIVATE KEY-----' *
  expect: none

- name: an allowed file may hold a credential
  options: {allow: .env.local}
  call: Write(.env.local)
  set: {tool_input.content: "DB_PASSWOR\x44=q7Vt2Lx9Kp4Zw8Rn"}
  expect: none
