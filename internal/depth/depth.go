// Package depth says how much work the slow tests do. They do little by default,
// so that go test ./... is quick, and all of it when FULL_TESTS is set, as in .ci/run.
package depth

import "os"

// Choose returns full if FULL_TESTS is set, and quick otherwise.
func Choose[T any](quick, full T) T {
	if os.Getenv("FULL_TESTS") != "" {
		return full
	}
	return quick
}
