package bucket

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pith/pith/internal/store"
)

// transfer moves bytes at a rate for a time, and then stalls for another. The clock is simulated.
func transfer(ctx context.Context, w waitBudget, rate int, moving, stalled time.Duration) error {
	return w.during(ctx, func(ctx context.Context, c *countdown) error {
		const step = 100 * time.Millisecond
		for at := time.Duration(0); at < moving+stalled && ctx.Err() == nil; at += step {
			time.Sleep(step)
			if at < moving {
				c.moved(rate / int(time.Second/step))
			}
		}
		return ctx.Err()
	})
}

func budgetFor(ctx context.Context, t *testing.T) waitBudget {
	t.Helper()
	budget, err := newWaitBudget(ctx)
	if err != nil {
		t.Fatal(err)
	}
	return budget
}

func TestWaitBudget(t *testing.T) {
	t.Setenv("PITH_STORE_WAIT", "")
	for name, c := range map[string]struct {
		rate            int
		moving, stalled time.Duration
		givesUpBy       time.Duration
	}{
		"a large upload takes its time": {rate: slowestRate, moving: time.Hour, stalled: 4 * time.Second},
		"silence":                       {stalled: time.Hour, givesUpBy: 5100 * time.Millisecond},
		"a trickle":                     {rate: 1000, moving: time.Hour, givesUpBy: 5100 * time.Millisecond},
		"a stall after a fast start":    {rate: 1e9, moving: time.Second, stalled: time.Hour, givesUpBy: 6100 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			err := transfer(t.Context(), budgetFor(t.Context(), t), c.rate, c.moving, c.stalled)
			if errors.Is(err, errTooSlow) != (c.givesUpBy > 0) || err != nil && time.Since(start) > c.givesUpBy {
				t.Errorf("%s: %v after %s", name, err, time.Since(start))
			}
		})
	}
}

func TestOneWaitIsForAllRequests(t *testing.T) {
	t.Setenv("PITH_STORE_WAIT", "")
	synctest.Test(t, func(t *testing.T) {
		answered := func(ctx context.Context) (count int) {
			for range 5 {
				if transfer(ctx, budgetFor(ctx, t), 0, 0, 2*time.Second) == nil {
					count++
				}
			}
			return count
		}
		start := time.Now()
		if count := answered(store.OneWait(t.Context())); count != 2 || time.Since(start) > 5100*time.Millisecond {
			t.Errorf("%d slow requests were waited for, for %s", count, time.Since(start))
		}
		if count := answered(t.Context()); count != 5 {
			t.Errorf("with a wait each, %d were", count)
		}
	})
}
