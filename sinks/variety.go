package sinks

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// addVariety puts what differs between a group's records above its detail.
func (l *layout) addVariety(node *pipeline.Node, entry entry) {
	var lines []*pipeline.Node
	add := func(text string, rank int) {
		lines = append(lines, l.clipped(detailIndent, text, "", max(rank, entry.late, entry.rank+1)))
	}
	if inputs := l.spreadOverInputs(entry.Group); inputs != "" {
		add(inputs, rankRound1)
	}
	if places := otherPlaces(entry.Group); places != "" {
		add(places, rankRound1)
	}
	sampled, listed := map[int]bool{}, map[string]bool{}
	for _, variation := range entry.Variety {
		rank := rankRound3
		if first := variation.Values[0]; variation.Code || variation.Label == "port" || first.Count > 1 || !scan.IsDigit(first.Text[0]) {
			rank = rankRound1
		}
		if values := listValues(variation); !listed[values] && isTelling(variation) {
			listed[values] = true
			add(cmp.Or(variation.Label, "values")+" "+values, rank)
		}
		for _, value := range variation.Values {
			if sample := value.Sample; sample.Line > 0 && !sampled[sample.Line] {
				sampled[sample.Line] = true
				add(strings.TrimSpace(sample.Text), rank+1)
			}
		}
	}
	if isWidespread(entry.Group) {
		for nth, text := range l.fileLines(entry.Group) {
			lines = append(lines, line(detailIndent+text, max(rankRound1+nth, entry.late+nth, entry.rank+1)))
		}
	}
	if node.Items == 0 {
		node.Gap = nil
	}
	node.Children = append(lines, node.Children...)
}

// isTelling reports whether a reader can know what the values are. A bare
// number needs a noun before it.
func isTelling(variation pipeline.Variation) bool {
	if variation.Code || !scan.All(variation.Values[0].Text, scan.IsDigit) {
		return true
	}
	switch strings.ToLower(variation.Label) {
	case "", "of", "at", "in", "on", "to", "for", "from", "by", "with", "and", "or", "is", "was", "the", "a":
		return false
	}
	return true
}

// listValues writes "503 x20, 502 x9".
func listValues(variation pipeline.Variation) string {
	values := make([]string, len(variation.Values))
	for i, value := range variation.Values {
		values[i] = value.Text
		if variation.Values[0].Count > 1 {
			values[i] += " x" + words.Number(value.Count)
		}
	}
	if variation.More > 0 {
		values[len(values)-1] += " and " + words.Number(variation.More) + " more"
	}
	return strings.Join(values, ", ")
}

// otherPlaces writes "also at a.c:3, :9, b.c:4 and 20 more".
func otherPlaces(group *pipeline.Group) string {
	if group.Role == pipeline.Test || len(group.Places) < 2 || isWidespread(group) {
		return ""
	}
	const maxLength = 3 * usualWidth
	text, file, listed := "also at ", "", 1
	for _, place := range group.Places[1:] {
		if len(text) > maxLength {
			break
		}
		if first := group.Places[0]; place.File != first.File || place.Line != first.Line {
			place.Column = 0
		}
		if place.File == file {
			place.File = ""
		} else {
			file = place.File
		}
		listed++
		if !strings.HasSuffix(text, place.String()+", ") {
			text += place.String() + ", "
		}
	}
	text = strings.TrimSuffix(text, ", ")
	if more := group.Count - listed; more > 0 {
		text += " and " + words.Number(more) + " more"
	}
	return text
}
