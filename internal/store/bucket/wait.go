package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pith/pith/internal/store"
)

const (
	defaultWait = 5 * time.Second
	// slowestRate is the bytes a second at which a transfer uses up none of the wait.
	slowestRate = 500_000
)

var errTooSlow = errors.New("was too slow")

// A waitBudget is how long a bucket is waited for. It runs down while a request
// is open, and bytes that move win it back, up to the full wait. So a large
// transfer takes the time that it needs, and a stall or a trickle does not.
type waitBudget struct {
	full time.Duration
	// spent is shared by all requests. If it is nil, each has the full wait.
	spent *atomic.Int64
}

func newWaitBudget(ctx context.Context) (w waitBudget, err error) {
	w.spent = store.Waited(ctx)
	w.full = defaultWait
	if os.Getenv("PITH_STORE_WAIT") == "" {
		return w, nil
	}
	w.full, err = time.ParseDuration(os.Getenv("PITH_STORE_WAIT"))
	if err != nil || w.full <= 0 {
		return w, errors.New("PITH_STORE_WAIT is not a time such as 10s")
	}
	return w, nil
}

func (w waitBudget) renew() {
	if w.spent != nil {
		w.spent.Store(0)
	}
}

// during runs a request, and cancels it when the budget is used up.
func (w waitBudget) during(ctx context.Context, request func(context.Context, *countdown) error) error {
	left := w.full
	if w.spent != nil {
		left -= time.Duration(w.spent.Load())
	}
	tooSlow := fmt.Errorf("%w (the wait is %s)", errTooSlow, w.full)
	if left <= 0 {
		return tooSlow
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &countdown{full: w.full, deadline: time.Now().Add(left), timer: time.AfterFunc(left, func() { cancel(tooSlow) })}
	err := request(ctx, c)
	left = c.stop()
	if w.spent != nil {
		w.spent.Store(int64(w.full - left))
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// A countdown is the wait budget of one open request.
type countdown struct {
	full     time.Duration
	mutex    sync.Mutex
	deadline time.Time
	timer    *time.Timer
}

func (c *countdown) moved(bytes int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.timer.Stop() {
		left := min(time.Until(c.deadline)+time.Duration(bytes)*(time.Second/slowestRate), c.full)
		c.deadline = time.Now().Add(left)
		c.timer.Reset(left)
	}
}

func (c *countdown) stop() (left time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.timer.Stop()
	return time.Until(c.deadline)
}

// A metered reader tells a countdown what has moved.
type metered struct {
	io.Reader
	countdown *countdown
}

func (m metered) Read(buffer []byte) (int, error) {
	n, err := m.Reader.Read(buffer)
	m.countdown.moved(n)
	return n, err
}
