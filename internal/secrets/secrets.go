// Package secrets masks credentials in text that is about to be shown.
package secrets

import (
	"regexp"
	"strings"
	"sync"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/lazy"
)

// Masked stands in the place of a secret.
const Masked = "***"

// A rule masks what the group of its pattern matches. The pattern is tried only
// where one of the hints starts, in any case, and is compiled only then. The
// rule without a pattern judges an assignment.
type rule struct {
	hints   []string
	pattern func() *regexp.Regexp
	// wholeWord says that the hint must not continue a word.
	wholeWord bool
	// endsWord says that the pattern starts with the word that the hint is in.
	endsWord bool
	// needsGenerated says that a match made of words is no secret.
	needsGenerated bool
}

func newRule(hints, pattern string) rule {
	return rule{hints: strings.Split(hints, "|"), pattern: lazy.Regexp("^" + pattern)}
}

func (r rule) fromWordStart() rule {
	r.endsWord = true
	return r
}

func (r rule) ifGenerated() rule {
	r.needsGenerated = true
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
	// argument is the value of a flag, and arguments are some words of one command.
	argument  = `(?:'([^']+)'|"([^"]+)"|([^\s"'-][^\s"']*))`
	arguments = `(?:[^\s;|&]+ +){0,12}?`
	// options are those of .NET's user-secrets, which may stand between any two of its words.
	options        = `(?:(?:-v|--verbose|--?[a-z]+[ =]+(?:"[^"]*"|\S+)) +){0,4}`
	userSecretsSet = `user-secrets +` + options + `set +` + options
)

