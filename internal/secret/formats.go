package secret

import "strings"

// An issuer marks its credentials with a prefix.
type issuer struct {
	prefixes []string
	rest     int // the minimum number of characters after the prefix
	kind     string
}

// issuers lists a longer prefix before a shorter one that it starts with.
var issuers = []issuer{
	{[]string{"sk-ant-"}, 16, "an Anthropic API key"},
	{[]string{"sk-"}, 20, "an API key"},
	{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, 20, "a GitHub token"},
	{[]string{"glpat-"}, 20, "a GitLab token"},
	{[]string{"xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"}, 16, "a Slack token"},
	{[]string{"AKIA", "ASIA"}, 16, "an AWS access key"},
	{[]string{"AIza"}, 30, "a Google API key"},
	{[]string{"sk_live_", "sk_test_", "rk_live_", "whsec_"}, 16, "a Stripe key"},
	{[]string{"npm_"}, 36, "an npm token"},
	{[]string{"pypi-"}, 50, "a PyPI token"},
	{[]string{"hf_"}, 30, "a Hugging Face token"},
	{[]string{"lin_api_", "ntn_", "gsk_", "xai-", "sbp_", "dop_v1_", "sntrys_", "pplx-"}, 30, "an API key"},
}

// webhooks lists addresses whose path, after the prefix, is the credential.
var webhooks = []struct{ prefix, kind string }{
	{"hooks.slack.com/services/", "a Slack webhook"},
	{"discord.com/api/webhooks/", "a Discord webhook"},
	{"discordapp.com/api/webhooks/", "a Discord webhook"},
	{"api.telegram.org/bot", "a Telegram bot token"},
}

// matchKnownFormat matches a word that has the format of one issuer's credentials.
func matchKnownFormat(text string, start, end int) (Match, bool) {
	start += prefixLen(text[start:end], func(c byte) bool { return c == '-' }) // as in ${KEY:-sk-...}
	word := text[start:end]
	if len(word) < 16 {
		return Match{}, false
	}
	if strings.HasPrefix(word, "eyJ") && strings.HasPrefix(text[end:], ".eyJ") {
		end += prefixLen(text[end:], func(c byte) bool { return isWordByte(c) || c == '.' })
		return Match{start, end, "a JSON Web Token"}, true
	}
	from, rest := issuerOf(word)
	if from == nil {
		return Match{}, false
	}
	return Match{start, end, from.kind}, len(rest) >= from.rest && !isPlaceholder(rest) && !isPhrase(rest)
}

// issuerOf returns the issuer whose prefix a word has, or nil, and the rest of the word.
func issuerOf(word string) (*issuer, string) {
	for i, from := range issuers {
		for _, prefix := range from.prefixes {
			if rest, ok := strings.CutPrefix(word, prefix); ok {
				return &issuers[i], rest
			}
		}
	}
	return nil, word
}

// matchPrivateKey matches a PEM block, but not its first line alone, which guards search for.
func matchPrivateKey(text string, start, end int) (Match, bool) {
	const label = "PRIVATE KEY-----"
	if text[start:end] != "-----BEGIN" {
		return Match{}, false
	}
	at := strings.Index(text[end:min(len(text), end+40)], label)
	if at < 0 {
		return Match{}, false
	}
	body := end + at + len(label)
	size := prefixLen(text[body:], func(c byte) bool {
		return isLetter(c) || isDigit(c) || strings.ContainsRune("+/=\\ \t\r\n", rune(c))
	})
	return Match{body, body + size, "a private key"}, len(strings.TrimSpace(text[body:body+size])) >= 40
}

// matchURL matches the password of a URL whose scheme is this word, or the path of a webhook.
func matchURL(text string, _, end int) (Match, bool) {
	if !strings.HasPrefix(text[end:], "://") {
		return Match{}, false
	}
	start := end + len("://")
	for _, hook := range webhooks {
		if path, ok := strings.CutPrefix(text[start:], hook.prefix); ok {
			path = path[:prefixLen(path, isValueByte)]
			start += len(hook.prefix)
			return Match{start, start + len(path), hook.kind}, len(path) >= 24 && !isPlaceholder(path)
		}
	}
	authority := text[start : start+prefixLen(text[start:], func(c byte) bool { return c != '/' && isValueByte(c) })]
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at <= colon {
		return Match{}, false
	}
	user, pass := authority[:colon], authority[colon+1:at]
	if m, ok := matchKnownFormat(text, start, start+prefixLen(user, isWordByte)); ok {
		return m, true
	}
	return Match{start + colon + 1, start + at, "a password in a URL"}, pass != user && !isPlaceholder(pass)
}
