// Package weburl parses absolute URLs as a browser does, which net/url does not:
// a space in the path is fine, "localhost:80/a" has the scheme localhost, and
// "http:host" has a host.
package weburl

import (
	"cmp"
	"net/netip"
	"strconv"
	"strings"
)

// A URL is the parts of an address that decide where a request goes.
type URL struct {
	Scheme, Host string // in lower case
	Port         string // empty for the scheme's default
	Path         string // with the query, without the fragment
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "ws": "80", "wss": "443", "ftp": "21"}

// Parse splits an address into its parts, and reports whether it is an absolute URL.
func Parse(address string) (URL, bool) {
	address = strings.TrimFunc(address, func(r rune) bool { return r <= ' ' })
	address = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(address)
	address, _, _ = strings.Cut(address, "#")
	scheme, rest, found := strings.Cut(address, ":")
	u := URL{Scheme: strings.ToLower(scheme), Path: rest}
	if !found || !validScheme(u.Scheme) {
		return URL{}, false
	}
	defaultPort, special := defaultPorts[u.Scheme]
	rest, slashes := strings.CutPrefix(rest, "//")
	if special {
		rest = strings.TrimLeft(strings.ReplaceAll(rest, `\`, "/"), "/")
	} else if !slashes {
		return u, true
	}

	end := strings.IndexAny(rest+"/", "/?")
	u.Path = "/" + strings.TrimPrefix(rest[end:], "/")
	u.Host, u.Port = SplitHost(rest[strings.LastIndex(rest[:end], "@")+1 : end])
	port, err := strconv.ParseUint(cmp.Or(u.Port, "0"), 10, 16)
	if err != nil || !validHost(u.Host) || special && u.Host == "" {
		return URL{}, false
	}
	if strconv.FormatUint(port, 10) == defaultPort {
		u.Port = ""
	}
	return u, true
}

// SplitHost splits "Host:port", where the port is optional, and returns the host in lower case.
func SplitHost(authority string) (host, port string) {
	host = strings.ToLower(authority)
	if colon := strings.LastIndex(host, ":"); colon > strings.LastIndex(host, "]") {
		return host[:colon], host[colon+1:]
	}
	return host, ""
}

func validScheme(scheme string) bool {
	return scheme != "" && scheme[0] >= 'a' && scheme[0] <= 'z' &&
		strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") == ""
}

func validHost(host string) bool {
	if inner, ok := strings.CutPrefix(host, "["); ok {
		addr, err := netip.ParseAddr(strings.TrimSuffix(inner, "]"))
		return err == nil && addr.Is6() && strings.HasSuffix(inner, "]")
	}
	return !strings.ContainsAny(host, " <>[]\\^|:\x00")
}
