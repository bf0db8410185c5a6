package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func gcPercent() uint64 {
	samples := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func TestOnlyTheFirstCollectionIsDelayed(t *testing.T) {
	const usual = 150
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	runtime.GC() // So that no collection is due.
	delayFirstCollection()
	if got := gcPercent(); got != usual*firstHeapFactor {
		t.Errorf("before the first collection, GOGC is %d", got)
	}
	runtime.GC()
	for deadline := time.Now().Add(time.Minute); gcPercent() != usual; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("after the first collection, GOGC is still %d", gcPercent())
		}
	}
}
