package secrets

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

const (
	// maxKeyLines is above the length of the largest RSA and PGP keys.
	maxKeyLines = 400
	// maxKeyGap is how many lines in a row may lack key material: PEM's own
	// headers, or another writer's lines.
	maxKeyGap = 8
	// fullLine is the least key material on any line but the last.
	fullLine = 40
)

// MayHoldKey is a quick test of much text for a line that [OpensKey]. It
// searches by a rare letter.
func MayHoldKey(text string) bool { return strings.Contains(text, "VATE KEY") }

// OpensKey reports whether text starts a private key that goes on below it.
func OpensKey(text string) bool {
	_, rest, ok := scan.CutLast(text, "-----BEGIN ")
	return ok && strings.Contains(rest, "PRIVATE KEY") && !strings.Contains(rest, "-----END ")
}

// IsHeadlessKey reports whether text starts with a private key's material. A
// diff without context shows that, and not the line above.
func IsHeadlessKey(text string) bool {
	const maxMark, lengthField = len("<   "), len("MIIEv")
	if len(text) < maxMark+fullLine {
		return false
	}
	text = text[scan.Skip(text[:maxMark], 0, func(c byte) bool { return c < '0' || c == '<' || c == '>' }):]
	switch text[0] {
	case 'M': // The DER of RSA and PKCS #8, of elliptic curves, and of Ed25519.
		return strings.HasPrefix(text, "MII") && scan.HasPrefix(text[lengthField+1:], "IBADANBgkq", "IBAAK") ||
			scan.HasPrefix(text, "MHcCAQEE", "MIGkAgEBBD", "MIHcAgEBBE", "MIGHAgEAMB", "MIG2AgEAMB", "MIHuAgEAMB", "MC4CAQAwBQYDK2V")
	case 'b':
		return strings.HasPrefix(text, "b3BlbnNzaC1rZXktdjE") // openssh-key-v1
	}
	return false
}

// A Key masks the lines of a private key, which only their position gives away.
// The zero value is outside of any key.
type Key struct {
	linesLeft, gapLeft int
	// lead is what stood just before the last full line's material, by which the
	// short last line is found. It is nil unless the line before was full.
	lead *string
}

// Open says that a key's first line has been read.
func (k *Key) Open() { *k = Key{linesLeft: maxKeyLines, gapLeft: maxKeyGap} }

// Inside reports whether the next line needs Mask.
func (k *Key) Inside() bool { return k.linesLeft > 0 && k.gapLeft > 0 }

// Mask hides the key material in the next line. The line may have a prefix, or
// be a JSON event, and keeps that form.
func (k *Key) Mask(text string) string {
	k.linesLeft--
	if strings.Contains(text, "-----END ") {
		k.linesLeft = 0
	}
	start, end := longestRun(text)
	if end-start < fullLine && k.lead != nil {
		start = strings.LastIndex(text, *k.lead) + len(*k.lead)
		if *k.lead == "" {
			start = 0
		}
		end = scan.Skip(text, max(start, 0), isMaterial)
	}
	if end-start < fullLine && (k.lead == nil || start < len(*k.lead) || start == end) {
		k.gapLeft--
		return text
	}
	k.gapLeft = maxKeyGap
	k.lead = nil
	if end-start >= fullLine {
		k.lead = new(leadOf(text[:start]))
	}
	return text[:start] + SharedMark + text[end:]
}

func isMaterial(c byte) bool { return scan.IsAlnum(c) || c == '+' || c == '/' || c == '=' }

func longestRun(text string) (start, end int) {
	for at := 0; at < len(text); at++ {
		from := at
		at = scan.Skip(text, at, isMaterial)
		if at-from > end-start {
			start = from
			end = at
		}
	}
	if start == 0 && scan.At(text, 0) == '+' {
		start++ // It may be a diff's mark.
	}
	return start, end
}

// leadOf returns the end of a line's prefix, back to where a time or a number may vary.
func leadOf(prefix string) string {
	const maxLead = 10
	start := scan.SkipBack(prefix, len(prefix), func(c byte) bool { return !scan.IsDigit(c) })
	return strings.Clone(prefix[max(start, len(prefix)-maxLead):])
}
