package logs

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// headerReach is how far into a line its level may stand.
const headerReach = 160

// Level returns the level that a log line states, or Unrated if it states none.
// The first statement wins, so "INFO 0 ERROR lines" is information.
func Level(text string) pipeline.Level {
	indented := scan.Indent(text) > 0
	text = scan.Unindent(text)
	if scan.At(text, 0) == '{' && strings.HasPrefix(scan.Unindent(text[1:]), `"`) {
		return jsonLevel(text)
	}
	if isQuotedSource(text) {
		return pipeline.Unrated
	}
	if level := leadingLevel(text, indented); level != pipeline.Unrated {
		return level
	}
	level, hasFields := headerLevel(text)
	if level == pipeline.Unrated && strings.HasSuffix(text, "}") { // JSON behind syslog's or a container's header.
		if at := strings.Index(text[:min(len(text), headerReach)], ` {"`); at >= 0 && strings.Contains(text, `level"`) {
			return jsonLevel(text[at+1:])
		}
	}
	if hasFields {
		// In logfmt the level may follow a message that uses level words.
		if _, value, ok := strings.Cut(text, " level="); ok {
			return fieldLevel(value, level)
		}
	}
	return level
}

// Named returns the level that a word such as "WARN" or "Error" names.
func Named(word string) pipeline.Level {
	var lower [len("informational")]byte
	if len(word) > len(lower) || len(word) < len("err") {
		return pipeline.Unrated
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:len(word)]) {
	case "error", "err", "erro", "eror", "fatal", "fata", "ftl", "critical", "crit", "severe", "panic", "dpanic",
		"emerg", "emergency", "alert", "fail", "failed", "failure":
		return pipeline.Error
	case "warn", "warning", "wrn":
		return pipeline.Warn
	case "info", "inf", "information", "informational", "notice", "note", "debug", "debu", "dbg", "dbug", "trace",
		"trc", "trce", "verbose", "fine", "finer", "finest", "pass", "passed", "skipped":
		return pipeline.Info
	}
	return pipeline.Unrated
}

// leadingLevel reads the levels that only the start of a line can state.
func leadingLevel(text string, indented bool) pipeline.Level {
	switch first, second := scan.At(text, 0), scan.At(text, 1); {
	case !scan.IsLetter(first):
		if first == "✓"[0] && scan.HasPrefix(text, "✓", "✔", "√") {
			return pipeline.Info // A passing test, whatever its title says.
		}
		if rest, ok := strings.CutPrefix(text, "::"); ok {
			return Named(rest[:scan.Skip(rest, 0, scan.IsLetter)])
		}
		return pipeline.Unrated
	case scan.IsDigit(second) && scan.Shaped(text[1:], "9999 99:"): // glog
		return letterLevel(first)
	case second == '/' && strings.Contains(text, "): "): // Android
		return letterLevel(first)
	case second == ':' && scan.At(text, 2) == ' ' && !indented: // apt
		return letterLevel(first)
	case trace.IsException(text):
		return pipeline.Error
	case (first == 'E' || first == 'U') && scan.HasPrefix(text, "Exception in thread ", "Unhandled exception", "Uncaught "):
		return pipeline.Error
	case indented:
		return pipeline.Unrated
	}
	text = strings.TrimPrefix(text, "npm ")
	word := text[:scan.Skip(text, 0, scan.IsLetter)]
	rest, ok := strings.CutPrefix(text[len(word):], " ")
	if !ok && rest != "" {
		return pipeline.Unrated
	}
	switch word {
	case "error", "Error":
		return pipeline.Error
	case "warning", "Warning", "warn":
		return pipeline.Warn
	case "thread":
		if strings.Contains(rest, " panicked at ") {
			return pipeline.Error
		}
	}
	return pipeline.Unrated
}

func letterLevel(letter byte) pipeline.Level {
	switch letter {
	case 'E', 'F':
		return pipeline.Error
	case 'W':
		return pipeline.Warn
	case 'I', 'D', 'V':
		return pipeline.Info
	}
	return pipeline.Unrated
}

