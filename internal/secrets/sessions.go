package secrets

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/formats/scan"
)

// minSession is the shortest value that could be hard enough to guess to sign a user in.
const minSession = 16

// workSessions name the sessions that nobody signs in to, whose IDs are only labels.
var workSessions = wordSet("term iterm terminal wt xdg desktop shell tmux debug trace profiling test build " +
	"agent chat conversation upload checkout spark")

// NamesSession reports whether a name is one that a session's token goes by.
func NamesSession(name string) bool { return secrecyOf(name) == likeSession }

// isSessionName knows session, session_id, JSESSIONID and connect.sid by their words.
func isSessionName(words []string) bool {
	last := len(words) - 1
	if last > 0 && words[last] == "sid" {
		return words[last-1] == "connect" || words[last-1] == "express" // Other SIDs name accounts and messages.
	}
	if last > 0 && slices.Contains([]string{"id", "uuid", "cookie", "ticket"}, words[last]) {
		last--
	}
	isSession := words[last] == "sess" || scan.HasSuffix(words[last], "session", "sessionid", "sessid")
	isOtherWord := scan.HasPrefix(words[last], "possession", "obsession")
	return isSession && !isOtherWord && (last == 0 || !workSessions[words[last-1]])
}

// IsSessionToken tells a token from the counter, handle, file or title that a session may also go by.
func IsSessionToken(value string) bool {
	if len(value) < minSession || strings.HasPrefix(value, "0x") {
		return false
	}
	isNumber := strings.Trim(value, "0123456789-_.:TZ") == ""
	return !isNumber && !isTitle(value) && looksGenerated(value)
}

// isTitle reports whether a value has several words, and no part so long that it could be a token behind a prefix.
func isTitle(value string) bool {
	const minWord, maxPart = 5, 12
	words := 0
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return r >= utf8.RuneSelf || !scan.IsAlnum(byte(r)) }) {
		if len(part) > maxPart {
			return false
		}
		letters := scan.Skip(part, 0, scan.IsLower)
		if letters >= minWord && scan.Skip(part, letters, scan.IsDigit) == len(part) {
			words++
		}
	}
	return words > 1
}

// isSessionInProse reports whether "session" is a word of a sentence, as in "new session: work".
func isSessionInProse(name, after string) bool {
	return strings.EqualFold(name, "session") && !scan.HasPrefix(strings.TrimLeft(after, ": "), "=", `"`, "'", `\"`)
}

func isUUID(value string) bool {
	const size, hyphens = 36, 4
	return len(value) == size && strings.Count(value, "-") == hyphens
}
