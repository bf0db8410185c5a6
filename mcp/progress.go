package mcp

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith"
	"github.com/pith/pith/stages"
)

const progressInterval = time.Second

// reportProgress tells a client that asked for it how far a reduction has come,
// until stop is called. It goes by the clock, since clients take a notification
// as a sign of life, and a command may be silent for long.
func (c *call) reportProgress(ctx context.Context, options *pith.Options) (stop func()) {
	token := c.request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	var (
		latest    atomic.Pointer[stages.Progress]
		notifying sync.WaitGroup
	)
	latest.Store(&stages.Progress{})
	options.Progress = func(progress stages.Progress) { latest.Store(&progress) }
	ctx, cancel := context.WithCancel(ctx)
	notifying.Go(func() {
		for count, ticks := 1.0, time.Tick(progressInterval); ; count++ {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				// A client that has gone ends the call anyway.
				_ = c.request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: latest.Load().String()})
			}
		}
	})
	return func() {
		cancel()
		notifying.Wait() // None may follow the answer.
	}
}
