// Package property runs the tests' properties.
package property

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed, unless RAPID_SEED asks for other cases.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}

func init() {
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1") // rapid has declared the flag by now.
	}
}
