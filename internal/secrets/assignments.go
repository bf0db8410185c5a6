package secrets

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/lazy"
)

// maxName is the most bytes of a name that are read on each side of its hint.
const maxName = 64

var (
	// separator is all that may stand between a name and its value. The first form that fits counts.
	separator = lazy.Regexp(`^(?:` + strings.Join([]string{
		// A pair of name and value: in JSON, XML attributes, a call, or a list.
		`(?:` + quote + `)?,? *(?:` + quote + `)?(?:[Vv]alue|ParameterValue)(?:` + quote + `)? *[:=] *`,
		`(?:` + quote + `)?: *\{ *(?:` + quote + `)?value(?:` + quote + `)?: *`,
		// A declaration with a type.
		`(?:: *&?| )(?:str|[Ss]tring) *= *`,
		`(?:` + quote + `)?\]?[ \t]*(?:=>|:=|\?=|[=!]==?|[:=])[ \t]*`,
		`(?:` + quote + `)?>(?:<!\[CDATA\[)?`,
		quote + `, *`,
		`\(`,
		` (?:is:?|\|) +`,
		`[ \t]+`,
	}, "|") + `)`)
	// nextField ends a value in a query, a connection string or a list of settings.
	nextField = lazy.Regexp(`^(?:[;&,][\w.-]+(?:=(?:[^=]|$)|:)|;(?:[A-Z][a-z]+ )+\w+=|&&|&amp;)`)
	// endOfSetting follows a value that no sentence or expression goes on from.
	endOfSetting = lazy.Regexp(`^(?:[ \t]*$|[,;}\])"'<]| \||\\[nr"]|[ \t]+(?:#|//|;|-|\\$|[\w.]+[=:]))`)
	// phrase is a password of several words, which INI and properties files do not quote.
	phrase       = lazy.Regexp(`^[A-Za-z0-9]+(?: [A-Za-z0-9]+){2,}$`)
	openingQuote = lazy.Regexp(`^[bru]?(\\?["'` + "`" + `])`)
)

// An assignment is a name with what follows it.
type assignment struct {
	name, separator, value string
	secrecy                secrecy
	isQuoted               bool
	// before and after are the rest of the line.
	before, after string
}

// assignedSecret returns where the secret is, if the name around a position is given one.
func assignedSecret(text string, at int) (start, end int) {
	reach := max(at-maxName, 0)
	from := reach + scan.SkipBack(text[reach:], at-reach, isNameByte)
	to := scan.Skip(text[:min(at+maxName, len(text))], at, isNameByte)
	if scan.At(text, from-1) == '\\' && from < at {
		from++ // The letter of an escape.
	}
	a := assignment{name: text[from:to], before: text[:from], secrecy: secrecyOf(text[from:to])}
	if a.secrecy == public || strings.HasPrefix(text[to:], "::") || isSessionInProse(a.name, text[to:]) {
		return 0, 0
	}
	a.separator = separator().FindString(text[to:min(to+shortReach, len(text))])
	if a.separator == "" {
		return 0, 0
	}
	start = to + len(a.separator)
	switch opening := openingQuote().FindStringSubmatch(text[start:]); {
	case opening != nil:
		a.isQuoted = true
		start += len(opening[0])
		end = endOfQuoted(text, start, opening[1])
	case a.isElement():
		end = scan.Skip(text, start, func(c byte) bool { return c != '<' && c != ']' })
	case a.startsSetting() && phrase().MatchString(text[start:]):
		end = len(text)
	default:
		end = endOfBare(text, start)
	}
	a.value = text[start:end]
	a.after = text[end:]
	if !a.holdsSecret() {
		return 0, 0
	}
	return start, end
}

func endOfQuoted(text string, at int, closing string) int {
	for ; at < len(text) && !strings.HasPrefix(text[at:], closing); at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(at, len(text))
}

func endOfBare(text string, start int) int {
	end := start
	for ; end < len(text) && !scan.HasPrefix(text[end:], " ", "\t", "\n", `"`, "'", "`", `\"`, `\n`, `\r`, "</"); end++ {
		if strings.IndexByte(";&,", text[end]) >= 0 && nextField().MatchString(text[end:min(end+maxName, len(text))]) {
			break
		}
	}
	value := strings.TrimRight(text[start:end], ",;")
	if !strings.ContainsAny(value, "([{") {
		value = strings.TrimRight(value, ",;)]}")
	}
	return start + len(value)
}

func (a assignment) startsSetting() bool {
	return a.before == "" && strings.TrimSpace(a.separator) == "=" && !isConstant(a.name)
}

