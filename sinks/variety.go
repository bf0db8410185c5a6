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
	if places := otherPlaces(entry.Group); places != "" {
		add(places, rankRound1)
	}
	sampled := map[int]bool{}
	for _, variation := range entry.Variety {
		rank := rankRound3
		if first := variation.Values[0]; variation.Code || first.Count > 1 || !scan.IsDigit(first.Text[0]) {
			rank = rankRound1
		}
		add(describe(variation), rank)
		for _, value := range variation.Values {
			if sample := value.Sample; sample.Line > 0 && !sampled[sample.Line] {
				sampled[sample.Line] = true
				add(strings.TrimSpace(sample.Text), rank+1)
			}
		}
	}
	if node.Items == 0 {
		node.Gap = nil
	}
	node.Children = append(lines, node.Children...)
}

// describe writes "status 503 x20, 502 x9".
func describe(variation pipeline.Variation) string {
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
	return cmp.Or(variation.Label, "values") + " " + strings.Join(values, ", ")
}

// otherPlaces writes "also at a.c:3, :9, b.c:4 and 20 more".
func otherPlaces(group *pipeline.Group) string {
	if group.Role == pipeline.Test || len(group.Places) < 2 {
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
