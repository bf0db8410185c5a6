package templates

import (
	"slices"
	"testing"

	"github.com/pith/pith/pipeline"
)

func find(level pipeline.Level, texts ...string) []Cluster {
	var groups []*pipeline.Group
	for _, text := range texts {
		groups = append(groups, &pipeline.Group{Level: level, Text: text, Count: 1})
	}
	return Find(groups)
}

func TestLinesThatDifferInAUserAreOneTemplate(t *testing.T) {
	clusters := find(pipeline.Error, "no key for user ann", "the disk is full", "no key for user bob")
	if len(clusters) != 1 || !slices.Equal(clusters[0].Members, []int{0, 2}) {
		t.Fatalf("clusters: %+v", clusters)
	}
	if variety := clusters[0].Variety; len(variety) != 1 || variety[0].Label != "user" || len(variety[0].Values) != 2 {
		t.Errorf("variety: %+v", variety)
	}
}

func TestPlainWordsAreNoValues(t *testing.T) {
	if clusters := find(pipeline.Info, "the feed of stock has started", "the feed of stock has stopped", "the feed of stock has paused"); len(clusters) > 0 {
		t.Errorf("clusters: %+v", clusters)
	}
}
