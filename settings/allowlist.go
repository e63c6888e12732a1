package settings

import (
	"slices"
	"strings"

	"github.com/hookpkg/hookpkg/internal/weburl"
)

// urlAllowed reports whether an http hook's URL matches a pattern of allowedHttpHookUrls (http-pattern-*).
func urlAllowed(address string, patterns []string) bool {
	u, ok := weburl.Parse(address)
	return ok && slices.ContainsFunc(patterns, func(pattern string) bool { return pattern == "*" || matchesURL(pattern, u) })
}

func matchesURL(pattern string, u weburl.URL) bool {
	scheme, rest, ok := strings.Cut(pattern, "://")
	authority, path, hasPath := strings.Cut(rest, "/")
	host, port := weburl.SplitHost(authority)
	if fixed, valid := weburl.Parse(u.Scheme + "://host:" + port); valid {
		port = fixed.Port // the scheme's default, spelt out
	}
	return ok && matchesWildcards(strings.ToLower(scheme), u.Scheme) && matchesWildcards(host, u.Host) &&
		(port == "*" || port == u.Port || port == "" && strings.Contains(host, "*")) &&
		(!hasPath || matchesWildcards("/"+path, u.Path))
}

// matchesWildcards matches all of text against a pattern in which * is any text.
func matchesWildcards(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	text, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, text, ok = strings.Cut(text, part)
		}
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}