func (a assignment) isElement() bool {
	return strings.HasSuffix(a.separator, "CDATA[") || strings.TrimLeft(a.separator, `\"'`) == ">"
}

func (a assignment) holdsSecret() bool {
	if !a.secrecy.isSecret(a.value) {
		return false
	}
	sign := strings.Trim(a.separator, " \t\\\"'")
	isFlag := strings.HasPrefix(a.name, "-")
	isPlainWord := scan.Skip(a.value, 0, scan.IsLetter) == len(a.value)
	isComplete := endOfSetting().MatchString(a.after[:min(len(a.after), maxName)])
	isSetByShell := isFlag || isConstant(a.name) && !a.isProgramExpression()
	switch {
	case a.name == "PASS" && a.separator != "=":
		return false // A test's result.
	case a.isQuoted && (sign == "," || sign == "("):
		// A list of names or a look-up has the same shape as a call that sets a value.
		return looksGenerated(a.value) || a.looksChosen() && secrecyOf(a.value) == public
	case sign == "," || sign == "(":
		return false
	case a.isElement():
		return scan.HasPrefix(a.after, "</", "]]>")
	case sign == "" && isFlag:
		startsSentence := isPlainWord && !a.isQuoted && !isComplete
		return a.value[0] != '-' && (!startsSentence || looksGenerated(a.value))
	case sign == "" || sign == "|" || strings.HasPrefix(sign, "is"):
		return a.isSpacedSetting(isComplete)
	case a.isQuoted:
		// A closing quote, as in "Password: ", is followed by the rest of an expression.
		return strings.IndexByte(" ,)", a.value[0]) < 0
	case a.separator == "=" && isSetByShell:
		return true
	case expression().MatchString(a.value) || scan.HasPrefix(a.value, "{", "["):
		return false
	case looksGenerated(a.value):
		return true
	case a.isCode(sign):
		return false
	}
	return a.separator == "=" || isComplete || a.looksChosen()
}

// looksChosen reports whether the value is a password of letters and digits, as no word of a sentence is.
func (a assignment) looksChosen() bool {
	return a.secrecy > likeKey && hasDigit(a.value) && !isConstant(a.value)
}

// isSpacedSetting tells SQL, .netrc and Dockerfiles from a sentence about a password.
func (a assignment) isSpacedSetting(isComplete bool) bool {
	if a.isQuoted && a.name == "PASSWORD" || strings.HasSuffix(a.before, "ENV ") {
		return true
	}
	if strings.ContainsAny(a.value, "/:(") && !a.isQuoted {
		return false
	}
	if looksGenerated(a.value) {
		return a.secrecy > likeKey
	}
	isPassword := a.secrecy == likePassword && a.looksChosen() && !scan.IsDigit(a.value[0])
	return isPassword && (isComplete || a.isQuoted)
}

// isCode reports whether a bare value that does not look generated is a variable, a type, a count or a position.
func (a assignment) isCode(sign string) bool {
	const maxCount = 5
	isCount := len(a.value) <= maxCount && scan.IsDigit(a.value[0]) && a.separator != "="
	isSameName := !hasDigit(a.value) && strings.Contains(strings.ToLower(a.name), strings.ToLower(a.value))
	isStatement := scan.HasSuffix(sign, ":=", "==", "!=", "=>") || scan.HasPrefix(a.name, "self.", "this.")
	isInPath := strings.HasSuffix(a.before, "/") && sign == ":"
	isArgument := !hasDigit(a.value) && strings.Contains(a.before, "(") && scan.HasPrefix(a.after, ",", ")")
	isResourceName := a.name == "secret" && !hasDigit(a.value) && strings.Contains(a.value, "-")
	isVariable := isSameName || isArgument || a.isIdentifier(sign)
	isPlace := isInPath || isResourceName
	return isCount || isStatement || isVariable || isPlace
}

// isIdentifier takes "password: SecretStr" for code, and "password: BlueHorse" for YAML.
func (a assignment) isIdentifier(sign string) bool {
	isSetting := sign == ":" && a.after == "" && scan.IsUpper(a.value[0]) && !isConstant(a.value)
	isType := scan.HasSuffix(a.value, "Str", "String", "Bytes", "Field", "Type", "Input", "Hash", "Key", "Error")
	return identifier().MatchString(a.value) && (!isSetting || isType)
}

// isProgramExpression tells settings.API_KEY from a password of words and dots.
func (a assignment) isProgramExpression() bool {
	isPlain := a.value == strings.ToLower(a.value) && !strings.ContainsAny(a.value, "([_")
	return !isPlain && expression().MatchString(a.value)
}
