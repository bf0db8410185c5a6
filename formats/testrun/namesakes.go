package testrun

import (
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/pipeline"
)

// namesakes numbers the failures that share a name but not a cause, since the
// later stages take one name in one scope for one failure. A test that is
// repeated and fails in the same way keeps its number.
type namesakes struct {
	// causes counts the causes of each name, and numbers has the number of each
	// pair of name and cause. Both go by hashes.
	causes, numbers map[uint64]int
	// endings counts the scopes that have ended. It tells apart the tests whose
	// scope is not known yet.
	endings uint64
}

// suffix returns what to add to a failure's name: nothing for the first cause,
// " #2" for the second.
func (n *namesakes) suffix(failure *Test) string {
	scope := n.endings
	if failure.Scope != "" {
		scope = xxh3.HashString(failure.Scope)
	}
	name := xxh3.HashStringSeed(failure.Text, scope)
	cause := hashCause(failure.Detail, xxh3.HashStringSeed(failure.Definition, name))
	if n.numbers == nil || len(n.numbers) >= MaxHeld && n.causes[name] == 0 {
		// Namesakes stand close together, so the older names can go.
		n.causes = map[uint64]int{}
		n.numbers = map[uint64]int{}
	}
	number, known := n.numbers[cause]
	if !known {
		n.causes[name]++
		number = n.causes[name]
		if len(n.numbers) < 2*MaxHeld {
			n.numbers[cause] = number
		}
	}
	if number == 1 {
		return ""
	}
	return " #" + strconv.Itoa(number)
}

// hashCause hashes the message and the place, or the output if there is neither.
func hashCause(detail pipeline.Detail, seed uint64) uint64 {
	cause, output := seed, seed
	for _, quote := range detail.Quotes {
		if quote.Weight <= pipeline.Clue {
			cause = xxh3.HashStringSeed(quote.Text, cause)
		} else {
			output = xxh3.HashStringSeed(quote.Text, output)
		}
	}
	if cause == seed {
		return output
	}
	return cause
}
