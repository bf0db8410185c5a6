// Package python reads pytest and unittest.
package python

import "github.com/pith/pith/formats"

const (
	// maxHeld is how many failures wait for the end of the run, which may say more of them.
	maxHeld = 20_000
	// Past the first maxDetailed failures, each holds only briefDetail lines.
	maxDetailed = 2000
	fullDetail  = 40
	briefDetail = 4

	// subtestScope keeps subtests apart, since no runner names those that pass.
	subtestScope = "subtest"
)

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{pytest, unittest} }

// detailLimit is how many lines the next failure may keep while held others wait.
func detailLimit(held int) int {
	if held > maxDetailed {
		return briefDetail
	}
	return fullDetail
}