// signals marks the pairs of bytes at which a level can be stated. Single bytes
// would stop the search at every capital and every colon of a timestamp.
var signals = func() *[1 << 16]bool {
	table := new([1 << 16]bool) // Not a copy, which would touch every page at start-up.
	mark := func(first, second byte) { table[uint16(first)|uint16(second)<<8] = true }
	for start := range strings.FieldsSeq("AL CR DB DE DP EM ER FA FI FT IN NO PA SE SK TR VE WA WR") {
		mark('[', start[0])
		mark(start[0], start[1])
	}
	for c := byte('a'); c <= 'z'; c++ {
		mark('[', c) // Apache's "[core:error]".
		mark('=', c)
		mark('=', c&^0x20)
	}
	mark('=', '"')
	mark(':', ' ')
	return table
}()

// nextSignal returns the position of the next signal, or the length of header.
// All signals start with a byte from ':' to '[', the capitals among them.
func nextSignal(header string, at int) int {
	isSignal := func(at int) bool { return signals[uint16(header[at])|uint16(header[at+1])<<8] }
	for ; at+8 < len(header); at += 8 {
		for marks := scan.OctetAt(header, at).Between(':', '['); marks != 0; marks = marks.Rest() {
			if isSignal(at + marks.First()) {
				return at + marks.First()
			}
		}
	}
	for ; at+1 < len(header); at++ {
		if isSignal(at) {
			return at
		}
	}
	return len(header)
}

// headerLevel returns the first level stated near the start of text, and
// whether a key=value came before it.
func headerLevel(text string) (level pipeline.Level, hasFields bool) {
	header := text[:min(len(text), headerReach)]
	for at := nextSignal(header, 0); at < len(header); at = nextSignal(header, at+1) {
		switch header[at] {
		case '[':
			level = enclosedLevel(text[at+1:])
		case ':':
			level = labelLevel(text[:at], text[at+1:])
		case '=':
			hasFields = true
			if scan.HasSuffix(text[:at], "level", "lvl", "severity", "Level", "LEVEL") {
				level = fieldLevel(text[at+1:], pipeline.Unrated)
			}
		default:
			end := scan.Skip(text, at, scan.IsUpper)
			level = capitalsLevel(text, at, end)
			at = end - 1
		}
		if level != pipeline.Unrated {
			return level, hasFields
		}
	}
	if label, ok := strings.CutSuffix(header, ":"); ok {
		level = labelLevel(label, text[len(header):])
	} else if tab := strings.IndexByte(header, '\t'); tab > 0 {
		level = enclosedLevel(text[tab+1:])
	}
	return level, hasFields
}

func fieldLevel(value string, otherwise pipeline.Level) pipeline.Level {
	value = strings.TrimPrefix(value, `"`)
	if level := Named(value[:scan.Skip(value, 0, scan.IsLetter)]); level != pipeline.Unrated {
		return level
	}
	return otherwise
}

// enclosedLevel reads "error]", "core:warn]" or "error\t" after an opening
// bracket or tab.
func enclosedLevel(text string) pipeline.Level {
	end := scan.Skip(text, 0, func(c byte) bool { return scan.IsLetter(c) || c == '_' })
	if scan.At(text, end) == ':' {
		text = text[end+1:]
		end = scan.Skip(text, 0, scan.IsLetter)
	}
	if closer := scan.At(text, scan.Skip(text, end, func(c byte) bool { return c == ' ' })); closer != ']' && closer != '\t' {
		return pipeline.Unrated
	}
	return Named(text[:end])
}

// capitalsLevel reads the word in capitals at text[start:end].
func capitalsLevel(text string, start, end int) pipeline.Level {
	before, after := scan.At(text, start-1), scan.At(text, end)
	if scan.IsAlnum(before) || scan.IsAlnum(after) {
		return pipeline.Unrated
	}
	level := Named(text[start:end])
	if level == pipeline.Unrated || level == pipeline.Info && before != '"' {
		return level
	}
	inName := strings.IndexByte(`_/\$"'=`, before) >= 0 || strings.IndexByte(`_\"'=`, after) >= 0
	isDirectory := after == '/' && !scan.IsUpper(scan.At(text, end+1))
	isFile := after == '.' && scan.IsLetter(scan.At(text, end+1))
	if inName || isDirectory || isFile {
		return pipeline.Unrated
	}
	if isCountOfNone(text[:start], text[end:]) || endsInProse(text[:start]) && after != ':' {
		return pipeline.Unrated
	}
	return level
}

