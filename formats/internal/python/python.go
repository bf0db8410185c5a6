// Package python reads pytest and unittest.
package python

import "github.com/pith/pith/formats"

// subtestScope keeps subtests apart, since no runner names those that pass.
const subtestScope = "subtest"

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{pytest, unittest} }
