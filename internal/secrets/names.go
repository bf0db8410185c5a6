package secrets

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
)

// A secrecy is what a name says about its value.
type secrecy uint8

const (
	public secrecy = iota
	// likeSession names hold what signs a user in, or a mere label.
	likeSession
	// likeKey names are also used for what is no secret, so only a generated value is one.
	likeKey
	// likeToken names hold generated values, or the symbols of a parser.
	likeToken
	// likePassword names hold anything that a person may choose.
	likePassword
)

// nameHints are in every name that is not public.
const nameHints = "pass|pw|secret|token|key|auth|cred|_pat|psk|salt|webhook|sess|.sid"

var (
	// qualifiers may follow the word that makes a name secret, as in SECRET_KEY_BASE.
	qualifiers = wordSet("base data value string str text plain raw b hex encoded hash digest confirm confirmation " +
		"old new current prod production staging dev test live ci v")
	secretKeys = wordSet("api secret access private priv account signing encryption encrypt master license licence client app " +
		"application auth ssh gpg pgp deploy session subscription shared hmac jwt aes admin service storage tls ssl")
	publicKeys = wordSet("public pub publishable cache primary foreign sort partition object idempotency row routing " +
		"project host s restore unique lookup map hash index")
	cursors = wordSet("page next prev previous continuation cursor sync pagination cancellation")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// wordsOf splits a name in any style into its words, in lower case and without digits.
func wordsOf(name string) (words []string) {
	for at := 0; at < len(name); {
		start := scan.Skip(name, at, func(c byte) bool { return !scan.IsLetter(c) })
		at = scan.Skip(name, scan.Skip(name, start, scan.IsUpper), scan.IsLower)
		if at > start {
			words = append(words, strings.ToLower(name[start:at]))
		}
	}
	return words
}

func secrecyOf(name string) secrecy {
	words := wordsOf(name)
	for len(words) > 1 && qualifiers[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return public
	}
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	switch {
	case name == "PASS" || name == "PWD":
		return likeKey // Also a count of tests, and the working directory.
	case name == "pass":
		return likeToken // Also a compiler's.
	case scan.HasSuffix(last, "password", "passwd", "passphrase", "passcode", "secret"),
		slices.Contains([]string{"pass", "pwd", "pw", "pgpass", "sshpass", "dbpass", "storepass", "keypass", "requirepass", "psk"}, last):
		return likePassword
	case strings.HasSuffix(last, "key"):
		return secrecyOfKey(before, last, name)
	case strings.HasSuffix(last, "token") && !cursors[before]:
		return likeToken
	case slices.Contains([]string{"auth", "credential", "credentials", "creds", "pat", "salt", "webhook"}, last):
		return likeKey
	case isSessionName(words):
		return likeSession
	}
	return public
}

func secrecyOfKey(before, last, name string) secrecy {
	if last != "key" {
		before = strings.TrimSuffix(last, "key")
	}
	switch {
	case before == "api" || before == "secret" || before == "access" || before == "private":
		return likePassword
	case secretKeys[before]:
		return likeToken
	case last == "key" && before != "" && isConstant(name) && !publicKeys[before]:
		return likeKey
	}
	return public
}

// isConstant reports whether a name is spelled like an environment variable's.
func isConstant(name string) bool { return name == strings.ToUpper(name) }

func isNameByte(c byte) bool { return scan.IsAlnum(c) || c == '_' || c == '-' || c == '.' }
