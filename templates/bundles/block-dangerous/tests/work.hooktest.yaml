- name: discarding all uncommitted work is denied
  steps:
    - {call: 'Bash(git checkout -- .)', expect: deny}
    - {call: 'Bash(git restore .)', expect: deny}
    - {call: 'Bash(git restore --staged --worktree :/)', expect: deny}
    - {call: 'Bash(git checkout -f main)', expect: deny}
    - {call: 'Bash(git switch --discard-changes main)', expect: deny}
    - {call: 'Bash(git stash clear)', expect: deny}
    - {call: 'Bash(find . -mindepth 1 -maxdepth 1 -delete)', expect: deny}
    - {call: 'Bash(find . -type f -delete)', expect: deny}

- name: discarding a chosen part passes
  steps:
    - {call: 'Bash(git checkout -- src/a.go)', expect: none}
    - {call: 'Bash(git restore --staged .)', expect: none}
    - {call: 'Bash(git checkout -p .)', expect: none}
    - {call: 'Bash(git checkout -b fix)', expect: none}
    - {call: 'Bash(find . -type d -empty -delete)', expect: none}

- name: the groups are off by default
  steps:
    - {call: 'Bash(terraform destroy)', expect: none}
    - {call: 'Bash(dropdb app)', expect: none}

- name: the groups deny what destroys data
  options: {groups: 'databases,kubernetes,terraform,cloud-storage'}
  steps:
    - {call: 'Bash(psql -c ''DROP TABLE users'')', expect: deny}
    - {call: 'Bash(echo ''delete from users;'' | mysql app)', expect: deny}
    - {call: 'Bash(npx prisma migrate reset)', expect: deny}
    - {call: 'Bash(kubectl -n prod delete deployment web)', expect: deny}
    - {call: 'Bash(tofu -chdir=infra destroy)', expect: deny}
    - {call: 'Bash(terraform apply -auto-approve)', expect: deny}
    - {call: 'Bash(aws --profile prod s3 rm s3://logs --recursive)', expect: deny}
    - {call: 'Bash(gsutil -m rm -r gs://logs)', expect: deny}

- name: the groups let reading and dry runs pass
  options: {groups: 'databases,kubernetes,terraform,cloud-storage'}
  steps:
    - {call: 'Bash(psql -c ''delete from users where id = 1'')', expect: none}
    - {call: 'Bash(kubectl get pods)', expect: none}
    - {call: 'Bash(kubectl delete pod web --dry-run=client)', expect: none}
    - {call: 'Bash(terraform plan -destroy)', expect: none}
    - {call: 'Bash(aws s3 rm s3://logs/a.txt)', expect: none}
