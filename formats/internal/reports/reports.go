// Package reports reads the files that tools write for other programs: JUnit
// and NUnit XML, TRX, SARIF, and the JSON of ESLint, Mocha, RSpec and Dart.
package reports

import "github.com/pith/pith/formats"

// Formats returns the formats of this package.
func Formats() formats.Registry {
	return formats.Registry{junit, nunit, trx, sarif, eslint, mocha, rspec, dart}
}
