package templates

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// A slot is the variables that stand in a row.
type slot struct {
	// label is the word before them.
	label string
	// text holds those that are more than a number.
	text string
}

// slots has status codes in their text if asked.
func (t *template) slots(withCodes bool) []slot {
	var slots []slot
	previous := word{}
	for _, word := range t.words {
		if word.class >= value && previous.class < value {
			slots = append(slots, slot{label: previous.text})
		}
		isCode := word.class == number && scan.HasSuffix(previous.text, "status", "code", "errno")
		if word.class == value || isCode && withCodes {
			last := &slots[len(slots)-1]
			host, _ := splitPort(word.text)
			last.text = words.Join(" ", last.text, host)
		}
		previous = word
	}
	return slots
}

func clusterOf(members []*template) Cluster {
	var cluster Cluster
	slots := make([][]slot, len(members))
	// Nothing counts the codes of information, so they are known only of single lines.
	isInformation := members[0].Level == pipeline.Info
	withCodes := isInformation && !slices.ContainsFunc(members, func(t *template) bool { return t.Count > 1 })
	limit := maxListed
	if members[0].isCalm() {
		limit = maxExamples
	}
	for i, member := range members {
		cluster.Members = append(cluster.Members, member.index)
		slots[i] = member.slots(withCodes)
	}
	for at, slot := range slots[0] {
		var values tally
		for i, member := range members {
			values.add(slots[i][at].text, member.Count)
		}
		cluster.addVariation(slot.label, values, limit)
	}
	return cluster
}

func (c *Cluster) addVariation(label string, counted tally, limit int) {
	values := counted.values
	if len(values) < 2 || len(c.Variety) == maxVariations {
		return
	}
	slices.SortStableFunc(values, func(a, b pipeline.Value) int { return cmp.Compare(b.Count, a.Count) })
	listed := min(len(values), limit)
	c.Variety = append(c.Variety, pipeline.Variation{Label: label, Values: values[:listed], More: len(values) - listed})
}

// A tally counts the values of a variable.
type tally struct {
	// isExact keeps apart the values that differ only in a number.
	isExact bool
	values  []pipeline.Value
	index   map[uint64]int
}

func (t *tally) add(text string, count int) {
	if text == "" {
		return
	}
	if t.index == nil {
		t.index = map[uint64]int{}
	}
	key := hashWithoutNumbers(text)
	if t.isExact || scan.All(text, scan.IsDigit) {
		key = xxh3.HashString(text)
	}
	if _, seen := t.index[key]; !seen {
		t.index[key] = len(t.values)
		t.values = append(t.values, pipeline.Value{Text: text})
	}
	t.values[t.index[key]].Count += count
}
