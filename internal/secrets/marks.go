package secrets

import (
	"crypto/sha256"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Until a report is rendered, a mark is Masked and a tag: one private-use
// character that counts the secrets. Only the finished text says in which order
// the reader meets them, so [Number] then turns the tags into numbers.
const (
	// sharedTag is for secrets that are not told apart.
	sharedTag rune = 0xF0000
	// The tags of declared values come next, and then those of a Masker.
	firstDeclaredTag = sharedTag + 1
	firstFoundTag    = firstDeclaredTag + maxDeclared
	lastTag          = 0xFFFFD
	// tagLead is the first byte of every tag.
	tagLead = 0xF3
	// maxNumber is the last number that takes no more bytes than a tag, so that the budget holds.
	maxNumber = 999
)

// SharedMark is the mark of secrets that are not told apart. It gets no number.
const SharedMark = Masked + string(sharedTag)

func markOf(tag rune) string { return Masked + string(tag) }

// A Masker masks the texts of one report, and gives equal secrets equal marks.
// Any goroutine may use it.
type Masker struct {
	known knownValues
	// digests and declared are set by ForPart.
	digests  Digests
	declared Declared

	mutex sync.Mutex
	tags  map[[sha256.Size]byte]rune
}

// NewMasker returns a Masker that also masks the values of the variables with
// secret names in an environment of NAME=VALUE pairs.
func NewMasker(environment []string) *Masker {
	return &Masker{known: valuesIn(environment), tags: map[[sha256.Size]byte]rune{}}
}

// Mask returns text with a mark for each secret. A nil Masker is like [Mask].
func (m *Masker) Mask(text string) string {
	if m == nil {
		return Mask(text)
	}
	text = m.known.replace(text, m.mark)
	// A format may have decoded a secret that the output spells in another way.
	text = m.digests.find(text).replace(text, m.mark)
	text = m.declared.replace(text)
	return replaceSecrets(text, m.mark)
}

func (m *Masker) mark(secret string) string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	key := sha256.Sum256([]byte(secret))
	tag, ok := m.tags[key]
	if !ok {
		tag = firstFoundTag + rune(len(m.tags))
		if tag > lastTag {
			return SharedMark
		}
		m.tags[key] = tag
	}
	return markOf(tag)
}

// HasMark reports whether pith has masked something in a text that is not numbered yet.
func HasMark(text string) bool { return Untag(text) != text }

// Untag makes every mark plain Masked, which is the same in every run.
func Untag(text string) string { return replaceTags(text, func(rune) string { return "" }) }

// Number makes the marks of a finished text ***#1, ***#2 and so on, or plain
// Masked if they all stand for one secret. The text does not grow.
func Number(text string) string {
	numbers := map[rune]int{}
	numbered := replaceTags(text, func(tag rune) string {
		if tag == sharedTag {
			return ""
		}
		if numbers[tag] == 0 {
			numbers[tag] = len(numbers) + 1
		}
		if numbers[tag] > maxNumber {
			return ""
		}
		return "#" + strconv.Itoa(numbers[tag])
	})
	if len(numbers) == 1 {
		return Untag(text)
	}
	return numbered
}

func replaceTags(text string, replacement func(tag rune) string) string {
	if strings.IndexByte(text, tagLead) < 0 {
		return text
	}
	var replaced strings.Builder
	done := 0
	for at, r := range text {
		if r >= sharedTag && r <= lastTag && strings.HasSuffix(text[:at], Masked) {
			replaced.WriteString(text[done:at] + replacement(r))
			done = at + utf8.RuneLen(r)
		}
	}
	return replaced.String() + text[done:]
}
