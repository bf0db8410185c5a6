package listing

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// maxDateFields make a date: "2 de gen. 08:28".
const maxDateFields = 4

// A date counts the parts of one, which each locale orders and words as it likes.
type date struct {
	// numbers are days and months, and words the names of months.
	numbers, words   int
	hasTime, hasYear bool
}

// dateEnd returns where the date that starts at from ends, or 0 if there is none.
func dateEnd(text string, from int) int {
	var d date
	for range maxDateFields {
		word := fieldAt(text, from)
		from = word.end()
		if !d.add(word.text) {
			return 0
		}
		hasDayAndMonth := d.numbers > 0 && d.numbers+d.words >= 2
		if hasDayAndMonth && (d.hasTime || d.hasYear) {
			return preciseEnd(text, word)
		}
	}
	return 0
}

func (d *date) add(word string) bool {
	if isTime(word) {
		d.hasTime = true
		return true
	}
	first := scan.Skip(word, 0, func(c byte) bool { return !scan.IsDigit(c) })
	if first == len(word) {
		countIf(&d.words, word != "Thg") // Vietnamese for "month", before its number.
		return word != ""
	}
	// Czech joins the month's name to the day with a no-break space.
	if day, month, ok := strings.Cut(word, "\u00a0"); ok && !strings.Contains(month, "\u00a0") {
		return d.add(day) && d.add(month)
	}
	for at := 0; at < len(word); at++ {
		end := scan.Skip(word, at, scan.IsDigit)
		switch {
		case isYear(word[at:end]) && !d.hasYear:
			d.hasYear = true
		case end-at > 2 || scan.IsLetter(scan.At(word, end)):
			return false
		case end > at:
			d.numbers++
		}
		at = end
	}
	return d.numbers <= 2
}

func isTime(word string) bool {
	if scan.Shaped(word, "99:99") || scan.Shaped(word, "9:99") {
		return true
	}
	return len(word) == len("06.43") && scan.Shaped(word, "99.99")
}

func isYear(word string) bool {
	return len(word) == len("2026") && (scan.Shaped(word, "1999") || scan.Shaped(word, "2999"))
}

// preciseEnd passes over the time after an ISO date, the zone of --full-time and the year of BSD's -T.
func preciseEnd(text string, last field) int {
	next := fieldAt(text, last.end())
	if next.end() == len(text) || next.start > last.end()+1 {
		return last.end()
	}
	isZone := len(next.text) == len("+0100") && (scan.Shaped(next.text, "+9999") || scan.Shaped(next.text, "-9999"))
	timeFollows := scan.Shaped(last.text, "9999-99-99") && isTime(next.text)
	zoneOrYearFollows := scan.Shaped(last.text, "99:99:99") && (isZone || isYear(next.text))
	if timeFollows || zoneOrYearFollows {
		return preciseEnd(text, next)
	}
	return last.end()
}
