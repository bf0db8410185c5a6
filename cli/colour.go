package cli

import (
	"os"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/usage"
)

// showsColour reports whether standard output is a terminal that a person reads, and that takes escapes.
// Some agents run commands on a terminal too.
func (c *call) showsColour() bool {
	isRefused := os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb"
	isAgents := c.isAgents || usage.IsUnderAgent()
	return !isRefused && !isAgents && isTerminal(c.stdout) && enableEscapes(c.stdout)
}

// textOf returns a report as it is to be printed. Markup is for other programs, also on a terminal.
func (c *call) textOf(report *pith.Report, options pith.Options) string {
	isText := options.View == "" || options.View == pith.ViewReport || options.View == pith.ViewExcerpt
	if isText && c.showsColour() {
		return report.Coloured()
	}
	return report.Text
}
