package tables

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/formats/scan"
)

// The classes of cells that hold numbers. That of any other cell is its words.
const (
	amount     = "#"
	zero       = "#zero"
	highShare  = "#high"
	incomplete = "#incomplete"

	// highPercent is where a disk or a processor is close to full.
	highPercent = 85
)

// timeWords tell an age, which sets no row apart.
var timeWords = strings.Fields(`About Less than a an ago second seconds minute minutes hour hours day days week weeks month months year years`)

// classOf returns what a cell has in common with those that are like it.
func classOf(title, text string) string {
	if !scan.IsDigit(scan.At(text, 0)) {
		return wordsOf(text)
	}
	if number, isPercent := strings.CutSuffix(text, "%"); isPercent || strings.Contains(title, "%") {
		if share, err := strconv.ParseFloat(number, 64); err == nil && share >= highPercent {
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

func isCount(text string) bool { return text != "" && scan.Skip(text, 0, scan.IsDigit) == len(text) }

// wordsOf leaves out ages, and the words with digits other than an exit code such as "(137)".
func wordsOf(text string) string {
	words := slices.DeleteFunc(strings.Fields(text), func(word string) bool {
		isCode := word[0] == '(' && isCount(strings.Trim(word, "()"))
		return !isCode && strings.ContainsAny(word, "0123456789") || slices.Contains(timeWords, word)
	})
	if len(words) == 0 && text != "" {
		return amount
	}
	return strings.Join(words, " ")
}

func isNumeric(class string) bool { return strings.HasPrefix(class, amount) }
