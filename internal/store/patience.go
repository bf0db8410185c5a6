package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	defaultWait = 5 * time.Second
	// slowestRate is the bytes a second at which a transfer costs no patience.
	slowestRate = 500_000
)

var errTooSlow = errors.New("was too slow")

// A patience is how long a bucket is waited for. It runs down while a request
// is open, and bytes that move win it back, up to the full wait. So a large
// transfer takes the time that it needs, and a stall or a trickle does not.
type patience struct {
	full time.Duration
	// spent is shared by all requests. If it is nil, each has the full wait.
	spent *atomic.Int64
}

type spentKey struct{}

// OneWait returns a context under which all the stores that [At] returns, and
// all their requests, share one wait for a bucket.
func OneWait(ctx context.Context) context.Context {
	if ctx.Value(spentKey{}) != nil {
		return ctx
	}
	return context.WithValue(ctx, spentKey{}, new(atomic.Int64))
}

func newPatience(ctx context.Context) (p patience, err error) {
	p.spent, _ = ctx.Value(spentKey{}).(*atomic.Int64)
	p.full = defaultWait
	if os.Getenv("PITH_STORE_WAIT") == "" {
		return p, nil
	}
	p.full, err = time.ParseDuration(os.Getenv("PITH_STORE_WAIT"))
	if err != nil || p.full <= 0 {
		return p, errors.New("PITH_STORE_WAIT is not a time such as 10s")
	}
	return p, nil
}

func (p patience) renew() {
	if p.spent != nil {
		p.spent.Store(0)
	}
}

// during runs a request, and cancels it when the patience is out.
func (p patience) during(ctx context.Context, request func(context.Context, *clock) error) error {
	left := p.full
	if p.spent != nil {
		left -= time.Duration(p.spent.Load())
	}
	tooSlow := fmt.Errorf("%w (the wait is %s)", errTooSlow, p.full)
	if left <= 0 {
		return tooSlow
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c := &clock{full: p.full, deadline: time.Now().Add(left), timer: time.AfterFunc(left, func() { cancel(tooSlow) })}
	err := request(ctx, c)
	left = c.stop()
	if p.spent != nil {
		p.spent.Store(int64(p.full - left))
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// A clock is the patience of one open request.
type clock struct {
	full     time.Duration
	mutex    sync.Mutex
	deadline time.Time
	timer    *time.Timer
}

func (c *clock) moved(bytes int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.timer.Stop() {
		left := min(time.Until(c.deadline)+time.Duration(bytes)*(time.Second/slowestRate), c.full)
		c.deadline = time.Now().Add(left)
		c.timer.Reset(left)
	}
}

func (c *clock) stop() (left time.Duration) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.timer.Stop()
	return time.Until(c.deadline)
}

// A metered reader tells a clock what has moved.
type metered struct {
	io.Reader
	clock *clock
}

func (m metered) Read(buffer []byte) (int, error) {
	n, err := m.Reader.Read(buffer)
	m.clock.moved(n)
	return n, err
}
