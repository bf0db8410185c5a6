// Package property runs the tests' properties.
package property

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/internal/depth"
)

// Check is rapid.Check with a fixed seed and a number of cases that suits the
// tests' depth. RAPID_SEED asks for other cases, and RAPID_CHECKS for more.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	// go test reuses a result unless a variable that was read during a test has changed.
	t.Log("cases by default:", cases())
	rapid.Check(t, property)
}

func cases() string { return depth.Choose("25", "100") }

func init() {
	setDefault("rapid.seed", "RAPID_SEED", "1")
	setDefault("rapid.checks", "RAPID_CHECKS", cases())
}

func setDefault(flagName, variable, value string) {
	if os.Getenv(variable) == "" {
		_ = flag.Set(flagName, value) // rapid has declared the flag by now.
	}
}
