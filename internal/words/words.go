// Package words writes counts and sizes the way reports do.
package words

import (
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Number writes n with commas: "4,882".
func Number(n int) string { return humanize.Comma(int64(n)) }

// Count writes n and a noun: "1 line", "1,200 entries".
func Count(n int, noun string) string { return Number(n) + " " + english.PluralWord(n, noun, "") }

// Size writes a number of bytes: "808.5 kB".
func Size(bytes int64) string {
	const step = 1000
	if bytes < step {
		return strconv.FormatInt(bytes, 10) + " B"
	}
	size, units := float64(bytes)/step, "kMGTPE"
	for size >= step-0.05 {
		size /= step
		units = units[1:]
	}
	return strconv.FormatFloat(size, 'f', 1, 64) + " " + units[:1] + "B"
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	var filled []string
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}

// IfAny writes "3 passed", or nothing if n is 0.
func IfAny(n int, label string) string {
	if n == 0 {
		return ""
	}
	return Number(n) + " " + label
}
