package js_test

import (
	"bufio"
	"fmt"
	"io"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/sim/memory"
)

func TestManyJestFilesFitInBoundedMemory(t *testing.T) {
	const (
		files = 400_000
		// A whole ending for each file takes about twice this.
		maxLiveBytes = 50 << 20
	)
	before := memory.LiveBytes()
	held := make(chan int, 1)
	input, pipe := io.Pipe()
	defer input.CloseWithError(nil)
	go func() {
		jest := bufio.NewWriter(pipe)
		for i := range files {
			_, _ = fmt.Fprintf(jest, "PASS src/cart/item%d.test.js\n", i)
		}
		counts := fmt.Sprintf("%d passed, %[1]d", files)
		_, _ = fmt.Fprint(jest, jestCounts(counts, counts))
		err := jest.Flush() // It returns the error of any write.
		held <- memory.LiveBytes() - before
		pipe.CloseWithError(err)
	}()

	report, err := pith.Reduce(t.Context(), input, pith.Options{Store: t.TempDir(), Key: "jest"})
	if err != nil {
		t.Fatal(err)
	}
	if report.Counts.Passed != files {
		t.Errorf("%d tests passed", report.Counts.Passed)
	}
	bytes := <-held
	if bytes > maxLiveBytes {
		t.Errorf("the reduction holds %d MB", bytes>>20)
	}
}