// isCountOfNone reports whether the word between is counted: "0 FAILED", "FAIL: 0".
func isCountOfNone(before, after string) bool {
	after = strings.TrimLeft(after, ": ")
	return before == "0 " || scan.HasSuffix(before, ", 0 ", "| 0 ") || after == "0" || scan.HasPrefix(after, "0,", "0 |", "0  ")
}

// endsInProse reports whether text ends in more plain words than a header has
// before its level: a thread's name, or after a time, a host's and a program's.
func endsInProse(text string) bool {
	words := 2
	if strings.Count(text, ":") >= 2 {
		words++
	}
	for range words {
		word := strings.TrimSuffix(text, " ")
		start := scan.SkipBack(word, len(word), scan.IsLetter)
		isLowerWord := start < len(word) && scan.IsLower(word[len(word)-1])
		standsAlone := word != text && (start == 0 || word[start-1] == ' ')
		if !isLowerWord || !standsAlone {
			return false
		}
		text = word[:start]
	}
	return true
}

// labelLevel reads the compiler's style, "error:", from the text around a colon.
func labelLevel(before, after string) pipeline.Level {
	if isFatalLabel(before, after) {
		return pipeline.Error
	}
	before = withoutCode(before)
	start := scan.SkipBack(before, len(before), scan.IsLetter)
	word, lead := before[start:], before[:start]
	level := Named(word)
	if level == pipeline.Unrated && strings.HasSuffix(word, "Warning") {
		level = pipeline.Warn
	}
	if level == pipeline.Unrated || isCountOfNone(lead, after) {
		return pipeline.Unrated
	}
	for _, adjective := range []string{"fatal ", "Fatal ", "syntax ", "Parse ", "runtime ", "internal compiler ", "PHP "} {
		lead = strings.TrimSuffix(lead, adjective)
	}
	// A label follows a place, a program's name or a time, never a plain word.
	last := scan.At(lead, len(lead)-2)
	followsProse := scan.IsLetter(last) || last == ',' || last == ';'
	if lead == "" || strings.HasSuffix(lead, " ") && !followsProse {
		return level
	}
	return pipeline.Unrated
}

// isFatalLabel knows the errors that have no level word: curl's "curl: (22) …",
// and make's "Makefile:3: *** missing separator.  Stop."
func isFatalLabel(before, after string) bool {
	if scan.At(after, 1) == '(' {
		return strings.HasSuffix(before, "curl") && scan.IsDigit(scan.At(after, 2))
	}
	return scan.At(after, 1) == '*' && strings.HasSuffix(after, " Stop.")
}

// withoutCode removes the code from "error[E0308]" and "error TS2322".
func withoutCode(text string) string {
	if strings.HasSuffix(text, "]") {
		if head, _, ok := scan.CutLast(text, "["); ok && scan.HasSuffix(head, "error", "warning") {
			return head
		}
	} else if digits := scan.SkipBack(text, len(text), scan.IsDigit); digits < len(text) {
		if start := scan.SkipBack(text, digits, scan.IsUpper); start < digits {
			return strings.TrimSuffix(text[:start], " ")
		}
	}
	return text
}

// jsonLevel reads the level field of a JSON line. Without one, an error field
// that is set makes the line an error.
func jsonLevel(text string) pipeline.Level {
	// The numeric levels of pino and bunyan.
	const warnNumber, errorNumber, highestNumber = 40, 50, 60
	level := pipeline.Info
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "level", "Level", "LEVEL", "lvl", "severity", "Severity", "levelname", "level_name", "log.level",
			"loglevel", "LogLevel", "log_level", "severity_text", "severityText", "@l", "@level":
			switch {
			case value.Type != gjson.Number:
				level = max(Named(value.Str), pipeline.Info)
			case value.Num > highestNumber:
				return true // Another scale, whose loggers also write the name.
			case value.Num >= errorNumber:
				level = pipeline.Error
			case value.Num >= warnNumber:
				level = pipeline.Warn
			default:
				level = pipeline.Info
			}
			return false
		case "error", "err", "exception":
			if value.Str != "" || value.IsObject() && len(value.Raw) > len("{}") {
				level = pipeline.Error
			}
		}
		return true
	})
	return level
}
