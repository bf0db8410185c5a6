package scan

import "strings"

// WithoutColour takes the colour codes out of decoded text, in which escape stands for ESC [.
func WithoutColour(text, escape string) string {
	if !strings.Contains(text, escape) {
		return text
	}
	parts := strings.Split(text, escape)
	for i := 1; i < len(parts); i++ {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(parts[i], "0123456789;"), "m"); ok {
			parts[i] = rest
		} else {
			parts[i] = escape + parts[i]
		}
	}
	return strings.Join(parts, "")
}
