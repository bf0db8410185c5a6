package secrets

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// minKnown keeps a short value from garbling the words and numbers that contain it.
const minKnown = 6

// stockPasswords are the defaults of test services. They guard nothing, and are words that output needs.
var stockPasswords = wordSet("postgres postgresql mariadb secret example testing development localhost docker elastic rabbitmq minioadmin")

// knownValues are secrets wherever they stand, longest first.
type knownValues []string

func valuesIn(environment []string) (values knownValues) {
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		value = strings.TrimSpace(value)
		if !isSecretVariable(name, value) {
			// A URL under any name may have a password in it.
			if address, err := url.Parse(value); err == nil {
				password, _ := address.User.Password()
				values = values.with(password)
			}
			continue
		}
		for line := range strings.Lines(value) {
			if !strings.HasPrefix(line, "-----") {
				values = values.with(strings.TrimSpace(line))
			}
		}
	}
	return values.sorted()
}

func (k knownValues) sorted() knownValues {
	slices.SortFunc(k, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(k)
}

func isSecretVariable(name, value string) bool {
	if name == "PWD" || name == "OLDPWD" {
		return false
	}
	switch secrecyOf(strings.TrimSuffix(name, "_URL")) {
	case public:
		return false
	case likeSession:
		// Tools put the UUID of their own session in the environment, and in paths that output needs.
		return !isUUID(value) && likeSession.isSecret(value)
	case likeKey:
		return likeKey.isSecret(value)
	}
	isAddress := strings.HasSuffix(name, "_URL")
	return !isAddress && !reference().MatchString(value)
}

// with adds a value, also as JSON, a URL and base64 spell it.
func (k knownValues) with(value string) knownValues {
	word := strings.ToLower(value)
	if len(value) < minKnown || keywords[word] || stockPasswords[word] {
		return k
	}
	quoted := strconv.Quote(value)
	return append(k, value, quoted[1:len(quoted)-1], url.QueryEscape(value), base64.RawStdEncoding.EncodeToString([]byte(value)))
}

func (k knownValues) replace(text string, mark func(secret string) string) string {
	for _, value := range k {
		if !strings.Contains(text, value[:minKnown]) {
			continue
		}
		if strings.Contains(text, value) {
			text = strings.ReplaceAll(text, value, mark(value))
		}
		text = replaceClipped(text, value, mark)
	}
	return text
}

// replaceClipped masks the start of a value whose end was cut off.
func replaceClipped(text, value string, mark func(secret string) string) string {
	head, tail, isClipped := scan.CutLast(text, pipeline.Ellipsis)
	if !isClipped {
		return text
	}
	for size := min(len(value), len(head)); size >= minKnown; size-- {
		if kept, ok := strings.CutSuffix(head, value[:size]); ok {
			return kept + mark(value) + pipeline.Ellipsis + tail
		}
	}
	return text
}
