package curl

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// maxStatusLine is the longest status line that is found at the end of a body.
const maxStatusLine = 80

// statusCode returns the code of a status line, or 0 if text is none.
func statusCode(text string) int {
	if !strings.HasPrefix(text, "HTTP/") {
		return 0
	}
	rest, ok := scan.CutPrefix(text[len("HTTP/"):], "1.1 ", "2 ", "1.0 ", "3 ", "2.0 ", "3.0 ")
	code, reason, _ := scan.Number(rest)
	hasThreeDigits := code >= 100 && code <= 999
	endsWord := reason == "" || reason[0] == ' '
	if ok && hasThreeDigits && endsWord {
		return code
	}
	return 0
}

// statusAt returns where a status line starts at the end of text, or len(text).
// A body without a final line end runs into the next response.
func statusAt(text string) int {
	start := max(len(text)-maxStatusLine, 0)
	at := strings.Index(text[start:], "HTTP/")
	at += start
	if at < start || statusCode(text[at:]) == 0 || strings.ContainsAny(text[at:], "\"<`") {
		return len(text)
	}
	return at
}

func isRequest(text string) bool {
	method, rest, _ := strings.Cut(text, " ")
	return scan.All(method, scan.IsUpper) && scan.HasSuffix(rest, " HTTP/1.1", " HTTP/2", " HTTP/1.0", " HTTP/3")
}

var nameBytes = scan.Set("-_.")

func isHeader(text string) bool {
	end := scan.Skip(text, 0, func(c byte) bool { return nameBytes[c] })
	return scan.IsLetter(scan.At(text, 0)) && scan.At(text, end) == ':' && !isCurlError(text)
}

func isCurlError(text string) bool {
	return strings.HasPrefix(text, "curl: (") && scan.IsDigit(scan.At(text, len("curl: (")))
}

func isMeterTitle(text string) bool {
	return scan.HasPrefix(scan.Unindent(text), "% Total    % Received", "Dload  Upload")
}

// isFirstNote reports whether text is one of the notes that curl -v starts with,
// and no item of a list.
func isFirstNote(text string) bool {
	note, ok := strings.CutPrefix(text, "* ")
	if !ok {
		return false
	}
	if address, ok := strings.CutPrefix(scan.Unindent(note), "Trying "); ok {
		return strings.HasSuffix(address, "...") && !strings.Contains(address, " ") && scan.Contains(strings.TrimSuffix(address, "..."), ".", ":", "/")
	}
	return strings.HasPrefix(note, "Host ") && strings.HasSuffix(note, " was resolved.") ||
		scan.HasPrefix(note, "About to connect() to ", "Could not resolve host: ", "Rebuilt URL to: ", "Uses proxy env variable ", "processing: http")
}

// isDataNote reports whether text stands for data that curl -v does not print.
func isDataNote(text string) bool {
	return scan.HasPrefix(text, "{ [", "} [") && scan.HasSuffix(text, " bytes data]", "[data not shown]")
}

// isBodyNote reports whether text is a note that curl -v prints during a body,
// where "* " may also start an item of the body's own.
func isBodyNote(text string) bool {
	if isDataNote(text) || isFirstNote(text) {
		return true
	}
	note, ok := strings.CutPrefix(text, "* ")
	return ok && scan.HasPrefix(note,
		"Connection #", "Closing connection", "closing connection", "shutting down connection", "TLSv1", "Ignoring the response",
		"Issue another request", "Found bundle", "Re-using existing", "Reusing existing", "Clear auth", "transfer closed",
		"end of response", "Recv failure", "Operation timed out", "OpenSSL", "Leftovers after", "The requested URL returned")
}

// startsJSON tells a document from text such as "[INFO] started".
func startsJSON(text string) bool {
	text = scan.Unindent(text)
	next := scan.At(scan.Unindent(text[min(len(text), 1):]), 0)
	switch scan.At(text, 0) {
	case '{':
		return next == 0 || next == '"' || next == '}'
	case '[':
		return next == 0 || strings.IndexByte(`{["]`, next) >= 0
	}
	return false
}
