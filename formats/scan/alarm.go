package scan

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pith/pith/pipeline"
)

// alarmReach is how much of a line is read for words of failure.
const alarmReach = 400

// vocabulary lists the words and pairs of words of each grade.
var vocabulary = [...]string{
	pipeline.Fatal: `segfault sigsegv sigabrt sigkill sigbus sigill sigfpe oomkilled killed panic panicked fatal aborted crashed
		deadlock addresssanitizer threadsanitizer segmentation+fault core+dumped of+memory no+space stack+overflow timed+out bus+error`,
	pipeline.Alarming: `error errors errored fail fails failed failing failure failures exception traceback cannot unable couldn denied
		refused rejected forbidden unauthorized unexpected unexpectedly invalid illegal mismatch undefined unresolved assertion expected
		unrecognized malformed corrupt corrupted violation aborting enoent eacces econnrefused econnreset etimedout eaddrinuse enospc
		unreachable incorrect could+not not+found no+such not+ok giving+up not+permitted not+allowed not+exist not+defined not+match
		not+equal too+many but+got but+was non+zero no+matching went+wrong`,
	pipeline.Uneasy: `missing timeout unknown unsupported incompatible conflict exceeded wrong bad broken assert actual received got want
		must problem problems differ differs unavailable expired canceled cancelled terminated err crash abort
		can+t did+not does+not doesn+t didn+t is+not was+not exit+code exit+status exited+with`,
}

type term struct {
	before, word string
	grade        pipeline.Alarm
}

// A termTable files the vocabulary so that most words meet no term at all.
type termTable struct {
	// listOf holds an index into lists for each slot. The first list is empty.
	listOf [1 << 12]uint8
	lists  [][]term
}

func (t *termTable) add(entry term) {
	slot := slotOf(entry.word)
	if t.listOf[slot] == 0 {
		t.listOf[slot] = uint8(len(t.lists))
		t.lists = append(t.lists, nil)
	}
	t.lists[t.listOf[slot]] = append(t.lists[t.listOf[slot]], entry)
}

var terms = sync.OnceValue(func() *termTable {
	table := termTable{lists: [][]term{nil}}
	for grade, list := range vocabulary {
		for entry := range strings.FieldsSeq(list) {
			before, word, isPair := strings.Cut(entry, "+")
			if !isPair {
				before, word = "", before
			}
			table.add(term{before, word, pipeline.Alarm(grade)})
		}
	}
	return &table
})

func slotOf(word string) int { return int(word[0]&31)<<7 | int(word[len(word)-1]&31)<<2 | len(word)&3 }

// Alarm grades the words of failure in text. Words inside paths, flags and
// identifiers do not count, nor do "0 errors" and "no failures".
func Alarm(text string) pipeline.Alarm {
	text = Unindent(text[:min(len(text), alarmReach)])
	alarm := pipeline.Calm
	if At(text, 0) >= utf8.RuneSelf && HasPrefix(text, "✗", "✘", "✕", "✖", "×", "❌", "⨯", "💥") {
		alarm = pipeline.Alarming
	}
	table, previous := terms(), ""
	for start := 0; start < len(text); start++ {
		if !IsLetter(text[start]) {
			continue
		}
		end := start + 1
		for end < len(text) && IsLetter(text[end]) {
			end++
		}
		word, grade := text[start:end], pipeline.Calm
		for _, term := range table.lists[table.listOf[slotOf(word)]] {
			isWord := len(word) == len(term.word) && strings.EqualFold(word, term.word)
			if isWord && (term.before == "" || strings.EqualFold(previous, term.before)) {
				grade = max(grade, term.grade)
			}
		}
		if len(word) > len("Error") && IsUpper(word[0]) && (strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception")) {
			grade = pipeline.Alarming
		}
		if grade > alarm && standsAlone(text, start, end) && !denied(text, start, end) {
			alarm = grade
		}
		previous = word
		start = end
	}
	return alarm
}

// standsAlone reports whether text[start:end] is a word of a sentence, and not
// part of a path, flag or identifier.
func standsAlone(text string, start, end int) bool {
	before, after := At(text, start-1), At(text, end)
	if strings.IndexByte(`/\_@$`, before) >= 0 || strings.IndexByte(`/\_@`, after) >= 0 || IsDigit(before) || IsDigit(after) {
		return false
	}
	if before == '-' && !strings.HasSuffix(text[:start], "non-") || (after == '-' || after == '.') && IsAlnum(At(text, end+1)) {
		return false
	}
	// The last part of a qualified name counts only if it is a class.
	return before != '.' || !IsAlnum(At(text, start-2)) || IsUpper(text[start])
}

// denied reports whether the word is said not to apply: "0 failed", "errors: 0".
func denied(text string, start, end int) bool {
	before := strings.TrimRight(text[:start], " ")
	switch before[SkipBack(before, len(before), IsAlnum):] {
	case "0", "no", "No", "without", "as":
		return !HasPrefix(text[start:], "such", "space", "matching")
	}
	after := strings.TrimLeft(text[end:], `:=" `)
	zero := At(after, 0) == '0' && !IsAlnum(At(after, 1)) && At(after, 1) != '.'
	return zero && !strings.EqualFold(text[start:end], "expected") || HasPrefix(after, "false", "null", "<nil>", "[]")
}
