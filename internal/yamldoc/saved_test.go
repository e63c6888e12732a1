package yamldoc

import (
	"strings"
	"testing"

	"github.com/hookpkg/hookpkg/internal/textfile"
)

func TestAFileSavedInAnUnreadableFormNamesTheCause(t *testing.T) {
	const skill = "---\nhooks: {}\n---\nText.\n"
	unmarked := func(e textfile.Encoding, text string) *textfile.File {
		return textfile.Decode("f", e.Encode([]byte(text))[2:])
	}
	for _, encoding := range []textfile.Encoding{textfile.UTF16LE, textfile.UTF16BE} {
		if _, err := Parse(unmarked(encoding, "a: b\n")); err == nil || !strings.Contains(err.Error(), "UTF-16") {
			t.Errorf("YAML in %s gave %v", encoding, err)
		}
		if why := FindFrontmatter(unmarked(encoding, skill)).Unfenced("hooks"); !strings.Contains(why, "UTF-16") {
			t.Errorf("frontmatter in %s gave %q", encoding, why)
		}
	}
	classic := FindFrontmatter(textfile.Decode("f", []byte(strings.ReplaceAll(skill, "\n", "\r"))))
	if why := classic.Unfenced("hooks"); !strings.Contains(why, "carriage return") || classic.Unfenced("paths") != "" {
		t.Errorf("carriage returns gave %q", why)
	}
}
