"""The groups of commands that are denied only if the option `groups` names them."""

from __future__ import annotations

import re

from .commandglob import fits_command
from .shellwords import Command

GROUPS = {
    "databases": """
        dropdb *; mysqladmin drop *; redis-cli flushall *; redis-cli flushdb *
        prisma migrate reset *; prisma db push --force-reset *; supabase db reset --linked *
        rails db:drop*; rails db:reset*; rake db:drop*; rake db:reset*
        php artisan migrate:fresh *; php artisan db:wipe *; python* manage.py flush*
        aws rds delete-db-*; aws dynamodb delete-table *; gcloud sql instances delete *
    """,
    "kubernetes": """
        kubectl delete *; kubectl drain *; kubectl replace --force *; oc delete *
        helm uninstall *; helm delete *; eksctl delete *; kops delete *
        gcloud container clusters delete *; az aks delete *; aws eks delete-*
    """,
    "terraform": """
        terraform destroy *; terraform apply -destroy *; terraform apply -auto-approve *
        terraform state rm *; terraform workspace delete *; terraform force-unlock *
        terraform run-all destroy *; pulumi destroy *; cdk destroy *
    """,
    "cloud-storage": """
        aws s3 rm --recursive *; aws s3 rb *; aws s3 sync --delete *
        aws s3api delete-bucket *; aws s3api delete-objects *
        gsutil rm -r *; gsutil rm -R *; gsutil rb *; gsutil rsync -d *
        gcloud storage rm -r *; gcloud storage rm --recursive *; gcloud storage buckets delete *
        az storage account delete *; az storage container delete *; az storage blob delete-batch *
        rclone purge *; rclone delete *; mc rb *; mc rm --recursive *
    """,
}
SAME_AS = {"tofu": "terraform", "terragrunt": "terraform"}
SQL_CLIENTS = (
    "psql",
    "mysql",
    "mariadb",
    "sqlite3",
    "sqlcmd",
    "mongo",
    "mongosh",
    "redis-cli",
)
DESTROYS_DATA = (
    r"(?i)\bdrop\s+(database|schema|table)\b|\btruncate\s+\w|\bflush(all|db)\b"
    r"|\bdelete\s+from\s+[^\s;]+\s*(;|$)|\.drop(Database)?\(\)|\.deleteMany\(\s*\{\s*\}\s*\)"
)


def in_group(command: Command, group: str) -> bool:
    texts = [*command.args, command.stdin()] if command.name in SQL_CLIENTS else []
    if group == "databases" and any(re.search(DESTROYS_DATA, text) for text in texts):
        return True
    patterns = GROUPS[group].replace(";", "\n")
    if command.name in SAME_AS:
        patterns = patterns.replace(SAME_AS[command.name], command.name)
    return any(fits_command(command, p.strip()) for p in patterns.strip().splitlines())


def check_groups(command: Command, groups: list[str]) -> str:
    if any(
        arg.startswith(("--dry-run", "--dryrun", "--help", "-help"))
        for arg in command.args
    ):
        groups = [] if "--dry-run=none" not in command.args else groups
    for group in groups:
        if group not in GROUPS:
            # A misspelt group must not pass for protection.
            return f"the option groups has {group}, which is not one of {', '.join(GROUPS)}."
        if in_group(command, group):
            return f"this {command.name} command destroys data or infrastructure (group {group})."
    return ""