var rules = []rule{
	newRule("-----begin", `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----((?:\\+[nr]|[ \r\nA-Za-z0-9+/=:,]|-\w)*[A-Za-z0-9+/]{16}(?:\\+[nr]|[ \r\nA-Za-z0-9+/=])*)`),
	newRule("authorization", `(?i)authorization`+assigned+`(?:digest|oauth|aws4-hmac-sha256|aws|signature|hawk) (`+toQuote+`)`),
	newRule("authorization", `(?i)authorization`+assigned+`(?:`+schemes+`) +(`+word+`+)`),
	// Without a scheme, only what cannot be a word of "authorization: denied for bob".
	newRule("authorization", `(?i)authorization`+assigned+`(?:[a-z]+ )?(`+word+`{4,}[0-9_=+]`+word+`{3,}|`+word+`{20,})`),
	newRule("cookie", `(?i)cookie`+assigned+`([\w.%$#!~-]+(?:=(?:"[^",:}\]\s][^"]*")?)(?:`+toQuote+`)?)`),
	newRule("--cookie |-b ", `(?:--cookie|-b) +(?:'(\w+=[^']+)'|"(\w+=[^"]+)"|(\w+=\S+))`).atWordStart(),
	newRule("x-|private-token|job-token", `(?i)(?:x-[a-z-]{0,30}(?:api-?key|token|secret)|private-token|job-token)`+assigned+`(`+word+`{6,})`).atWordStart(),
	newRule("bearer ", `(?i)bearer +([\w.~+/=-]{16,})`).atWordStart(),
	// A URL's user without a password is a token if it is long and generated.
	newRule("://", `://(\w{20,})(?::(?:x-oauth-basic)?)?@`).ifGenerated(),
	newRule(`://|:\/`, user+`([^\s/"']+)@`),
	// With a slash in it, a password is told from a port and a path by its letters.
	newRule("://", user+`(\d*[^\s\d/"'@?#$%{][^\s"'@]*)@[\w.-]+`),
	newRule("@tcp(|@unix(", `[^:]*:([^\s"']+)@(?:tcp|unix)\(`).fromWordStart(),
	newRule("-u |--user|--proxy-user", `(?:-u +|--(?:proxy-)?user[ =])["']?[^\s:"'$]+:([^\s"']*[^\s"'\d][^\s"']*)`).fromWordStart(),
	newRule("mysql|mariadb", `(?:mysql|mariadb)[\w-]* `+arguments+`-p`+argument).atWordStart(),
	newRule("docker |podman |buildah |skopeo |nerdctl |helm |oras |az |oc |cf ", `\w+ (?:\w+ )?login +`+arguments+`-p[ =]*`+argument).atWordStart(),
	newRule("curl ", `curl +`+arguments+`-[a-zA-Z]*u ?[^\s:"'$]+:([^\s"']+)`).atWordStart(),
	newRule("sshpass ", `sshpass +-p *`+argument).atWordStart(),
	newRule("mongo", `mongo(?:sh|dump|restore|import|export)? +`+arguments+`-p +`+argument).atWordStart(),
	newRule("redis-cli ", `redis-cli +`+arguments+`-a +`+argument).atWordStart(),
	newRule("sqlcmd |zip |unzip ", `\w+ +`+arguments+`-P *`+argument).atWordStart(),
	newRule("ldap", `ldap[a-z]+ +`+arguments+`-w +`+argument).atWordStart(),
	// These commands store a secret that no name on their line gives away.
	newRule("secret set ", `secret set +`+arguments+`(?:(?:--body|--value)[ =]+|-b[ =]*|<<< *)`+argument).atWordStart(),
	newRule("user-secrets ", userSecretsSet+`(?:"[^"]+"|'[^']+'|[a-z]*[A-Z:_]\S*) +`+options+argument).atWordStart(),
	// A key that is a plain word may be part of a sentence about the command.
	newRule("user-secrets ", userSecretsSet+`[a-z][a-z\d.-]* +`+options+`(?:'([^']+)'|"([^"]+)"|([^\s"'-]\S*\d\S*|[^\s"'-]\S{7,}$))`).atWordStart(),
	newRule("-pass", `-pass(?:in|out|word)? +pass:`+argument),
	newRule("identified ", `(?i)identified (?:with \w+ )?by +(?:'([^']+)'|"([^"]+)")`).atWordStart(),
	newRule("?key=|&key=", `.key=([\w-]{20,})`),
	newRule("?sid=|&sid=", `.sid=([\w%.-]{16,})`).ifGenerated(),
	newRule("discord", `discord(?:app)?\.com/api/webhooks/\d+/([\w-]+)`),
	newRule(`"auth"|_auth`, `(?:"auth"\s*:\s*"|_auth ?= ?"?)([A-Za-z0-9+/]{11,}=*)`),
	newRule("sig=|signature=|sessionid=|jsessionid=|phpsessid=", `(?i)\w+=([\w%+/=.-]{16,})`).atWordStart(),
	newRule("ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glrt-|gldt-|glcbt-|glptt-|xox|akia|asia|sk-|sk_|rk_|aiza|ya29.|npm_|pypi-|hf_|dckr_pat_|sg.|hvs.|eyj|"+
		"whsec_|shpat_|dop_v1_|xapp-|gocspx-|glsa_|lin_api_|sbp_|gsk_|rubygems_|age-secret",
		`(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|cbt|ptt)-[\w.-]{16,}|xox[abeprs]-[\w-]{10,}|`+
			`(?:AKIA|ASIA)[A-Z0-9]{16}\b|sk-(?:ant-|proj-|svcacct-)[\w-]{16,}|sk-[A-Za-z0-9]{20,}|[sr]k_(?:live|test)_\w{16,}|`+
			`AIza[\w-]{30,}|ya29\.[\w.-]{20,}|npm_[A-Za-z0-9]{30,}|pypi-[\w-]{30,}|hf_[A-Za-z0-9]{30,}|dckr_pat_[\w-]{20,}|`+
			`(?:whsec|shpat|dop_v1|glsa|lin_api|sbp|gsk|rubygems)_\w{24,}|(?:xapp|GOCSPX|AGE-SECRET-KEY)-[\w-]{20,}|`+
			`SG\.[\w-]{16,}\.[\w-]{16,}|hvs\.[\w-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)`).atWordStart(),
	newRule("hooks.slack", `hooks\.slack\.com/services/([\w/]+)`),
	{hints: strings.Split(nameHints, "|")},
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
	return replaceSecrets(text, func(string) string { return Masked })
}

func replaceSecrets(text string, mark func(secret string) string) string {
	var masked strings.Builder
	table, done, tries := hintsByPair(), 0, 0
	for at := 0; at+1 < len(text); at++ {
		for _, hint := range table[scan.Pair(text[at], text[at+1])] {
			from, ok := hint.startsAt(text, at)
			if !ok {
				continue
			}
			from = max(from, done)
			tries++
			if tries > maxTries && !hint.rule.matches(text[:min(len(text), from+shortReach)], from) {
				continue
			}
			start, end := hint.rule.secretAt(text, from)
			if start == end {
				continue
			}
			masked.WriteString(text[done:start] + mark(text[start:end]))
			done = end
			at = max(at, done-1)
			break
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

func (r *rule) matches(text string, from int) bool {
	start, end := r.secretAt(text, from)
	return start < end
}

// secretAt returns where the secret is, if the rule matches at a position.
func (r *rule) secretAt(text string, from int) (start, end int) {
	if r.pattern == nil {
		start, end = assignedSecret(text, from)
	} else {
		match := r.pattern().FindStringSubmatchIndex(text[from:])
		for i := 2; i < len(match); i += 2 {
			if match[i] >= 0 {
				start = from + match[i]
				end = from + match[i+1]
			}
		}
	}
	if start == end || reference().MatchString(Untag(text[start:end])) {
		return 0, 0
	}
	if r.needsGenerated && !looksGenerated(text[start:end]) {
		return 0, 0
	}
	return start, end
}
