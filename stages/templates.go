package stages

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxTemplated is how many groups are tried for merging, the largest first.
	maxTemplated = 2000
	// Lines of information that differ in one word are one kind once that word
	// takes so many values. A plain word needs more than a name does, because
	// "started" and "stopped" are not values.
	manyNames = 3
	manyWords = 6
	// minFixedWords keeps short lines from merging on too little.
	minFixedWords = 3
	// maxListed is how many values of a merged group are listed.
	maxListed = 24
)

// A template is a log line as words, some of which are variables.
type template struct {
	*group
	words []word
	// context is a hash of what else must be equal: level, lane, root cause.
	context uint64
}

type word struct {
	text     string
	variable bool
}

// mergeTemplates merges the log entries that differ only in a user, a host or a
// path, and returns the groups that are left. Errors and warnings merge on
// nothing else, so that those which mean different things stay apart.
func mergeTemplates(groups []*group) []*group {
	candidates := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		return g.Bulk || g.Role != pipeline.Entry || g.Claimed()
	})
	if len(candidates) > maxTemplated {
		slices.SortStableFunc(candidates, func(a, b *group) int { return cmp.Or(cmp.Compare(b.Level, a.Level), cmp.Compare(b.Count, a.Count)) })
		candidates = candidates[:maxTemplated]
		slices.SortStableFunc(candidates, byStart)
	}
	templates := make([]*template, len(candidates))
	for i, group := range candidates {
		templates[i] = newTemplate(group)
	}
	findVariableWords(templates)
	var order []uint64
	members := map[uint64][]*template{}
	for _, template := range templates {
		key := template.hash(-1)
		members[key] = append(members[key], template)
		if len(members[key]) == 2 {
			order = append(order, key)
		}
	}
	for _, key := range order {
		members[key][0].absorb(members[key])
	}
	return slices.DeleteFunc(groups, func(g *group) bool { return g.mergedInto != nil })
}

func newTemplate(group *group) *template {
	context := []byte{byte(group.Level)}
	if group.Aside {
		context = append(context, '~')
	}
	context = new(masker).append(context, group.Lane)
	for _, quote := range group.Detail.Quotes {
		if quote.Weight == pipeline.Cause {
			context = new(masker).append(context, quote.Text)
		}
	}
	return &template{group: group, words: splitWords(group.Text), context: xxh3.Hash(context)}
}

// hash stands for the template's fixed words, without the one at skip. Variables
// in a row count as one, as a list of any length does.
func (t *template) hash(skip int) uint64 {
	hash, afterVariable := t.context, false
	for i, word := range t.words {
		isVariable := word.variable || i == skip
		switch {
		case !isVariable:
			hash = mix(hash, xxh3.HashString(word.text))
		case !afterVariable:
			hash = mix(hash, 1)
		}
		afterVariable = isVariable
	}
	return hash
}

// findVariableWords marks a word as variable if many lines of information are
// equal but for it.
func findVariableWords(templates []*template) {
	const maxWords = 40
	type place struct {
		template *template
		at       int
	}
	places := map[uint64][]place{}
	for _, t := range templates {
		var fixed []int
		for i, word := range t.words {
			if !word.variable {
				fixed = append(fixed, i)
			}
		}
		if t.Level != pipeline.Info || t.Alarm >= pipeline.Alarming || len(fixed) <= minFixedWords || len(fixed) > maxWords {
			continue
		}
		for _, at := range fixed[1:] {
			key := t.hash(at)
			places[key] = append(places[key], place{t, at})
		}
	}
	for _, rivals := range places {
		if len(rivals) < manyNames {
			continue
		}
		values, needed := map[string]bool{}, manyNames
		for _, rival := range rivals {
			text := rival.template.words[rival.at].text
			values[text] = true
			if scan.All(text, scan.IsLetter) {
				needed = manyWords
			}
		}
		for _, rival := range rivals {
			rival.template.words[rival.at].variable = rival.template.words[rival.at].variable || len(values) >= needed
		}
	}
}

// absorb merges the members into t, which is the first of them, and lists what varied.
func (t *template) absorb(members []*template) {
	for at, word := range t.words {
		if word.variable && strings.ContainsFunc(word.text, unicode.IsLetter) {
			t.listValues(members, at)
		}
	}
	if t.variety != nil {
		t.variety.keepCodes()
	}
	for _, member := range members[1:] {
		if t.variety != nil && member.variety != nil {
			t.variety.addCodes(member.variety)
		}
		t.Identities = append(t.Identities, member.Identities...)
		t.Score = max(t.Score, member.Score)
		t.merge(member.group)
	}
}

// listValues adds a variation for the word at a place, unless it is only an ID.
func (t *template) listValues(members []*template, at int) {
	var (
		variation pipeline.Variation
		index     = map[string]int{}
		masker    masker
	)
	for _, member := range members {
		if len(member.words) != len(t.words) || !member.words[at].variable {
			continue
		}
		text := member.words[at].text
		kind := string(masker.append(nil, text))
		if _, seen := index[kind]; !seen {
			index[kind] = len(variation.Values)
			variation.Values = append(variation.Values, pipeline.Value{Text: text})
		}
		variation.Values[index[kind]].Count += member.Count
	}
	if len(variation.Values) < 2 || len(t.Variety) >= fewValues {
		return
	}
	if at > 0 && !t.words[at-1].variable {
		variation.Label = t.words[at-1].text
	}
	slices.SortStableFunc(variation.Values, byCount)
	variation.More = max(len(variation.Values)-maxListed, 0)
	variation.Values = variation.Values[:len(variation.Values)-variation.More]
	t.Variety = append(t.Variety, variation)
}
