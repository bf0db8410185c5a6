package listing

import (
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
)

const (
	modeWidth = len("drwxr-xr-x")
	// maxFields follow the mode up to the size: links, owner, group and context.
	maxFields = 7
)

// A field is a word of a line, and where it starts.
type field struct {
	text  string
	start int
}

func (f field) end() int { return f.start + len(f.text) }

func fieldAt(text string, from int) field {
	start := scan.Skip(text, from, func(c byte) bool { return c == ' ' })
	end := scan.Skip(text, start, func(c byte) bool { return c != ' ' })
	return field{text[start:end], start}
}

// modeOf finds the mode, which may follow an inode number and a count of blocks.
func modeOf(text string) (field, bool) {
	word := fieldAt(text, 0)
	for range 2 {
		if scan.IsDigit(scan.At(word.text, 0)) {
			word = fieldAt(text, word.end())
		}
	}
	if len(word.text) < modeWidth || len(word.text) > modeWidth+1 || strings.IndexByte("-dlcbpsDh", word.text[0]) < 0 {
		return word, false
	}
	for i := 1; i < modeWidth; i += 3 {
		read, write, run := word.text[i], word.text[i+1], word.text[i+2]
		isRunBit := scan.IsLetter(run) || isUnset(run)
		if !isModeBit(read, 'r') || !isModeBit(write, 'w') || !isRunBit {
			return word, false
		}
	}
	return word, true
}

func isLong(text string) bool {
	_, ok := parseLong(text)
	return ok
}

// isSubtotal reports whether text is "total 48" in any language.
func isSubtotal(text string) bool {
	word, size, _ := scan.CutLast(text, " ")
	_, ok := parseSize(size)
	return ok && word != "" && strings.Count(word, " ") <= 1 && !strings.ContainsAny(word, "0123456789/.\t")
}

// parseLong reads a line of ls -l. The size is the field that a date follows:
// usually the fourth, but options and names with spaces move it.
func parseLong(text string) (entry outline.Entry, ok bool) {
	mode, ok := modeOf(text)
	if !ok {
		return entry, false
	}
	var fields [maxFields]field
	word, read := mode, 0
	for _, at := range [...]int{3, 2, 1, 4, 5, 6} {
		for ; read <= at; read++ {
			word = fieldAt(text, word.end())
			fields[read] = word
		}
		if bytes, isSize := parseSize(fields[at].text); isSize {
			if end := dateEnd(text, fields[at].end()); end > 0 && end+1 < len(text) {
				return longEntry(text, mode.text[0], fields[at], bytes, end), true
			}
		}
	}
	if mode.text[1] == '?' { // ls could not examine it, and has said why.
		_, name, _ := scan.CutLast(text, "? ")
		return outline.Entry{Name: name, IsDir: mode.text[0] == 'd'}, name != ""
	}
	return entry, false
}

func longEntry(text string, kind byte, size field, bytes int64, end int) outline.Entry {
	name, target := scan.Unindent(text[end:]), ""
	if kind == 'l' {
		link, _, _ := strings.Cut(name, " -> ")
		target = scan.Unindent(name[len(link):])
		name = link
	}
	entry := outline.EntryAt(unquote(name), outline.At(0))
	entry.IsDir = kind == 'd'
	entry.Date = scan.Unindent(text[size.end():end])
	entry.Note = target
	if kind == '-' {
		entry.Note = size.text
		entry.Sums[0] = bytes
	}
	return entry
}

// parseSize reads "4096", "1,234,567", "4.0K", "1,5M" or "12KiB".
func parseSize(text string) (size int64, ok bool) {
	const units, longest = "KMGTP", 20
	if plain, rest, ok := scan.Number(text); !ok || rest == "" {
		return int64(plain), ok
	}
	end := scan.Skip(text, 0, func(c byte) bool { return scan.IsDigit(c) || c == '.' || c == ',' || c == '\'' })
	if end > longest || !scan.IsDigit(text[end-1]) {
		return 0, false
	}
	scale, fraction := 1.0, 1.0
	if unit := text[end:]; unit != "" && unit != "B" {
		power := strings.IndexByte(units, unit[0]&^0x20)
		isByteUnit := unit[1:] == "" || unit[1:] == "B" || unit[1:] == "iB"
		if power < 0 || !isByteUnit {
			return 0, false
		}
		scale = float64(int64(1) << (10 * (power + 1)))
		// Before a unit, a mark is the decimal one, unless three digits follow it.
		if mark := strings.LastIndexAny(text[:end], ".,"); mark >= 0 && end-mark <= len(".00") {
			for range end - mark - 1 {
				fraction *= 10
			}
		}
	}
	value := 0.0
	for _, c := range []byte(text[:end]) {
		if scan.IsDigit(c) {
			value = value*10 + float64(c-'0')
		}
	}
	const largest = 1 << 53
	return int64(min(value*scale/fraction, largest)), true
}

func isModeBit(c, letter byte) bool { return c == letter || isUnset(c) }

// isUnset knows a permission that is not given, or that ls could not read.
func isUnset(c byte) bool { return c == '-' || c == '?' }
