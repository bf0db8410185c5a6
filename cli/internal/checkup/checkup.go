// Package checkup holds the results of `pith doctor`.
package checkup

import (
	"fmt"
	"strings"
)

// A Status says how a check came out.
type Status string

// The statuses.
const (
	OK    Status = "ok"
	Fault Status = "fault"
	// Unused is for an agent that pith has not been set up for.
	Unused Status = "unused"
)

// A Check is one thing that was tried.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix says what to do about a fault.
	Fix string `json:"fix,omitempty"`
}

// OK returns the check as one that passed.
func (c Check) OK(detail string) Check { return Check{c.Name, OK, detail, ""} }

// Fault returns the check as one that failed.
func (c Check) Fault(detail, fix string) Check { return Check{c.Name, Fault, detail, fix} }

// Unused returns the check as one that had nothing to try.
func (c Check) Unused(detail string) Check { return Check{c.Name, Unused, detail, ""} }

// IsFault reports whether the check failed.
func (c Check) IsFault() bool { return c.Status == Fault }

// Results are all checks, in the order in which to fix their faults.
type Results struct {
	Checks []Check `json:"checks"`
}

// Text gives each check a line, and each fix another.
func (r Results) Text() string {
	var text strings.Builder
	for _, check := range r.Checks {
		fmt.Fprintf(&text, "%-6s  %s: %s\n", check.Status, check.Name, check.Detail)
		if check.IsFault() {
			fmt.Fprintf(&text, "%-6s  fix: %s\n", "", check.Fix)
		}
	}
	return text.String()
}
