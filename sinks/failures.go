package sinks

import (
	"slices"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

func (l *layout) failures() *pipeline.Node {
	groups := l.listed(pipeline.Fail)
	slices.SortStableFunc(groups, byNews)
	entries := make([]entry, len(groups))
	for i, group := range groups {
		entries[i] = (entry{Group: group, rank: rankFailures + i})
		if i < leadGroups {
			entries[i].rank = rankLead + i
			entries[i].lead = true
		}
	}
	return l.section("FAILED ("+words.Number(len(groups))+"):", entries)
}
