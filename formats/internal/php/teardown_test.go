package php_test

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func TestAFailureAndItsTeardownAreOneTest(t *testing.T) {
	const input = "There was 1 error:\n\n1) SeatTest::testFree\nRuntimeException: the lock is busy\n\n/app/SeatTest.php:4\n\n--\n\n" +
		"There was 1 failure:\n\n1) SeatTest::testFree\nFailed asserting that false is true.\n\n/app/SeatTest.php:9\n\n" +
		"ERRORS!\nTests: 2, Assertions: 2, Errors: 1, Failures: 1.\n"
	got := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
	for _, want := range []string{"1 passed, 1 failed\nFAILED (1):", "the lock is busy", "false is true"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}
