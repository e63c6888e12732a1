package settings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// A Key is the path of a setting, such as {"permissions", "allow"}.
type Key []string

// ParseKey splits a key at its dots. A part that holds a dot is quoted: env."a.b".
func ParseKey(text string) (Key, error) {
	var key Key
	for rest := text; ; rest = rest[1:] {
		part, after, err := cutPart(rest)
		if err != nil {
			return nil, fmt.Errorf("key %q: %w", text, err)
		}
		if key, rest = append(key, part), after; rest == "" {
			return key.rejoin(), nil
		}
	}
}

// rejoin reads env.a.b as env."a.b", since a shell removes the quotes. Below an
// entry that cannot hold keys, dots can only be part of its name.
func (k Key) rejoin() Key {
	for i := 2; i < len(k); i++ {
		entry, below := schema.LookupSetting(k[:i]), schema.LookupSetting(k[:i+1])
		if !entry.Allows(jsondoc.Object) && !below.Known && schema.LookupSetting(k[:i-1]).Fields == nil {
			return append(k[:i-1:i-1], strings.Join(k[i-1:], "."))
		}
	}
	return k
}

// cutPart returns the first part of a key, and the rest from its dot on.
func cutPart(text string) (part, rest string, err error) {
	if !strings.HasPrefix(text, `"`) {
		part, _, _ = strings.Cut(text, ".")
		if part == "" {
			return "", "", errors.New("a name is missing before or after a dot")
		}
		return part, text[len(part):], nil
	}
	quoted, err := strconv.QuotedPrefix(text)
	if rest = text[len(quoted):]; err != nil || rest != "" && rest[0] != '.' {
		return "", "", errors.New(`quotes go around one whole part, as in env."a.b"`)
	}
	part, err = strconv.Unquote(quoted)
	return part, rest, err
}

// ReadFrom reports whether the key has an effect in a layer.
func (k Key) ReadFrom(source Source) bool {
	if source == Flag {
		source = User
	}
	return slices.Contains(schema.LookupSetting(k).ReadFrom, string(source))
}

// String returns the key as ParseKey reads it.
func (k Key) String() string {
	parts := make([]string, len(k))
	for i, part := range k {
		if quoted := strconv.Quote(part); part == "" || strings.ContainsAny(part, ". ") || len(quoted) > len(part)+2 {
			part = quoted
		}
		parts[i] = part
	}
	return strings.Join(parts, ".")
}
