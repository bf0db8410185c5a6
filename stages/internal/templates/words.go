package templates

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

var separators = func() (set [256]bool) {
	for _, c := range []byte(" \t=()[]{}<>\"'`,;|") {
		set[c] = true
	}
	return set
}()

// splitWords splits a log line at spaces, quotes and brackets, and marks the
// words that are values by their looks or by the word before them.
func splitWords(text string) []word {
	words, previous := make([]word, 0, strings.Count(text, " ")+4), ""
	for at := 0; ; {
		start := scan.Skip(text, at, func(c byte) bool { return separators[c] })
		if start == len(text) {
			return words
		}
		end := scan.Skip(text, start, func(c byte) bool { return !separators[c] })
		if scan.At(text, end) == '=' && strings.Contains(text[start:end], "?") { // A URL's query is part of it.
			end = scan.Skip(text, end, func(c byte) bool { return c == '=' || !separators[c] })
		}
		bare := strings.TrimRight(text[start:end], ".:")
		// "user= host=a" gives user no value.
		isValue := namesValue(previous, strings.Trim(text[at:start], `"'`), scan.At(text, start-1)) && scan.At(text, end) != '='
		at = end
		if bare == "" {
			continue
		}
		words = append(words, word{text: bare, variable: isValue && !isProse(bare) || isVariable(bare)})
		previous = bare
	}
}

// namesValue reports whether a word says that the next is a user's or a host's name.
func namesValue(label, gap string, lastOfGap byte) bool {
	isAdjacent := gap == "=" || gap == " " || gap == ""
	if !isAdjacent || lastOfGap == '(' {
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

func isVariable(word string) bool {
	_, _, isPlace := scan.Place(word)
	isTestName := strings.Contains(word, "::") && !scan.IsDigit(word[len(word)-1])
	if isPlace || isTestName {
		return false // A place in the source, or a test, is what the line is about.
	}
	start, end := normalize.NextVariable(word, 0)
	switch {
	case word == pipeline.Ellipsis || normalize.IsDateWord(word) || isPath(word) || isAddress(word):
		return true
	case start == len(word):
		return false
	}
	// What is left around the number is a unit or a short prefix, not a name.
	rest := word[:start] + word[end:]
	endsInID := end == len(word) && end-start >= normalize.MaxNumberLength
	return len(rest) <= len("ms") || endsInID && !strings.ContainsAny(rest, ".:")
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
	switch domain {
	case "com", "net", "org", "edu", "gov", "info", "biz", "dev", "cloud", "local", "localdomain", "internal", "lan", "svc", "test", "example":
		return true
	}
	return len(domain) == len("de") && strings.ContainsAny(name, ".@")
}
