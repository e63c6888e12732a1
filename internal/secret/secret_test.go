package secret

import (
	"strings"
	"testing"
)

// noise is joined to prefixes at run time, so that no scanner takes this file for a leak.
const noise = "q7Rm2ZkP9vLw4TbN8cHs3JdY6fGa1UeK5oXi"

func TestFindIn(t *testing.T) {
	tests := []struct{ key, value, want, kind string }{
		{"", "sk-ant-api03-" + noise, "sk-ant-api03-" + noise, "an Anthropic API key"},
		{"ANY", "ghp_" + noise, "ghp_" + noise, "a GitHub token"},
		{"", "echo ${T:-ghp_" + noise + "}", "ghp_" + noise, "a GitHub token"},
		{"", "id AKIA" + "Q7RM2ZKP9VLW4TBN", "AKIA" + "Q7RM2ZKP9VLW4TBN", "an AWS access key"},
		{"", "eyJ" + noise + ".eyJ" + noise + ".abc end", "eyJ" + noise + ".eyJ" + noise + ".abc", "a JSON Web Token"},
		{"MY_SERVICE_TOKEN", noise, noise, "a credential"},
		{"apiKey", "3f9a1c7e5b2d", "3f9a1c7e5b2d", "a credential"},
		{"X-Api-Key", "supersecret123", "supersecret123", "a credential"},
		{"AWS_SECRET_ACCESS_KEY", noise + "/a+b", noise + "/a+b", "a credential"},
		{"PGPASSWORD", "hunter2", "hunter2", "a password"},
		{"Authorization", "Bearer " + noise, noise, "a credential"},
		{"Authorization", "Basic " + noise + "==", noise + "==", "a credential"},
		{"", `curl -H "Authorization: token ` + noise + `" x`, noise, "a credential"},
		{"", "API_KEY='" + noise + "' ./notify.sh", noise, "a credential"},
		{"", "notify --token " + noise + " --quiet", noise, "a credential"},
		{"", `{"client_secret": "` + noise + `"}`, noise, "a credential"},
		{"", "https://host/hook?a=1&token=" + noise + "&b=2", noise, "a credential"},
		{"DATABASE_URL", "postgres://app:p@ss9@db/app", "p@ss9", "a password in a URL"},
		{"", "https://ghp_" + noise + ":x-oauth-basic@host/a", "ghp_" + noise, "a GitHub token"},
		{"", "curl https://hooks.slack.com/services/T1/B2/" + noise, "T1/B2/" + noise, "a Slack webhook"},
		{"", "-----BEGIN RSA PRIVATE" + " KEY-----" + noise + noise + "-----END", noise + noise, "a private key"},
	}
	for _, tt := range tests {
		found := FindIn(tt.key, tt.value)
		if len(found) != 1 || tt.value[found[0].Start:found[0].End] != tt.want || found[0].Kind != tt.kind {
			t.Errorf("FindIn(%q, %q) = %v, want %s %q", tt.key, tt.value, found, tt.kind, tt.want)
		}
	}
}

func TestFindInIgnores(t *testing.T) {
	tests := [][2]string{
		{"API_KEY", ""},
		{"API_KEY", "${API_KEY_2}"},
		{"API_KEY", "$(pass show api/key1)"},
		{"API_KEY", "%API_KEY_1%"},
		{"API_KEY", "<paste key 1>"},
		{"API_KEY", "your-api-key-123"},
		{"API_KEY", "op://vault/item1/key"},
		{"API_KEY", "sk-ant-" + strings.Repeat("x", 30)},
		{"API_KEY", "REPLACE_ME_12345"},
		{"SSH_KEY", "~/.ssh/id_ed25519"},
		{"GOOGLE_APPLICATION_CREDENTIALS", "/etc/keys/service1.json"},
		{"PASSWORD", "changeme"},
		{"SKIP_AUTH", "1"},
		{"ANTHROPIC_AUTH_TOKEN", "ollama"},
		{"MAX_THINKING_TOKENS", "31999000"},
		{"apiKeyHelper", "bin/key2helper9.sh"},
		{"PUBLIC_KEY", noise},
		{"COMMIT", noise},
		{"model", "claude-sonnet-4-5-20250929"},
		{"Authorization", "Bearer $TOKEN"},
		{"Authorization", "Bearer ${user_config.api_token}"},
		{"", "AKIA" + "IOSFODNN7EXAMPLE"},
		{"", "sk-learn-the-basics-of-hooks-v2"},
		{"", "task-" + noise},
		{"", `grep -E 'ghp_[A-Za-z0-9]{36}|-----BEGIN RSA PRIVATE KEY-----' "$f"`},
		{"", `token = os.environ.get("TOKEN_2"); password = getpass()`},
		{"", "login --password --verbose"},
		{"", "postgres://postgres:postgres@localhost:5432/app https://u:$PASS@host"},
		{"", "https://hooks.slack.com/services/YOUR/WEBHOOK/URL/GOES/HERE"},
	}
	for _, tt := range tests {
		if found := FindIn(tt[0], tt[1]); found != nil {
			t.Errorf("FindIn(%q, %q) = %v, want nothing", tt[0], tt[1], found)
		}
	}
}

func TestMask(t *testing.T) {
	tests := []struct{ key, value, want string }{
		{"model", "opus", "opus"},
		{"DB_PASSWORD", "hunter2", "********"},
		{"DB_PASSWORD", "correct horse battery", "********"},
		{"API_TOKEN", "my-own-token", "********"},
		{"API_TOKEN", "${TOKEN}", "${TOKEN}"},
		{"SECRET_KEY_BASE", noise, "q7Rm********"},
		{"ID", "AKIA" + "IOSFODNN7EXAMPLE", "********"},
		{"apiKeyHelper", "bin/key2helper9.sh", "bin/key2helper9.sh"},
		{"MAX_THINKING_TOKENS", "31999000", "31999000"},
		{"", "a ghp_" + noise + " b https://u:pw1@host", "a ghp_******** b https://u:********@host"},
	}
	for _, tt := range tests {
		if got := Mask(tt.key, tt.value); got != tt.want {
			t.Errorf("Mask(%q, %q) = %q, want %q", tt.key, tt.value, got, tt.want)
		}
	}
}

func FuzzFindIn(f *testing.F) {
	f.Add("token", "Bearer "+noise)
	f.Add("", "a://b:c@d --password='x1y2z3' -----BEGIN PRIVATE KEY-----")
	f.Fuzz(func(t *testing.T, key, value string) {
		next := 0
		for _, m := range FindIn(key, value) {
			if m.Start < next || m.End <= m.Start || m.End > len(value) {
				t.Fatalf("match %v is empty, overlaps or lies outside %q", m, value)
			}
			next = m.End
		}
	})
}
