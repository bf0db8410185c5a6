package usage

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode"
)

// A kind says what a reader was given.
type kind string

const (
	reportKind    kind = "report"
	expansionKind kind = "expansion"
	// unstoredKind is a report made with -no-store. It only keeps `last` from standing for an earlier one.
	unstoredKind kind = "unstored"
)

// An entry is a line of the ledger. docs/store.md specifies it.
type entry struct {
	kind kind
	// time is in microseconds since 1970, so that it orders the entries of several files.
	time int64
	// project is a hash of its name, and id that of the original.
	project, id string
	// worktree is a hash of the work tree's root. Only an entry that `last` may stand for has one.
	worktree string
	// printed is the size of the output, baseline what the reader would have been shown of it,
	// and cost what the reader was shown.
	printed, baseline, cost int64
	command                 string
}

const (
	fieldCount = 9
	// sizeBits allows for 8 TB, and keeps the sums of a whole ledger from overflowing.
	sizeBits = 43
)

// encode starts with a newline, so that a write that was cut short spoils no other entry.
func (e entry) encode() []byte {
	fields := fmt.Sprintf("%s\t%d\t%s\t%s\t%d\t%d\t%d\t%s\t%s", e.kind, e.time, e.project, e.id, e.printed, e.baseline, e.cost, e.worktree, e.command)
	return []byte("\n" + checksum(fields) + "\t" + fields)
}

func checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }

// parseLedger leaves out the lines that are damaged or of an unknown kind, and counts them.
func parseLedger(ledger string) (entries []entry, skipped int) {
	for line := range strings.FieldsFuncSeq(ledger, func(r rune) bool { return r == '\n' }) {
		sum, fields, _ := strings.Cut(line, "\t")
		e, ok := parseEntry(fields)
		if ok && sum == checksum(fields) {
			entries = append(entries, e)
		} else {
			skipped++
		}
	}
	return entries, skipped
}

func parseEntry(text string) (e entry, ok bool) {
	fields := strings.SplitN(text, "\t", fieldCount)
	if len(fields) != fieldCount {
		return entry{}, false
	}
	ok = true
	number := func(field string, bits int) int64 {
		n, err := strconv.ParseUint(field, 10, bits)
		ok = ok && err == nil
		return int64(n)
	}
	e = entry{
		kind: kind(fields[0]), time: number(fields[1], 63), project: fields[2], id: fields[3],
		printed: number(fields[4], sizeBits), baseline: number(fields[5], sizeBits), cost: number(fields[6], sizeBits),
		worktree: fields[7], command: oneLine(fields[8]),
	}
	isKnown := e.kind == reportKind || e.kind == expansionKind || e.kind == unstoredKind
	return e, ok && isKnown
}

// oneLine puts one space for each run of spaces and of characters that a terminal would act on.
func oneLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, " "), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return strings.Join(words, " ")
}
