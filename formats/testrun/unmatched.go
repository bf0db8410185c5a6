package testrun

import "github.com/pith/pith/pipeline"

// accountLines is about a screenful. A longer account adds only the test's output.
const accountLines = 40

// Shorten keeps the best lines of a finished account of a failure.
func Shorten(detail *pipeline.Detail) { detail.Trim(accountLines) }

// MatchInOrder is for a runner whose explanations may lack the test's name. It
// gives each explanation that no result or recap names to the next failure of
// the same kind that has none. It calls prepare before it joins the two.
func (r *Run) MatchInOrder(kindOf func(*Test) string, prepare func(failure, explanation *Test)) {
	tests := r.Failures()
	explanations := map[string][]*Test{}
	for _, test := range tests {
		if test.isOnlyExplained() {
			kind := kindOf(test)
			explanations[kind] = append(explanations[kind], test)
		}
	}
	for _, test := range tests {
		if test.Explained() {
			continue
		}
		kind := kindOf(test)
		waiting := explanations[kind]
		if len(waiting) == 0 {
			continue
		}
		explanations[kind] = waiting[1:]
		prepare(test, waiting[0])
		test.Absorb(waiting[0])
	}
}

// FoldSurplus is for a runner whose tests can print what looks like the heading
// of an explanation. While there are more explanations than the runner counted
// failures, one that no result or recap names becomes output of the one before.
func (r *Run) FoldSurplus(failed int) {
	tests := r.Failures()
	surplus := r.counts.named.Failed - failed
	for _, test := range tests {
		if test.Explained() {
			surplus++
		}
	}
	var previous *Test
	for _, test := range tests {
		// Only an explained test can have printed a heading, unless none failed.
		mayBeOutput := test.isOnlyExplained() && (previous != nil || failed == 0)
		if surplus <= 0 || !mayBeOutput {
			previous = test
			continue
		}
		surplus--
		if previous == nil {
			r.Drop(test)
			continue
		}
		for i := range test.Detail.Quotes {
			test.Detail.Quotes[i].Weight = pipeline.Context
		}
		previous.Absorb(test)
	}
}

// MatchKey returns what the lines about the test have in common: its [ID.Key],
// or else its first name.
func (t *Test) MatchKey() string { return t.key.name }

func (t *Test) isOnlyExplained() bool {
	return t.Explained() && !t.Recapped() && !t.mentioned[resultMention]
}
