package secrets

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
)

const (
	declaration = "::add-mask::"
	maxDeclared = 1000
	// minDeclared keeps a mask for "1" or "on" from garbling all that follows.
	minDeclared = 3
)

// Declared masks the values that the output itself calls secret, with GitHub's
// "::add-mask::". The zero value knows none.
type Declared struct {
	tags     map[string]rune
	replacer *strings.Replacer
}

// Declares reports whether a line calls a value secret.
func Declares(text string) bool {
	// Nearly every line ends here.
	if !StartsAsCommand(text) && !MayHoldOlderCommand(text) {
		return false
	}
	command, _ := FindCommand(text)
	return command.IsMask()
}

// StartsAsCommand is a cheap test for a line such as "::add-mask::VALUE".
func StartsAsCommand(text string) bool { return scan.At(text, scan.Indent(text)) == ':' }

// MayHoldOlderCommand is a cheap test, on one line or many, for "##[add-mask]VALUE", which may stand anywhere.
func MayHoldOlderCommand(text string) bool { return strings.Contains(text, "##[") }

// Any reports whether a value has been declared.
func (d *Declared) Any() bool { return d.replacer != nil }

// Mask takes the next line, and returns it without the values declared so far.
func (d *Declared) Mask(text string) string {
	if !Declares(text) {
		return d.replace(text)
	}
	command, _ := FindCommand(text)
	d.addLines(command.Value)
	return d.replace(command.Head) + d.markOf(strings.TrimSpace(command.Value))
}

func (d *Declared) replace(text string) string {
	if d.replacer == nil {
		return text
	}
	return d.replacer.Replace(text)
}

func (d *Declared) markOf(value string) string { return markOf(cmp.Or(d.tags[value], sharedTag)) }

func (d *Declared) addLines(value string) {
	for line := range strings.Lines(value) {
		d.add(strings.TrimSpace(line))
	}
}

func (d *Declared) add(value string) {
	if len(value) < minDeclared || len(d.tags) == maxDeclared || d.tags[value] != 0 {
		return
	}
	if d.tags == nil {
		d.tags = map[string]rune{}
	}
	d.tags[strings.Clone(value)] = firstDeclaredTag + rune(len(d.tags))
	var pairs []string
	// Of two values that start alike, the longer must be tried first.
	for _, value := range slices.SortedFunc(maps.Keys(d.tags), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, value, d.markOf(value))
	}
	d.replacer = strings.NewReplacer(pairs...)
}
