package ctest

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxCauses bounds the distinct causes that are remembered of one program.
const maxCauses = 1000

// thrownMark stands before the message of an exception.
const thrownMark = ` with description "`

// cases finds the GoogleTest cases of one program that fail with the same
// message, its place and numbers aside.
type cases struct {
	running string
	// asserted says that the running case has failed an assertion, and cause is
	// the hash of what it has printed since.
	asserted bool
	cause    uint64
	// firstWith names the first case with each cause, and repeats counts the later ones by that name.
	firstWith map[uint64]string
	repeats   map[string]int
}

func (c *cases) begin(name string) {
	c.running = name
	c.asserted = false
	c.cause = 0
}

func (c *cases) read(text string) {
	switch {
	case c.running == "":
	case strings.HasSuffix(text, ": Failure"):
		c.asserted = true
	case c.asserted && strings.Contains(text, thrownMark):
		// What was thrown is the cause, whichever statement met it.
		thrown, _ := scan.Between(text, thrownMark, `"`)
		c.cause = xxh3.HashString(thrown)
	case c.asserted:
		c.cause = xxh3.HashStringSeed(strings.Map(dropDigit, text), c.cause)
	}
}

func dropDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// fail ends the running case, and reports whether an earlier one had its cause.
func (c *cases) fail() (isRepeat bool) {
	name, cause := c.running, c.cause
	c.begin("")
	if cause == 0 {
		return false
	}
	if c.firstWith == nil {
		c.firstWith = map[uint64]string{}
		c.repeats = map[string]int{}
	}
	first, isRepeat := c.firstWith[cause]
	if isRepeat {
		c.repeats[first]++
	} else if len(c.firstWith) < maxCauses {
		c.firstWith[cause] = pipeline.Copy(name)
	}
	return isRepeat
}
