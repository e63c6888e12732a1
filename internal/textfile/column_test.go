package textfile

import (
	"strings"
	"testing"
)

func TestColumnInALongLine(t *testing.T) {
	const first, unit = "é\n", "a日\xff"
	f := Decode("f", []byte(first+strings.Repeat(unit, 2*stride)))
	for i := range 2*stride + 1 {
		if got := f.At(len(first) + i*len(unit)).Column(); got != 1+3*i {
			t.Fatalf("after %d units of three characters, the column is %d", i, got)
		}
	}
}
