package secrets

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// hintBits lets a search skip nearly every position, and tells little of a value.
const hintBits = 12

// Digests let another process find an environment's secrets in a text that has
// them, without being told the secrets.
type Digests struct {
	Salt   string   `json:"salt"`
	Values []Digest `json:"values"`
}

// A Digest stands for one spelling of a secret.
type Digest struct {
	Size int `json:"size"`
	// Hint is a short hash of its start, and Sum the SHA-256 of the salt and all of it.
	Hint uint64 `json:"hint"`
	Sum  []byte `json:"sum"`
}

// Digests returns those of the secrets of the Masker's environment.
func (m *Masker) Digests() Digests {
	d := Digests{Salt: rand.Text()}
	seed := xxh3.HashString(d.Salt)
	for _, value := range m.known {
		d.Values = append(d.Values, Digest{Size: len(value), Hint: hintOf(value, seed), Sum: d.sum(value)})
	}
	return d
}

func hintOf(text string, seed uint64) uint64 {
	return xxh3.HashStringSeed(text[:minKnown], seed) % (1 << hintBits)
}

func (d Digests) sum(value string) []byte {
	sum := sha256.Sum256([]byte(d.Salt + value))
	return sum[:]
}

// find returns the secrets that stand in text.
func (d Digests) find(text string) (found knownValues) {
	if len(d.Values) == 0 {
		return nil
	}
	var isHint [1 << hintBits]bool
	for _, digest := range d.Values {
		isHint[digest.Hint%(1<<hintBits)] = true
	}
	seed := xxh3.HashString(d.Salt)
	for ; len(text) >= minKnown; text = text[1:] {
		hint := hintOf(text, seed)
		if !isHint[hint] {
			continue
		}
		for _, digest := range d.Values {
			if digest.Hint != hint || digest.Size < minKnown || digest.Size > len(text) {
				continue
			}
			value := text[:digest.Size]
			if !slices.Contains(found, value) && bytes.Equal(d.sum(value), digest.Sum) {
				found = append(found, value)
			}
		}
	}
	return found.sorted()
}

// ForPart returns a Masker for any part of an output. It also masks the secrets
// that the digests stand for, and those that the rest of the output declares.
func (m *Masker) ForPart(output string, digests Digests) *Masker {
	part := NewMasker(nil)
	// Known in advance, a value is also masked where a report has cut off its end.
	part.known = slices.Concat(m.known, digests.find(output)).sorted()
	part.digests = digests
	for line := range strings.Lines(output) {
		// A timestamp or a lane may still stand in front.
		if command, _ := FindCommand(line[max(strings.Index(line, declaration), 0):]); command.IsMask() {
			part.declared.addLines(command.Value)
		}
	}
	return part
}

// TrimSecretStart cuts off the end of an output, if that is the start of a secret of the environment.
func (m *Masker) TrimSecretStart(output []byte) []byte {
	cut := 0
	for _, value := range m.known {
		for size := min(len(value)-1, len(output)); size >= minKnown && size > cut; size-- {
			if string(output[len(output)-size:]) == value[:size] {
				cut = size
			}
		}
	}
	return output[:len(output)-cut]
}

// OpenKeyStart returns the offset of the line that starts a private key, if text ends within one.
func OpenKeyStart(text string) (start int, isOpen bool) {
	if !MayHoldKey(text) {
		return 0, false
	}
	var key Key
	offset := 0
	for line := range strings.Lines(text) {
		if OpensKey(line) {
			key.Open()
			start = offset
		} else if key.Inside() {
			key.Mask(line)
		}
		offset += len(line)
	}
	return start, key.Inside()
}
