package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// advisedBytes returns the size of the mappings that are marked for huge pages.
func advisedBytes(t *testing.T) (total uint64) {
	t.Helper()
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Skip(err)
	}
	var kilobytes uint64
	for line := range strings.Lines(string(mappings)) {
		_, _ = fmt.Sscanf(line, "Size: %d kB", &kilobytes) // Other lines leave it as it is.
		if strings.HasPrefix(line, "VmFlags:") && strings.Contains(line, " hg") {
			total += kilobytes << 10
		}
	}
	return total
}

// This holds only as long as the compiler and the runtime size a stack as they do today.
func TestTheHeapIsMarkedForHugePages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("the kernel has no huge pages")
	}
	useHugePages()
	if got := advisedBytes(t); got < 100<<20 {
		t.Errorf("only %d bytes are marked", got)
	}
}
