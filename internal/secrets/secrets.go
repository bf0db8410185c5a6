// Package secrets masks credentials in text that is about to be shown.
package secrets

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pith/pith/formats/scan"
)

// Masked stands in the place of a secret.
const Masked = "***"

// A rule masks what its pattern matches between its first group and its second.
// The pattern is tried only where one of the hints starts, in any case, and is
// compiled only then.
type rule struct {
	hints   []string
	pattern func() *regexp.Regexp
	// wholeWord says that the hint must not continue a word.
	wholeWord bool
	// endsWord says that the pattern starts with the word that the hint is in.
	endsWord bool
}

func newRule(hints, pattern string) rule {
	return rule{hints: strings.Split(hints, "|"), pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^" + pattern) })}
}

func (r rule) fromWordStart() rule {
	r.endsWord = true
	return r
}

func (r rule) atWordStart() rule {
	r.wholeWord = true
	return r
}

const (
	quote = `\\?["']`
	// assigned stands between a header's name and its value, also in JSON, in
	// JSON within JSON, and in a map or list that Go, Python or Ruby has printed.
	assigned = `(?:(?:` + quote + `)?\s*(?:=>|[:=])|` + quote + `,)\s*(?:\[\]string\{|\[)?(?:b?` + quote + `)?`
	// toQuote is the rest of a value: up to its closing quote, or the line's end.
	toQuote = `(?:="[^",:}\]\s][^"]*"|=\\"[^"\\]*\\"|[^"'\\]|\\[^"'nr])+`
	word    = `[^\s"'\\,;&\]})]`
	schemes = `bearer|basic|negotiate|ntlm|bot|ssws|splunk|[a-z-]{0,20}(?:token|key|auth)`
	// user is up to the password in a URL, whose slashes JSON may have escaped.
	user = `:\\?/\\?/[^\s/:"']*:`

	passwordNames = `password|passwd|pgpass|secret|secret_key|secretkey|api_key|apikey|access_key|accesskey|private_key|privatekey|` +
		`_token|authtoken|accesstoken|refreshtoken|apitoken|sessiontoken`
	password = `(?i)((?:` + passwordNames + `)`

	flagHints  = "-pass|-token|-secret|-api-key|-apikey|-access-key|.token="
	secretFlag = `(-[\w.-]*(?:password|passwd|passphrase|token|secret|api-?key|access-key)`
)

var rules = []rule{
	newRule("-----begin", `(-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----)(?:\\+[nr]|[ A-Za-z0-9+/=:,]|-\w)*[A-Za-z0-9+/]{16}(?:\\+[nr]|[ A-Za-z0-9+/=])*`),
	newRule("authorization", `(?i)(authorization`+assigned+`(?:digest|oauth|aws4-hmac-sha256|aws|signature|hawk) )`+toQuote),
	newRule("authorization", `(?i)(authorization`+assigned+`(?:`+schemes+`) +)`+word+`+`),
	// Without a scheme, only what cannot be a word of "authorization: denied for bob".
	newRule("authorization", `(?i)(authorization`+assigned+`(?:[a-z]+ )?)(?:`+word+`{4,}[0-9_=+]`+word+`{3,}|`+word+`{20,})`),
	newRule("cookie", `(?i)(cookie`+assigned+`)[\w.%$#!~-]+(?:=(?:"[^",:}\]\s][^"]*")?)(?:`+toQuote+`)?`),
	newRule("x-|private-token|job-token|api-key", `(?i)((?:x-[a-z-]{0,30}(?:api-?key|token|secret)|private-token|job-token|api-key)`+assigned+`)`+word+`{6,}`).atWordStart(),
	newRule("bearer ", `(?i)(bearer +)[\w.~+/=-]{16,}`).atWordStart(),
	newRule(`://|:\/`, `(`+user+`)[^\s/"']+(@)`),
	// With a slash in it, a password is told from a port and a path by its letters.
	newRule("://", `(`+user+`)\d*[^\s\d/"'@?#$%{][^\s"'@]*(@[\w.-]+)`),
	newRule("@tcp(|@unix(", `([^:]*:)[^\s"']+(@(?:tcp|unix)\()`).fromWordStart(),
	newRule(passwordNames, password+`"?\s*(?:=>|[:=])\s*")(?:[^"\\]|\\.){4,}`),
	newRule(passwordNames, password+`'?\s*(?:=>|[:=])\s*')[^']{4,}`),
	newRule(passwordNames, password+`(?:=(?:`+quote+`)?|:|\\"\s*:\s*\\"))[^\s"'\\,;&\]}):]`+word+`{3,}`),
	// After a space, only if no sentence goes on: "password: too short" is no secret.
	newRule(passwordNames, password+` ?[:=] )`+word+`{4,}(\s*$|[,}])`),
	newRule(flagHints, secretFlag+`=["']?)[^\s"'<\[$][^\s"']{3,}`).fromWordStart(),
	// After a space, a plain word counts only if no sentence goes on: "--token requires a value".
	newRule(flagHints, secretFlag+` ["']?)(?:[a-z]+[^\sa-z"',.:;]|[A-Z0-9])[^\s"']{3,}`).fromWordStart(),
	newRule(flagHints, secretFlag+` )[a-z0-9]{4,}($| -)`).fromWordStart(),
	newRule("-u |--user", `((?:-u +|--user[ =])["']?[^\s:"'$]+:)[^\s"']*[^\s"'\d][^\s"']*`).fromWordStart(),
	newRule("mysql|mariadb", `((?:mysql|mariadb)[\w-]* (?:[^\s;|&]+ ){0,12}?-p)\S+`).atWordStart(),
	newRule(`token"`, `(?i)(token"\s*:\s*")`+word+`{16,}`).atWordStart(),
	newRule(`"auth"|_auth`, `((?:"auth"\s*:\s*"|_auth ?= ?"?))[A-Za-z0-9+/]{11,}=*`),
	newRule("token=|sig=|signature=", `(?i)(\w+=)`+word+`{16,}`).atWordStart(),
	newRule("ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glrt-|gldt-|glcbt-|glptt-|xox|akia|asia|sk-|sk_|rk_|aiza|ya29.|npm_|pypi-|hf_|dckr_pat_|sg.|hvs.|eyj",
		`()(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|cbt|ptt)-[\w.-]{16,}|xox[abeprs]-[\w-]{10,}|`+
			`(?:AKIA|ASIA)[A-Z0-9]{16}\b|sk-(?:ant-|proj-|svcacct-)[\w-]{16,}|sk-[A-Za-z0-9]{20,}|[sr]k_(?:live|test)_\w{16,}|`+
			`AIza[\w-]{30,}|ya29\.[\w.-]{20,}|npm_[A-Za-z0-9]{30,}|pypi-[\w-]{30,}|hf_[A-Za-z0-9]{30,}|dckr_pat_[\w-]{20,}|`+
			`SG\.[\w-]{16,}\.[\w-]{16,}|hvs\.[\w-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)`).atWordStart(),
	newRule("hooks.slack", `(hooks\.slack\.com/services/)[\w/]+`),
}

// A hint is where a rule may match.
type hint struct {
	text string
	rule *rule
}

// hintsByPair files the hints by their first two bytes, so that one pass over
// the text finds them all.
var hintsByPair = sync.OnceValue(func() *[scan.Pairs][]hint {
	var table [scan.Pairs][]hint
	for i := range rules {
		for _, text := range rules[i].hints {
			table[scan.Pair(text[0], text[1])] = append(table[scan.Pair(text[0], text[1])], hint{text, &rules[i]})
		}
	}
	return &table
})

const (
	// A text with more hints than maxTries is not natural. Lest it take quadratic
	// time, further patterns must match within shortReach.
	maxTries   = 32
	shortReach = 128
)

// Mask returns text with every secret in it replaced by Masked.
func Mask(text string) string {
	var masked strings.Builder
	table, done, tries := hintsByPair(), 0, 0
	for at := 0; at+1 < len(text); at++ {
		for _, hint := range table[scan.Pair(text[at], text[at+1])] {
			from, ok := hint.startsAt(text, at)
			if !ok {
				continue
			}
			rest := text[max(from, done):]
			tries++
			if tries > maxTries && !hint.rule.pattern().MatchString(rest[:min(len(rest), shortReach)]) {
				continue
			}
			if start, end := hint.rule.secretIn(rest); start < end {
				masked.WriteString(text[done:len(text)-len(rest)+start] + Masked)
				done = len(text) - len(rest) + end
				at = max(at, done-1)
				break
			}
		}
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

// startsAt reports whether the hint stands at a position, and where its rule's pattern then starts.
func (h hint) startsAt(text string, at int) (from int, ok bool) {
	if !scan.HasPrefixFold(text[at:], h.text) {
		return 0, false
	}
	if h.rule.endsWord {
		reach := max(at-shortReach, 0)
		return reach + strings.LastIndexAny(text[reach:at], " \t\"'=") + 1, true
	}
	// The n of an escaped line end neither continues a word nor starts one.
	before := scan.At(text, at-1)
	inWord := scan.IsAlnum(before) && scan.At(text, at-2) != '\\' || before == '\\' && strings.IndexByte("nr", text[at]) >= 0
	return at, !h.rule.wholeWord || !inWord
}

// secretIn returns where the secret is, if the rule matches at the start of text.
func (r *rule) secretIn(text string) (start, end int) {
	pattern := r.pattern()
	switch match := pattern.FindStringSubmatchIndex(text); {
	case match == nil:
		return 0, 0
	case pattern.NumSubexp() == 1:
		return match[3], match[1]
	default:
		return match[3], match[4]
	}
}
