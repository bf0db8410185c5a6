// Package golang reads the output of go test, as text, as JSON events and through gotestsum.
package golang

import "github.com/pith/pith/formats"

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{testJSON, gotestsum, testText} }
