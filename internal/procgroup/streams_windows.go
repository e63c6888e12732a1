package procgroup

import "os"

// streamPair returns the two ends of a pipe.
func streamPair(childReads bool) (parent, child *os.File, err error) {
	r, w, err := os.Pipe()
	if childReads {
		return w, r, err
	}
	return r, w, err
}
