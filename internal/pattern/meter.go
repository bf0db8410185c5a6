package pattern

import (
	"math/rand/v2"
	"sync/atomic"
	"time"
)

const (
	// lineTimeout bounds one match.
	lineTimeout = 3 * time.Second
	// Many slow lines are a hang too, so together they may exceed timePerByte
	// by only maxOverdraft.
	timePerByte  = 5 * time.Microsecond
	maxOverdraft = 10 * time.Second
	// Reading the clock costs a third of a short match, so only one match in
	// sampleOdds is timed until one is slow.
	sampleOdds = 8
)

// A meter finds out whether a pattern runs away.
type meter struct {
	// overdraft is the time spent beyond what the bytes so far have earned.
	overdraft atomic.Int64
}

func (m *meter) isOverdrawn() bool { return m.overdraft.Load() > int64(maxOverdraft) }

// start returns the time at which a match begins, or zero if it is not timed.
func (m *meter) start() time.Time {
	if m.overdraft.Load() <= 0 && rand.Uint32N(sampleOdds) != 0 {
		return time.Time{}
	}
	return time.Now()
}

// stop counts the time of a match on size bytes that ended with err.
func (m *meter) stop(start time.Time, size int, err error) {
	if err != nil {
		m.overdraft.Add(int64(2 * maxOverdraft))
		return
	}
	if start.IsZero() {
		return
	}
	over := time.Since(start) - time.Duration(size+1)*timePerByte
	// A slow line may be the scheduler's doing, so fast lines pay the debt back.
	if over > 0 || m.overdraft.Load() > 0 {
		m.overdraft.Add(int64(over))
	}
}
