package normalize

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// LabelOf returns the word that stands before a value: "status" of `"status": `.
func LabelOf(before string) string {
	const maxLabel = 30
	before = strings.TrimRight(before, ` "':=[(#-`)
	start := scan.SkipBack(before, len(before), func(c byte) bool { return scan.IsLetter(c) || c == '_' })
	return before[max(start, len(before)-maxLabel):]
}

// IsCode reports whether the value in text[start:end] is a status or error code, by its looks and
// by what stands around it.
func IsCode(text string, start, end int) bool {
	before, value, after := text[:start], text[start:end], text[end:]
	label := LabelOf(before)
	letters := scan.Skip(value, 0, scan.IsUpper)
	if letters > 0 {
		return before != "" && len(value)-letters >= 3 && scan.All(value[letters:], scan.IsDigit)
	}
	if !scan.All(value, scan.IsDigit) && !strings.HasPrefix(value, "0x") {
		return false
	}
	return isLabelledCode(before, label, value) || isHTTPStatus(before, label, value, after)
}

func isLabelledCode(before, label, value string) bool {
	switch lower := strings.ToLower(label); lower {
	case "exit", "rc":
		return true
	case "error":
		// In capitals it is a log level, and the number is part of the message.
		return label != "ERROR" && strings.HasSuffix(before, label+" ") || isVendorCode(before, label, value)
	default:
		return scan.HasSuffix(lower, "status", "code", "errno", "http", "signal", "sqlstate") || isVendorCode(before, label, value)
	}
}

// isVendorCode knows codes such as "ORA-00942".
func isVendorCode(before, label, value string) bool {
	hasPrefix := scan.All(label, scan.IsUpper) && strings.HasSuffix(before, label+"-")
	return hasPrefix && scan.Shaped(value, "09999") && len(value) == len("00942")
}

func isHTTPStatus(before, label, value, after string) bool {
	if len(value) != len("404") || !scan.HasPrefix(value, "4", "5") {
		return false
	}
	followsRequest := scan.HasSuffix(before, `HTTP/1.0" `, `HTTP/1.1" `, `HTTP/2.0" `)
	followsVerb := scan.HasSuffix(strings.ToLower(label), "returned", "answered", "responded")
	hasReason := scan.At(after, 0) == ' ' && scan.IsUpper(scan.At(after, 1)) && scan.IsLower(scan.At(after, 2))
	return followsRequest || followsVerb || hasReason
}

// AppendCodes appends the status and error codes of a line.
func AppendCodes(codes []byte, text string) []byte {
	start, end := NextVariable(text, 0)
	for start < len(text) {
		if IsCode(text, start, end) {
			codes = append(codes, text[start:end]...)
		}
		start, end = NextVariable(text, end)
	}
	return codes
}
