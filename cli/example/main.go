// Command example is a whole pith with plugins of its own. Build it as "pith":
//
//	go build -o pith ./cli/example
package main

import (
	"os"

	"github.com/reugn/go-streams"

	"github.com/pith/pith"
	"github.com/pith/pith/cli"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

func main() {
	os.Exit(cli.MainWith(pith.Plugins{
		Formats: []*formats.Format{checks},
		Stages:  []func(*pipeline.Graph) streams.Flow{quietHealthChecks},
		Rewrite: hideCustomers,
	}))
}
