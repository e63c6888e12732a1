package hook

// maxOutput is how much is kept of each stream.
const maxOutput = 1 << 20

// A capture keeps the start of a stream and discards the rest, so that the writer never blocks.
type capture struct {
	kept       []byte
	overflowed bool
	onOverflow func() // if not nil, it is called once
}

func (c *capture) Write(data []byte) (int, error) {
	room := maxOutput - len(c.kept)
	c.kept = append(c.kept, data[:min(room, len(data))]...)
	if len(data) > room && !c.overflowed {
		c.overflowed = true
		if c.onOverflow != nil {
			c.onOverflow()
		}
	}
	return len(data), nil
}

// keep returns a capture's text, and notes if that is not all.
func (r reading) keep(stream string, c *capture) string {
	if c.overflowed {
		r.note("hookpkg keeps only the first %d MiB of %s", maxOutput>>20, stream)
	}
	return string(c.kept)
}
