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

func TestOneMessageIsOneTemplate(t *testing.T) {
	for name, lines := range map[string][]string{
		"units":         {"sent 900 bytes in <1 sec", "sent 2048 bytes (2.0 KB) in 00:12"},
		"hosts":         {"open www.shop.pl:443", "open db.prod.corp:5432", "open relay.xyz:80", "open 10.0.0.7:22"},
		"user":          {"accepted key for ann from 10.0.0.7", "accepted key for bob from 10.0.0.8"},
		"quoted":        {"the shelf 'top left' is stocked", "the shelf 'bottom' is stocked"},
		"assigned":      {`took lock tag="screen on" owner=null shared=true`, `took lock tag="sync" owner=7 shared=false`},
		"names":         {"worker3 has moved plan.pdf to eu-west-2a", "worker4 has moved notes.txt to us-east-1b"},
		"among hosts":   {"got a ping from a.example today", "got a ping from b.example today", "got a ping from c.example today", "got a ping from hub today"},
		"MAC addresses": {"lease for aa:bb:cc:dd:ee:ff", "lease for 00:1b:44:11:3a:b7"},
	} {
		if clusters := find(pipeline.Info, lines...); len(clusters) != 1 || len(clusters[0].Members) != len(lines) {
			t.Errorf("%s: %+v", name, clusters)
		}
	}
}

func TestDifferentMessagesStayApart(t *testing.T) {
	for _, pair := range []struct {
		level pipeline.Level
		a, b  string
	}{
		{pipeline.Error, "cannot find the module 'left-pad'", "cannot find the module 'react'"},
		{pipeline.Error, "db.internal:5432 refused the connection", "db.internal:5432 reset the connection"},
		{pipeline.Error, "bad value at cart.test.js:80", "bad value at tax.test.js:80"},
		{pipeline.Info, `time=1 level=info app=shop msg="cache warm"`, `time=2 level=info app=shop msg="cache cold"`},
		{pipeline.Info, "the job is now state=running", "the job is now state=lost"},
	} {
		if clusters := find(pair.level, pair.a, pair.b); len(clusters) > 0 {
			t.Errorf("%q and %q are one", pair.a, pair.b)
		}
	}
}

func TestDiagnosticsMergeOnTheirTellingName(t *testing.T) {
	for _, pair := range []struct {
		a, b  string
		isOne bool
	}{
		{"Property 'total' does not exist on type 'Cart'.", "Property 'total' does not exist on type 'Order'.", true},
		{`"Cart" has no attribute "total"`, `"Order" has no attribute "total"`, true},
		{"c.total undefined (type Cart has no field or method total)", "o.total undefined (type *Order has no field or method total)", true},
		{"Property 'total' does not exist on type 'Cart'.", "Property 'tax' does not exist on type 'Cart'.", false},
		{"Cannot find name 'foo'.", "Cannot find name 'bar'.", false},
		{"undefined: foo", "undefined: bar", false},
	} {
		clusters := FindDiagnostics([]*pipeline.Group{{Text: pair.a, Count: 1}, {Text: pair.b, Count: 1}})
		if (len(clusters) == 1) != pair.isOne {
			t.Errorf("%q and %q: %+v", pair.a, pair.b, clusters)
		}
	}
}

func FuzzTemplates(f *testing.F) {
	f.Add("sent 9 bytes to 'the hub' a.example:80", "Property 'a' of ‘B’")
	f.Fuzz(func(t *testing.T, a, b string) {
		groups := []*pipeline.Group{{Level: pipeline.Info, Text: a}, {Level: pipeline.Info, Text: b}, {Level: pipeline.Info, Text: a}}
		FindDiagnostics(groups)
		if clusters := Find(groups); len(clusters) != 1 || !slices.Contains(clusters[0].Members, 2) {
			t.Errorf("equal lines are apart: %+v", clusters)
		}
	})
}
