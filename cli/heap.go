package cli

import (
	"runtime"
	"runtime/debug"
)

// firstHeapFactor moves the first garbage collection from 4 MB of heap to 32 MB.
// A log of a few megabytes ends before that, and a collection would add a sixth to its time.
const firstHeapFactor = 8

// delayFirstCollection leaves later collections as $GOGC or the default has them.
func delayFirstCollection() {
	usual := debug.SetGCPercent(-1)
	debug.SetGCPercent(usual * firstHeapFactor)
	// The first collection finds this object unreachable, and so runs its cleanup.
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
