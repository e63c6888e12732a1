package textfile

import (
	"bytes"
	"testing"
)

func TestEncodingsSurviveAnEdit(t *testing.T) {
	for encoding := range Encoding(len(encodings)) {
		t.Run(encoding.String(), func(t *testing.T) {
			f := Decode("f", encoding.Encode([]byte("{\r\n\t\"é𝄞\": 1}")))
			if f.Encoding != encoding || string(f.Text) != "{\r\n\t\"é𝄞\": 1}" {
				t.Fatalf("decoded as %s: %q", f.Encoding, f.Text)
			}
			at := bytes.IndexByte(f.Text, '1')
			if got := f.At(at).String(); got != "f:2:8" {
				t.Errorf("position %s, want f:2:8", got)
			}
			saved, err := f.Apply(Edit{at, at + 1, "22"})
			if want := encoding.Encode([]byte("{\r\n\t\"é𝄞\": 22}")); err != nil || !bytes.Equal(saved, want) {
				t.Errorf("saved %q, %v; want %q", saved, err, want)
			}
		})
	}
}

func TestApply(t *testing.T) {
	f := Decode("f", []byte("a\xffc"))
	saved, err := f.Apply(Edit{2, 3, "C"}, Edit{0, 0, "1"}, Edit{0, 0, "2"})
	if err != nil || string(saved) != "12a\xffC" {
		t.Errorf("got %q, %v", saved, err)
	}
	if _, err := f.Apply(Edit{0, 2, ""}, Edit{1, 3, ""}); err == nil {
		t.Error("overlapping edits were applied")
	}
	loneSurrogate := []byte("\xff\xfe{\x00\x00\xd8")
	if _, err := Decode("f", loneSurrogate).Apply(); err == nil {
		t.Error("text that cannot be saved as it was, was edited")
	}
}
