package normalize

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// A number of more digits is an ID or a moment, not a value that a test compares.
	maxValueDigits = 8
	// A longer word with a digit in it is an ID, not a name such as "v2".
	maxValueName = 3
)

// Message hashes why a test failed. The values that it compared count;
// timings, addresses, IDs and line numbers do not.
func Message(detail pipeline.Detail) uint64 {
	quotes := slices.DeleteFunc(slices.Clone(detail.Quotes), func(quote pipeline.Quote) bool { return quote.Weight != pipeline.Cause })
	if len(quotes) == 0 { // Then its last words are all there is to go by.
		quotes = detail.Quotes[max(len(detail.Quotes)-1, 0):]
	}
	var stable []byte
	for _, quote := range quotes {
		stable = AppendStable(stable, strings.TrimSpace(quote.Text))
		stable = append(stable, '\n')
	}
	return xxh3.Hash(stable)
}

// AppendStable appends text without what differs between two runs that fail in the same way.
func AppendStable(stable []byte, text string) []byte {
	for at := 0; at < len(text); {
		start, end := NextVariable(text, at)
		if start < len(text) && isIncidental(text[:start], text[start:end], text[end:]) {
			stable = append(stable, trimLead(text[at:start])...)
		} else {
			stable = append(stable, text[at:end]...)
		}
		at = end
	}
	return stable
}

// isIncidental reports whether a variable would differ between two runs that
// fail in the same way.
func isIncidental(before, value, after string) bool {
	word := before[strings.LastIndexAny(before, " \t\"'({")+1:]
	number := strings.TrimRight(value, "nums")
	whole, fraction, _ := strings.Cut(number, ".")
	isNumber := scan.All(whole, scan.IsDigit) && (fraction == "" || scan.All(fraction, scan.IsDigit))
	switch {
	case strings.Trim(value, "0123456789,") == "" && strings.Contains(value, ","):
		return false
	case len(value) == len("2026-01-02") && scan.Shaped(value, "9999-99-99"):
		return scan.Shaped(after, " 99:99") // A date is a value, but a moment is not.
	case !isNumber:
		return len(value) > maxValueName || strings.Contains(value, ":") || strings.HasSuffix(before, ":")
	case number != value, word == "m=+", startsWithUnitOfTime(after):
		return true
	case isBeforeLineOrPort(word), len(whole) > maxValueDigits, scan.Contains(word, "/tmp/", "/T/", `\Temp\`):
		return true
	}
	return scan.HasSuffix(before, "line ", "goroutine ", "pid ", "pid=", "port ", "' (", "seed ", "seed=")
}

func startsWithUnitOfTime(text string) bool {
	return text == " s" || scan.HasPrefix(text, "µs", " ms", " s ", " sec", " milli")
}

func isBeforeLineOrPort(word string) bool {
	return word == "localhost:" || strings.HasSuffix(word, ":") && strings.ContainsAny(word, "./]")
}
