// Package normalize takes out of a message the parts that vary from one time
// to the next: numbers, IDs, addresses and times. Histories store hashes of its
// results, so a change here makes known errors look new.
package normalize

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// The classes of bytes within a variable.
const (
	digit uint8 = 1 << iota
	hexLetter
	otherLetter
	// joiner links the parts of a time, address, version or UUID.
	joiner

	letter = hexLetter | otherLetter
	alnum  = digit | letter
)

const (
	placeholder = 0
	// MaxNumberLength keeps IDs out of the values that are listed.
	MaxNumberLength = 10
)

var classes = func() (table [256]uint8) {
	for c := range table {
		switch b := byte(c); {
		case scan.IsDigit(b):
			table[c] = digit
		case b|0x20 >= 'a' && b|0x20 <= 'f':
			table[c] = hexLetter
		case scan.IsLetter(b):
			table[c] = otherLetter
		case strings.IndexByte(".:-_/,+", b) >= 0:
			table[c] = joiner
		}
	}
	return table
}()

// A Normalizer replaces the variable parts of a message. The zero value is ready.
type Normalizer struct {
	// KeepNames leaves alone the words that start with a letter.
	KeepNames bool
	// Numbers, if set, gets an entry for each variable, until it has Limit.
	// The entry is empty unless the variable is a short number or code.
	Numbers *[]pipeline.Number
	Limit   int
}

// Append is [Normalizer.Append] with the defaults.
func Append(normal []byte, text string) []byte { return new(Normalizer).Append(normal, text) }

// Append adds text to normal, with a placeholder for each variable.
func (n *Normalizer) Append(normal []byte, text string) []byte {
	for at := 0; ; {
		start, end := NextVariable(text, at)
		if start == len(text) {
			return append(normal, text[at:]...)
		}
		if n.KeepNames && startsWithLetter(text, start) {
			normal = append(normal, text[at:end]...)
			at = end
			continue
		}
		// Variables with only a sign, a date's words or spaces between are one.
		fixed := trimLead(text[at:start])
		if fixed != "" || at == 0 {
			normal = append(normal, fixed...)
			normal = append(normal, placeholder)
		}
		if n.Numbers != nil && len(*n.Numbers) < n.Limit {
			*n.Numbers = append(*n.Numbers, numberAt(text, start, end))
		}
		at = end
	}
}

func startsWithLetter(text string, start int) bool {
	return classes[text[start]] != digit || scan.IsLetter(scan.At(text, start-1))
}

// numberAt returns the variable at text[start:end] as a Number. That is empty
// for an ID, and for a time, a day of the month or an address.
func numberAt(text string, start, end int) pipeline.Number {
	lead := strings.TrimRight(text[max(start-len("Jan  "), 0):start], " ")
	if end-start > MaxNumberLength || !scan.All(text[start:end], scan.IsAlnum) || IsDateWord(lead[max(len(lead)-len("Jan"), 0):]) {
		end = start
	}
	return pipeline.Number{Start: uint16(start), End: uint16(end)}
}

// NextVariable finds the next word with a digit in it, with the words joined
// to it. If there is none, start is the length of text.
func NextVariable(text string, from int) (start, end int) {
	first := nextDigit(text, from)
	if first == len(text) {
		return first, first
	}
	start = first
	var seen uint8
	for start > from && classes[text[start-1]]&letter != 0 {
		start--
		seen |= classes[text[start]]
	}
	if seen&otherLetter != 0 && first-start >= 3 {
		digitsEnd := scan.Skip(text, first, scan.IsDigit)
		if after := text[digitsEnd:scan.Skip(text, digitsEnd, scan.IsAlnum)]; isName(text[start:first], after) {
			start = first
			if after != "" {
				return start, digitsEnd
			}
		}
	}
	return start, variableEnd(text, first)
}

// variableEnd returns the end of the variable that has a digit at the given place.
func variableEnd(text string, end int) int {
	for {
		end = skipNumeric(text, end)
		next, seen := end, uint8(0)
		if next < len(text) && text[next] == '_' {
			next++
		}
		word := next
		for next < len(text) && classes[text[next]]&alnum != 0 {
			seen |= classes[text[next]]
			next++
		}
		// A word belongs to it if it has a digit or touches one. A part of a UUID
		// or a MAC address may by chance do neither.
		before := text[word-1]
		touchesDigit := seen&digit != 0 || classes[before] != joiner
		if next == word || !touchesDigit && !isHexPart(before, seen, next-word) {
			break
		}
		end = next
	}
	for classes[text[end-1]] == joiner {
		end--
	}
	return end
}

// isHexPart reports whether a word without digits may be part of a UUID or a MAC address.
func isHexPart(before byte, seen uint8, length int) bool {
	isJoined := before == '-' || before == ':'
	return isJoined && seen == hexLetter && length%2 == 0
}

// skipNumeric passes over digits and the joiners "+,-./:", which are their
// neighbours in ASCII.
func skipNumeric(text string, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if other := scan.OctetAt(text, at).Between('+', ':').Others(); other != 0 {
			return at + other.First()
		}
	}
	for at < len(text) && text[at] >= '+' && text[at] <= ':' {
		at++
	}
	return at
}

// nextDigit returns the position of the next digit, or the length of text.
func nextDigit(text string, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if digits := scan.OctetAt(text, at).Between('0', '9'); digits != 0 {
			return at + digits.First()
		}
	}
	for at < len(text) && classes[text[at]] != digit {
		at++
	}
	return at
}

// isName tells "Http2Error" and "worker7" from a random ID, given what stands
// before and after the first digits.
func isName(before, after string) bool {
	capitals := 0
	for _, part := range [...]string{before, after} {
		for i := range len(part) {
			if scan.IsDigit(part[i]) {
				return false
			}
			if scan.IsUpper(part[i]) {
				capitals++
			}
		}
	}
	// A random ID has more capitals than a name, and shorter runs of letters.
	const lettersPerCapital, minLetters = 3, 6
	letters := len(before) + len(after)
	return capitals*lettersPerCapital <= letters && (after == "" || letters >= minLetters)
}

// trimLead removes what belongs to the variable after text: spaces, a minus
// sign, the names of days and months, a UUID's first part if it has no digit.
func trimLead(text string) string {
	const nameLength, uuidStart = 3, 8
	for {
		end := len(text)
		for end > 0 && isLeadMark(text[end-1]) {
			end--
		}
		switch {
		case end == len(text):
			return text
		case end >= nameLength && scan.IsUpper(text[end-nameLength]) && IsDateWord(text[end-nameLength:end]):
			text = text[:end-nameLength]
		case text[end] == '-' && end >= uuidStart && scan.All(text[end-uuidStart:end], func(c byte) bool { return classes[c] == hexLetter }):
			text = text[:end-uuidStart]
		default:
			return text[:end]
		}
	}
}

func isLeadMark(c byte) bool { return c == ' ' || c == '-' || c == '/' || c == ',' }

// IsDateWord reports whether a word is the short name of a month or a day.
func IsDateWord(word string) bool {
	switch word {
	case "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
		"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun":
		return true
	}
	return false
}
