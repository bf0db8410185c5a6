package normalize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/lazy"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

const (
	// A number of more digits is an ID or a moment, not a value that a test compares.
	maxValueDigits = 8
	// A longer word with a digit in it is an ID, not a name such as "v2".
	maxValueName = 3
)

// Message hashes the wording of why a test failed. Plain numbers count;
// durations, addresses, IDs and line numbers do not. Histories hold this hash, so it must not change.
func Message(detail pipeline.Detail) uint64 { return hashCause(detail, AppendStable) }

// Values hashes what Message leaves out though a test may have compared it,
// such as a duration, an IP address or a version.
func Values(detail pipeline.Detail) uint64 { return hashCause(detail, appendValues) }

func hashCause(detail pipeline.Detail, appendLine func([]byte, string) []byte) uint64 {
	quotes := slices.DeleteFunc(slices.Clone(detail.Quotes), func(quote pipeline.Quote) bool { return quote.Weight != pipeline.Cause })
	if len(quotes) == 0 { // Then its last words are all there is to go by.
		quotes = detail.Quotes[max(len(detail.Quotes)-1, 0):]
	}
	var stable []byte
	for _, quote := range quotes {
		stable = appendLine(stable, strings.TrimSpace(secrets.Untag(quote.Text)))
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
			// Other units are part of the variable, and a measured time may have any.
			end = len(text) - len(strings.TrimPrefix(text[end:], "µs"))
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
	case number != value, startsWithUnitOfTime(after), len(whole) > maxValueDigits:
		return true
	}
	return isRunsOwn(before)
}

func startsWithUnitOfTime(text string) bool {
	return text == " s" || scan.HasPrefix(text, "µs", " ms", " s ", " sec", " milli")
}

func isBeforeLineOrPort(word string) bool {
	return word == "localhost:" || strings.HasSuffix(word, ":") && strings.ContainsAny(word, "./]")
}

var (
	duration = lazy.Regexp(`^(\d+(\.\d+)?(ns|us|ms|s|m|h|d)?)+$`)
	// dotted is an IP address or a version, with a prefix length or a port.
	dotted = lazy.Regexp(`^(v?\d+(?:\.\d+){1,3}(?:/\d+)?)(?::(\d+))?`)
	// shortValue is a time of day, a size, or a hexadecimal number too short for a pointer.
	shortValue = lazy.Regexp(`^(\d\d?:\d\d(:\d\d)?|\d+(\.\d+)?([kKMGT]i?B|px)|0x[[:xdigit:]]{1,4})$`)
	// epoch is a moment of our time in seconds, or in thousandths of them and so on.
	epoch = lazy.Regexp(`^1[6-9]\d{8}(\d{3}){0,3}(\.\d+)?$`)
	// comparing matches the words of a line that compares values.
	comparing = lazy.Regexp(`(?i)\b(want|expect|got|actual|receiv|assert|should)|[=!]=`)
)

// Systems hand out random ports from this one up.
const firstRandomPort = 32768

func appendValues(values []byte, text string) []byte {
	compares := comparing().MatchString(text)
	for at := 0; at < len(text); {
		start, end := NextVariable(text, at)
		if value := comparedPart(text[:start], text[start:end], compares); value != "" {
			values = append(values, value...)
			values = append(values, ' ')
		}
		at = end
	}
	return values
}

// comparedPart returns what of a variable a test may have compared, or "".
func comparedPart(before, value string, lineCompares bool) string {
	// maxLead bounds the search for the start of the word, so that a long line takes linear time.
	const maxLead = 300
	before = before[max(len(before)-maxLead, 0):]
	if isRunsOwn(before) || epoch().MatchString(value) {
		return ""
	}
	if duration().MatchString(value) {
		isMeasured := scan.HasSuffix(strings.TrimRight(strings.ToLower(before), " :=("), "after", "took", " in", "elapsed")
		isQuoted := strings.Count(before, `"`)%2 == 1 || strings.Count(before, "'")%2 == 1
		isCompared := lineCompares && isQuoted
		if isMeasured && !isCompared {
			return ""
		}
		return value
	}
	if address := dotted().FindStringSubmatch(value); address != nil {
		if port, _ := strconv.Atoi(address[2]); port >= firstRandomPort || !lineCompares {
			return address[1]
		}
		return address[0]
	}
	if lineCompares && shortValue().MatchString(value) && !endsInDate(before) {
		return value
	}
	return ""
}

// isRunsOwn reports whether what stands before a variable marks it as a line number, a temporary path or the like.
func isRunsOwn(before string) bool {
	word := before[strings.LastIndexAny(before, " \t\"'({")+1:]
	isInPath := isBeforeLineOrPort(word) || scan.Contains(word, "/tmp/", "/T/", `\Temp\`)
	return isInPath || word == "m=+" || isBeforeSerial(before)
}

func endsInDate(text string) bool {
	return scan.Shaped(text[max(len(text)-len("01-02 "), 0):], "99-99 ")
}

func isBeforeSerial(before string) bool {
	return scan.HasSuffix(before, "line ", "goroutine ", "pid ", "pid=", "port ", "' (", "seed ", "seed=")
}
