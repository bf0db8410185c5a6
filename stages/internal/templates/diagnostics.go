package templates

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

// memberWords stand before the name that a diagnostic is about.
var memberWords = []string{"property", "attribute", "field", "method", "member", "named", "argument", "parameter", "variant", "key"}

// A diagnostic is a message, split at the names that it quotes.
type diagnostic struct {
	// key stands for the message with only its telling name.
	key uint64
	// others are the other names, each with the word before it.
	others []slot
}

// FindDiagnostics returns the clusters of diagnostics that one change may have
// caused: they say the same of the same member, but of different types.
func FindDiagnostics(groups []*pipeline.Group) []Cluster {
	parsed := make([]diagnostic, len(groups))
	var candidates []*template
	for i, group := range groups {
		var ok bool
		parsed[i], ok = parseDiagnostic(group)
		if ok {
			candidates = append(candidates, &template{Group: group, index: i})
		}
	}
	var clusters []Cluster
	for _, members := range partitionBy(candidates, func(t *template) uint64 { return parsed[t.index].key }) {
		if len(members) == 1 {
			continue
		}
		var cluster Cluster
		for _, member := range members {
			cluster.Members = append(cluster.Members, member.index)
		}
		for at, other := range parsed[members[0].index].others {
			values := tally{isExact: true}
			for _, member := range members {
				values.add(parsed[member.index].others[at].text, member.Count)
			}
			cluster.addVariation(other.label, values, maxListed)
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}

// parseDiagnostic reports false if the message has no telling name, or no other.
func parseDiagnostic(group *pipeline.Group) (diagnostic, bool) {
	parsed := diagnostic{key: normalize.Mix(contextOf(group), xxh3.HashString(group.Scope+group.Note))}
	text, hasTellingName := group.Text, false
	// Go quotes nothing: "c.total undefined (type Cart has no field or method total)".
	if _, explanation, ok := strings.Cut(text, " undefined (type "); ok {
		owner, rest, ok := strings.Cut(explanation, " has no field or method ")
		parsed.key = normalize.Mix(parsed.key, xxh3.HashString(rest))
		parsed.others = []slot{{label: "type", text: owner}}
		return parsed, ok
	}
	for {
		before, quoted, after, ok := cutQuoted(text)
		parsed.key = normalize.Mix(parsed.key, xxh3.HashString(before))
		if !ok {
			return parsed, hasTellingName && len(parsed.others) > 0
		}
		before = strings.TrimRight(before, " ")
		label := before[scan.SkipBack(before, len(before), scan.IsLetter):]
		if slices.Contains(memberWords, strings.ToLower(label)) {
			hasTellingName = true
			parsed.key = normalize.Mix(parsed.key, xxh3.HashString(quoted))
		} else {
			parsed.others = append(parsed.others, slot{label: label, text: quoted})
		}
		text = after
	}
}

// cutQuoted cuts text around its first quotation. An apostrophe starts none.
func cutQuoted(text string) (before, quoted, after string, ok bool) {
	for at, r := range text {
		var closing string
		switch r {
		case '\'', '"', '`':
			closing = string(r)
		case '‘':
			closing = "’"
		}
		if closing != "" && !scan.IsAlnum(scan.At(text, at-1)) {
			quoted, after, ok = strings.Cut(text[at+len(closing):], closing)
			if ok {
				return text[:at], quoted, after, true
			}
		}
	}
	return text, "", "", false
}
