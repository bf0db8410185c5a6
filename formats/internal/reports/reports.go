// Package reports reads the files that tools write for other programs: JUnit
// XML, SARIF and ESLint's JSON.
package reports

import "github.com/pith/pith/formats"

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{junit, sarif, eslint} }
