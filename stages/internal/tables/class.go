package tables

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/formats/scan"
)

// The classes of cells that hold numbers or names. That of any other cell is its words.
const (
	amount     = "#"
	name       = "#name"
	zero       = "#zero"
	highShare  = "#high"
	incomplete = "#incomplete"

	// fullPercent is where a disk is close to full, and busyPercent where one
	// process takes much of a machine.
	fullPercent = 85
	busyPercent = 50
)

// timeWords tell an age, which sets no row apart.
var timeWords = strings.Fields(`About Less than a an ago second seconds minute minutes hour hours day days week weeks month months year years`)

// classOf returns what a cell has in common with those that are like it.
func classOf(title, text string) string {
	if !scan.IsDigit(scan.At(text, 0)) {
		return wordsOf(text)
	}
	if number, isPercent := strings.CutSuffix(text, "%"); isPercent || strings.Contains(title, "%") {
		if share, err := strconv.ParseFloat(number, 64); err == nil && share >= highPercentOf(title) {
			return highShare
		}
		return amount
	}
	ready, wanted, isRatio := strings.Cut(text, "/")
	switch {
	case text == "0":
		return zero
	case isRatio && ready != wanted && isCount(ready) && isCount(wanted):
		return incomplete
	}
	return amount
}

func highPercentOf(title string) float64 {
	if strings.HasPrefix(title, "%") {
		return busyPercent
	}
	return fullPercent
}

func isCount(text string) bool { return scan.All(text, scan.IsDigit) }

// wordsOf leaves out ages and names.
func wordsOf(text string) string {
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return isName(word) || slices.Contains(timeWords, word) })
	if len(words) == 0 && text != "" {
		return name
	}
	return strings.Join(words, " ")
}

// isName reports whether a word is an ID, a path or a number. A state such as
// "Init:0/1" is not, nor is an exit code such as "(137)".
func isName(word string) bool {
	isCode := word[0] == '(' && isCount(strings.Trim(word, "()"))
	isState := scan.IsUpper(word[0]) && strings.Contains(word, ":")
	return !isCode && !isState && strings.ContainsAny(word, "0123456789-/._")
}

func isWords(class string) bool { return class != "" && !strings.HasPrefix(class, amount) }
