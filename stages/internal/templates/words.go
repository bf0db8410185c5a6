package templates

import (
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

// A class says how likely a word is to vary between the lines of one message.
type class uint8

const (
	plain class = iota
	// A name is no word of the language, or is quoted or assigned. It is a
	// variable if other lines of information have another in its place.
	name
	// A value is a variable by its looks or by the word before it.
	value
	// A number, with its unit, is a variable that is not worth listing.
	number
)

// maxQuotedWords is the longest quotation that is taken for one name.
const maxQuotedWords = 4

type word struct {
	text string
	// hash leaves out numbers, as fingerprints do.
	hash  uint64
	class class
}

var separators = func() (set [256]bool) {
	for _, c := range []byte(" \t=()[]{}<>\"'`,;|") {
		set[c] = true
	}
	return set
}()

// appendWords splits a log line at spaces, quotes and brackets, and classes the words.
func appendWords(words []word, text string) []word {
	var previous word
	for at := 0; ; {
		start := scan.Skip(text, at, func(c byte) bool { return separators[c] })
		if start == len(text) {
			return words
		}
		end := wordEnd(text, start, previous.text)
		gap := text[at:start]
		at = end
		next := word{text: strings.TrimRight(text[start:end], ".:")}
		if next.text == "" {
			continue
		}
		next.class = classOf(next.text, previous, gap, text[end:])
		if next.class < value {
			next.hash = hashWithoutNumbers(next.text)
		}
		words = append(words, next)
		previous = next
	}
}

func wordEnd(text string, start int, previous string) int {
	if end, ok := phraseEnd(text, start); ok && !saysWhatHappened(previous) {
		return end
	}
	end := scan.Skip(text, start, func(c byte) bool { return !separators[c] })
	if scan.At(text, end) == '=' && strings.Contains(text[start:end], "?") { // A URL's query is part of it.
		return scan.Skip(text, end, func(c byte) bool { return c == '=' || !separators[c] })
	}
	return end
}

// phraseEnd returns the end of a few quoted words, such as a title. A longer
// quotation, or one after a colon, may be the message itself.
func phraseEnd(text string, start int) (int, bool) {
	quote, gap := scan.At(text, start-1), scan.At(text, start-2)
	followsWord := (gap == ' ' || gap == '=') && scan.IsLetter(scan.At(text, start-3))
	if !isQuote(quote) || !followsWord {
		return 0, false
	}
	end := scan.Skip(text, start, func(c byte) bool { return scan.IsLetter(c) || c == ' ' })
	return end, scan.At(text, end) == quote && strings.Count(text[start:end], " ") < maxQuotedWords
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func hashWithoutNumbers(text string) uint64 {
	if start, _ := normalize.NextVariable(text, 0); start == len(text) {
		return xxh3.HashString(text)
	}
	var buffer [128]byte
	return xxh3.Hash(normalize.Append(buffer[:0], text))
}

// classOf classes a word, given the word and the gap before it, and the text after it.
func classOf(text string, previous word, gap, after string) class {
	isLetters := scan.All(text, scan.IsLetter)
	isKey := scan.HasPrefix(after, "=", `":`)
	switch {
	case isLetters && isKey:
		return plain
	case isLetters && previous.class == number && gap == " " && isUnit(text), normalize.IsDateWord(text):
		return number
	case !isKey && isNamedValue(previous.text, gap, after) && !isProse(text):
		return value
	case isHex(text):
		return number
	case !isLetters && isAboutSource(text):
		return plain
	case !isLetters && isNumber(text):
		return number
	case !isLetters && isValue(text):
		return value
	case isKey || saysWhatHappened(previous.text):
		return plain
	case !isLetters && isIdentifier(text), isSetOff(gap, after), isLiteral(text):
		return name
	}
	return plain
}

func isUnit(word string) bool {
	switch strings.TrimSuffix(strings.ToLower(word), "s") {
	case "b", "byte", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "tib", "kbp", "mbp", "gbp",
		"", "n", "u", "m", "h", "msec", "millisecond", "sec", "second", "min", "minute", "hour", "day", "am", "pm", "utc", "gmt":
		return true
	}
	return false
}

// isHex knows the IDs, masks and hardware addresses that need have no digit.
func isHex(word string) bool {
	isEnglish := word == "facade" || word == "decade"
	return len(word) >= len("ffffff") && scan.All(word, isHexOrColon) && !isEnglish
}

func isHexOrColon(c byte) bool {
	isHexLetter := c|0x20 >= 'a' && c|0x20 <= 'f'
	return isHexLetter || scan.IsDigit(c) || c == ':'
}

func isLiteral(word string) bool {
	return word == "true" || word == "false" || word == "null" || word == "nil"
}

// isSetOff reports whether a word is quoted, or assigned to a key.
func isSetOff(gap, after string) bool {
	last := scan.At(gap, len(gap)-1)
	return gap == "=" || isQuote(last) && scan.At(after, 0) == last
}

// saysWhatHappened knows the keys whose value is the message, or a part of it.
func saysWhatHappened(key string) bool {
	switch key {
	case "msg", "message", "event", "action", "op", "operation", "method", "level", "type", "status", "state", "result", "reason", "err", "error":
		return true
	}
	return false
}

// isIdentifier tells the name of a thing, such as "report.pdf" or "eu-west-2a",
// from a word of the message, such as "read-only" or "onStop:12".
func isIdentifier(word string) bool {
	if scan.Contains(word, "::", "..") {
		return false
	}
	head, _, _ := strings.Cut(word, ":")
	isNumbered := strings.ContainsAny(head, "0123456789") && strings.ContainsAny(head, "-_")
	return isNumbered || strings.ContainsAny(head, `./@\`) || strings.Count(head, "-") > 1
}

// isNamedValue reports whether the words around one say that it is a user or a host.
func isNamedValue(label, gap, after string) bool {
	if label == "for" && gap == " " { // "for ann from 10.0.0.7"
		return scan.Shaped(after, " from 9")
	}
	return namesValue(label, strings.Trim(gap, `"'`))
}

// namesValue reports whether a word says that the next is a user's or a host's name.
func namesValue(label, gap string) bool {
	isAdjacent := gap == "=" || gap == " " || gap == ""
	if !isAdjacent || len(label) < len("user") {
		return false
	}
	label = strings.ToLower(label)
	switch label {
	case "user", "username", "host", "hostname":
		return true
	}
	return gap != " " && scan.HasSuffix(label, "user", "username", "user_name", "host", "hostname", "login", "owner", "tenant")
}

// isProse reports whether a word after "user" or "host" goes on with the sentence.
func isProse(word string) bool {
	switch word {
	case "not", "is", "was", "has", "had", "does", "cannot", "can", "must", "may", "to", "for", "in", "on", "at", "with", "from", "and", "or",
		"already", "unknown", "key", "name", "id", "down", "up", "lookup", "error", "timeout", "login", "logout", "input":
		return true
	}
	// Short names such as "fred" and "ming" end like verbs too.
	const maxShortName = 4
	isInflected := len(word) > maxShortName && scan.All(word, scan.IsLower) && scan.HasSuffix(word, "ed", "ing", "able", "tion")
	return isInflected || scan.Alarm(word) > pipeline.Calm
}

// isAboutSource knows a place in the source and a test, which are what a line is about.
func isAboutSource(word string) bool {
	if !strings.Contains(word, ":") {
		return false
	}
	_, _, isPlace := scan.Place(word)
	isTestName := strings.Contains(word, "::") && !scan.IsDigit(word[len(word)-1])
	return isPlace && !isEndpoint(word) || isTestName
}

// isNumber also knows IDs, versions, and a number with a unit or a short prefix.
func isNumber(word string) bool {
	start, end := normalize.NextVariable(word, 0)
	if start == len(word) {
		return word == pipeline.Ellipsis || len(word) > 1 && strings.Trim(word, "*") == ""
	}
	isVersion := start == 0 && strings.Contains(word[:end], ".") && strings.ContainsAny(word, "-+~") && !strings.Contains(word, "/")
	return isVersion || len(word)-(end-start) <= len("ms") || !strings.ContainsFunc(word, unicode.IsLetter)
}

func isValue(word string) bool {
	if isPath(word) || isAddress(word) || isEndpoint(word) {
		return true
	}
	start, end := normalize.NextVariable(word, 0)
	hasID := end-start >= normalize.MaxNumberLength
	return hasID && !strings.ContainsAny(word[:start], ".:")
}

// splitPort splits "db.internal:5432". The port is empty if the word has none.
func splitPort(word string) (host, port string) {
	host, port, ok := scan.CutLast(word, ":")
	isPort := len(port) >= len("80") && len(port) <= len("65535") && scan.All(port, scan.IsDigit)
	if !ok || !isPort {
		return word, ""
	}
	return host, port
}

// PortOf returns the port of a network address, or "" if the word is not one.
func PortOf(word string) string {
	host, port := splitPort(word)
	const dotsOfIPv4 = 3
	isIP := strings.Count(host, ".") == dotsOfIPv4 && strings.Trim(host, "0123456789./") == "" || strings.Contains(host, "::")
	isService := !strings.ContainsAny(host, "./:") && len(port) >= len("5432") && scan.IsLower(scan.At(host, 0))
	if isIP || isService || isEndpoint(word) {
		return port
	}
	return ""
}

// isEndpoint reports whether a word is a host and a port, not a file and a line.
func isEndpoint(word string) bool {
	host, port := splitPort(word)
	if port == "" || strings.ContainsAny(host, `/\:_`) || strings.ToLower(host) != host {
		return false
	}
	return host == "localhost" || strings.Contains(host, ".") && !isSourceFile(host, port)
}

// isSourceFile tells "cart.test.py:12" from "www.shop.pl:443" and "db.prod.corp:5432".
func isSourceFile(name, line string) bool {
	isWebPort := line == "80" || line == "443" || line == "8080" || line == "8443"
	_, ending, _ := scan.CutLast(name, ".")
	switch ending {
	case "py", "rs", "sh", "cc", "md", "ml", "tf": // These are countries too.
		return !isWebPort || strings.Count(name, ".") == 1
	case "pl":
		return !isWebPort
	case "c", "h", "cpp", "hpp", "go", "js", "jsx", "mjs", "cjs", "ts", "tsx", "vue", "rb", "cs", "kt", "java", "scala", "php",
		"ex", "exs", "erl", "lua", "dart", "swift", "css", "scss", "html", "json", "yml", "yaml", "toml", "xml":
		return true
	case "io":
		return false
	}
	return strings.Count(name, ".") == 1 && !hasKnownDomain(name) && !isWebPort
}

func isPath(word string) bool {
	slashes := strings.Count(word, "/") + strings.Count(word, `\`)
	switch {
	case slashes == 0 || slashes == len(word):
		return false
	case slashes == 1:
		return scan.HasPrefix(word, "/", "./", "~/") || scan.IsFile(word)
	}
	return true
}

// isAddress reports whether a word is a host's name or a mail address.
func isAddress(word string) bool {
	word, _, _ = strings.Cut(word, ":")
	name, domain, ok := scan.CutLast(word, ".")
	if !ok || name == "" || !scan.All(domain, scan.IsLower) {
		return false
	}
	isCountry := len(domain) == len("de") && strings.Contains(name, ".")
	return isCountry || hasKnownDomain(word) || strings.Contains(name, "@") || strings.HasPrefix(name, "www.")
}

func hasKnownDomain(host string) bool {
	_, domain, _ := scan.CutLast(host, ".")
	switch domain {
	case "com", "net", "org", "edu", "gov", "info", "biz", "dev", "cloud", "local", "localdomain", "internal", "lan", "svc", "test", "example":
		return true
	}
	return false
}
