package cli

import (
	"os"
	"reflect"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// useHugePages asks Linux for huge pages under the next hundred megabytes or so of
// heap. A large input otherwise spends a sixth of its time on page faults. A small
// one would lose more by the clearing of a huge page than it gains.
//
// The runtime maps its heap piece by piece, and each mapping undoes earlier
// advice. So the heap is first grown by a goroutine's stack, which unlike an
// object is free again at once, without a garbage collection. None of it is touched.
var useHugePages = sync.OnceFunc(func() {
	tops := make(chan uintptr)
	go func() { tops <- topOfLargeStack(nil) }()
	start := reflect.ValueOf(tops).Pointer() &^ uintptr(os.Getpagesize()-1)
	end := <-tops
	if start < end {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE) // It is only advice.
	}
})

// A largeFrame is copied once for a call, and a stack is rounded up to a power of two. That makes 128 MB.
type largeFrame [48 << 20]byte

// topOfLargeStack is only ever given nil. The call that it never makes sets the size of its frame.
//
//go:noinline
func topOfLargeStack(frame *largeFrame) uintptr {
	if frame != nil {
		passByValue(*frame)
	}
	return uintptr(unsafe.Pointer(&frame))
}

//go:noinline
func passByValue(largeFrame) {}
