package mcp

import (
	"github.com/pith/pith"
	"github.com/pith/pith/internal/usage"
)

// meter returns what records this call's answer for `pith stats`.
func (c *call) meter(options pith.Options) usage.Meter {
	meter := usage.Meter{Options: options}
	if client := c.request.ClientInfo(); client != nil {
		meter.Agent = client.Name
	}
	return meter
}
