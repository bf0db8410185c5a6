package mcp

import (
	"context"
	"sync"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/usage"
)

// A session is what one client's calls share.
type session struct {
	mutex sync.Mutex
	// dir is where its latest report was made, since a call may name any directory.
	dir string
}

func (s *session) reportedIn(dir string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.dir = dir
}

// resolveLast takes "last" for the latest report of the project that the client last worked in.
func (c *call) resolveLast(ctx context.Context, ref string) (string, error) {
	c.session.mutex.Lock()
	dir := c.session.dir
	c.session.mutex.Unlock()
	return usage.ResolveLast(ctx, ref, c.Options.Store, dir)
}

// meter returns what records this call's answer for `pith stats`.
func (c *call) meter(options pith.Options) usage.Meter {
	meter := usage.Meter{Options: options}
	if client := c.request.ClientInfo(); client != nil {
		meter.Agent = client.Name
	}
	return meter
}
