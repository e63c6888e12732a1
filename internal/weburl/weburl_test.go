package weburl

import "testing"

func TestParse(t *testing.T) {
	valid := map[string]URL{
		"HTTP://User:pw@Example.com:80/a b?q#f": {"http", "example.com", "", "/a b?q"},
		"https://[::1]:8443":                    {"https", "[::1]", "8443", "/"},
		`http:host\a`:                           {"http", "host", "", "/a"},
		"localhost:8787/a":                      {"localhost", "", "", "8787/a"},
		"file:///a":                             {"file", "", "", "/a"},
	}
	for address, want := range valid {
		if got, ok := Parse(address); !ok || got != want {
			t.Errorf("%q: got %+v, %t; want %+v", address, got, ok, want)
		}
	}
	for _, address := range []string{"", "$URL", "127.0.0.1:80/a", "http://", "http://h:${PORT}/", "http://h:70000", "http://a b/", "http://[x]/", "/a:b"} {
		if got, ok := Parse(address); ok {
			t.Errorf("%q parses, as %+v", address, got)
		}
	}
}
