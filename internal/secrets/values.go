package secrets

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/lazy"
)

const (
	// The shortest values that are taken for a password, a token, and a generated key.
	minPassword, minToken, minGenerated = 3, 6, 12
	// maxWordRun is the mean length of a run of letters or digits from which they are words and not chance.
	maxWordRun = 3.4
	// longRun is a length that a run of letters and digits has only if it is generated.
	longRun = 20
)

var (
	// keywords are types, constants and states, which stand where a value would.
	keywords = wordSet("true false yes no on off none null nil undefined nan empty blank unset set required optional missing invalid " +
		"valid expired incorrect wrong denied failed error mismatch changed updated found unknown enabled disabled default auto " +
		"hidden masked redacted filtered sensitive string str text bytes int integer number bool boolean any object char varchar " +
		"self this await new async function lambda read write inherit include omit password token value input prompt stdin weak short " +
		"config settings data args result hashed bcrypt argon2")
	// proseWords are in messages about a password, and seldom in one.
	proseWords = wordSet("must is are was be been not too should cannot can does do has have least most required invalid missing " +
		"enter please wrong incorrect expired match empty blank characters no your confirm forgot reset failed needs contain if else or and in")

	// reference is a variable, a template, a placeholder, a path, a hidden value, a version or a date.
	reference = lazy.Regexp(`^(?:\$[({]|\$[A-Za-z_]+$|\$[A-Z_][A-Z0-9_]*$|\$env:|\{\{|[#%]\{|\{[\w.]*\}$|%\w+%$|%[-+#]?[a-z]$|%\(\w+\)|<.*>$|<[a-z-]+$|` +
		`\[[A-Za-z ]*\]?$|\(\w+$|[*xX.•…_-]+$|!(?:Ref|Sub|vault)|(?:~|\.{1,2})/|/[a-z]+/[\w./-]*$|/[a-z]+$|/Users/|[A-Z]:\\|arn:|` +
		`[\^~v]?\d+\.\d+\.\d+(?:$|[-+])|\d{4}-\d\d-\d\d)`)
	// expression is a call, an index, a generic type, or a member of something.
	expression = lazy.Regexp(`^[&*!@:$]?(?:(?:[A-Za-z_]\w*(?:\??\.|::|->))+[A-Za-z_]\w*|[A-Za-z_]+\d{0,3})(?:!?[(\[<](?:$|[)\]]|[A-Za-z_ ,.&:<\[(]+(?:$|[)\]>=])|\d+(?:$|[)\],]))|\{$)|` +
		`^[&*!@:$]?[A-Za-z_]+\d?(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,3})+[!?]?$|^(?:[&*@:]|\[\])[A-Za-z_]+$|^[(\[{=>|]+-?$`)
	// identifier is a name of several words, or a constant.
	identifier = lazy.Regexp(`^(?:_*[A-Za-z]+(?:_[A-Za-z]+)+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+|_[A-Za-z]+)$`)
)

// looksGenerated reports whether a value changes between capitals, small letters
// and digits more often than names and words do.
func looksGenerated(value string) bool {
	if len(value) < minGenerated || strings.ContainsAny(value, " \t") {
		return false
	}
	runs, size := 0, 0
	for at := 0; at < len(value); {
		start := scan.Skip(value, at, func(c byte) bool { return !scan.IsAlnum(c) })
		at = scan.Skip(value, start, scan.IsDigit)
		if at == start {
			at = scan.Skip(value, scan.Skip(value, start, scan.IsUpper), scan.IsLower)
		}
		if at > start {
			runs++
			size += at - start
		}
	}
	isChoppy := float64(size) < maxWordRun*float64(runs)
	if !hasDigit(value) {
		isOneRun := scan.Skip(value, 0, scan.IsLetter) == len(value)
		return isOneRun && (isChoppy || isLongerThanWords(value))
	}
	start, end := longestRun(value)
	return end-start >= longRun || isChoppy && !expression().MatchString(value)
}

func isLongerThanWords(value string) bool {
	return len(value) >= longRun && !identifier().MatchString(value)
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// IsPlaceholder reports whether a text only describes a value, or says where to find it.
func IsPlaceholder(text string) bool {
	isProse := strings.Contains(text, " ") && slices.ContainsFunc(wordsOf(text), func(word string) bool { return proseWords[word] })
	return isProse || keywords[strings.ToLower(strings.TrimRight(text, "?!.:"))] || reference().MatchString(text)
}

// isSecret judges a literal: a value that is known not to be code.
func (s secrecy) isSecret(literal string) bool {
	switch {
	case s == likeSession:
		return IsSessionToken(literal) && !IsPlaceholder(literal)
	case s == public || len(literal) < minPassword || IsPlaceholder(literal):
		return false
	case s == likePassword || looksGenerated(literal):
		return true
	}
	isMixed := hasDigit(literal) && !isConstant(literal) || isLongerThanWords(literal)
	return s == likeToken && len(literal) >= minToken && isMixed && !strings.Contains(literal, " ")
}
