// Package templates finds the kinds of log line that are one message with
// different words in it: a user, a host or a path. Fingerprints have already
// folded those that differ only in numbers.
package templates

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

const (
	// Lines of information that differ in one word are one kind once that word
	// takes so many values. A plain word needs more than a name does, because
	// "started" and "stopped" are not values.
	manyNames = 3
	manyWords = 6
	// minFixedWords keeps short lines from merging on too little, and
	// maxFixedWords keeps long ones from costing too much.
	minFixedWords = 3
	maxFixedWords = 40
	// A cluster lists maxVariations of its variable words, with maxListed values each.
	maxVariations = 5
	maxListed     = 24
)

// A Cluster is two or more groups that have one template.
type Cluster struct {
	// Members are indexes into the groups, in their order.
	Members []int
	// Variety lists the words that differ.
	Variety []pipeline.Variation
}

// A template is a log line as words, some of which are variables.
type template struct {
	*pipeline.Group
	index int
	words []word
	// context is a hash of what else must be equal: level, step, lane, root cause.
	context uint64
}

type word struct {
	text     string
	variable bool
}

// Find returns the clusters among groups. Errors and warnings cluster only on
// words that look like values, so that those which mean different things stay apart.
func Find(groups []*pipeline.Group) []Cluster {
	templates := make([]*template, len(groups))
	for i, group := range groups {
		templates[i] = &template{Group: group, index: i, words: splitWords(group.Text), context: contextOf(group)}
	}
	findVariableWords(templates)
	var shared []uint64
	members := map[uint64][]*template{}
	for _, template := range templates {
		key := template.hash(-1)
		if len(members[key]) == 1 {
			shared = append(shared, key)
		}
		members[key] = append(members[key], template)
	}
	clusters := make([]Cluster, len(shared))
	for i, key := range shared {
		clusters[i] = clusterOf(members[key])
	}
	return clusters
}

func contextOf(group *pipeline.Group) uint64 {
	context := []byte{byte(group.Level)}
	if group.Aside {
		context = append(context, '~')
	}
	if group.Echoed && group.Level > pipeline.Keep {
		context = append(context, '$')
	}
	context = normalize.Append(context, group.Lane)
	for _, quote := range group.Detail.Quotes {
		if quote.Weight == pipeline.Cause {
			context = normalize.Append(context, quote.Text)
		}
	}
	return xxh3.Hash(context)
}

// hash stands for the template's fixed words, without the one at skip. Variables
// in a row count as one, as a list of any length does.
func (t *template) hash(skip int) uint64 {
	hash, afterVariable := t.context, false
	for i, word := range t.words {
		isVariable := word.variable || i == skip
		switch {
		case !isVariable:
			hash = normalize.Mix(hash, xxh3.HashString(word.text))
		case !afterVariable:
			hash = normalize.Mix(hash, 1)
		}
		afterVariable = isVariable
	}
	return hash
}

// findVariableWords marks a word as variable if many lines of information are
// equal but for it.
func findVariableWords(templates []*template) {
	alternatives := map[uint64][]*word{}
	for _, template := range templates {
		for _, at := range template.doubtfulWords() {
			key := template.hash(at)
			alternatives[key] = append(alternatives[key], &template.words[at])
		}
	}
	for _, words := range alternatives {
		if len(words) >= manyNames && takeManyValues(words) {
			for _, word := range words {
				word.variable = true
			}
		}
	}
}

// doubtfulWords returns the places of the fixed words that may yet be variables.
func (t *template) doubtfulWords() []int {
	if t.Level != pipeline.Info || t.Alarm >= pipeline.Alarming {
		return nil
	}
	var fixed []int
	for i, word := range t.words {
		if !word.variable {
			fixed = append(fixed, i)
		}
	}
	if len(fixed) <= minFixedWords || len(fixed) > maxFixedWords {
		return nil
	}
	return fixed[1:]
}

func takeManyValues(words []*word) bool {
	values, needed := map[string]bool{}, manyNames
	for _, word := range words {
		values[word.text] = true
		if scan.All(word.text, scan.IsLetter) {
			needed = manyWords
		}
	}
	return len(values) >= needed
}

func clusterOf(members []*template) Cluster {
	var cluster Cluster
	for _, member := range members {
		cluster.Members = append(cluster.Members, member.index)
	}
	for at, word := range members[0].words {
		if !word.variable || !strings.ContainsFunc(word.text, unicode.IsLetter) {
			continue
		}
		variation := variationAt(members, at)
		if len(variation.Values) > 1 && len(cluster.Variety) < maxVariations {
			cluster.Variety = append(cluster.Variety, variation)
		}
	}
	return cluster
}

// variationAt lists the values of the word at a place. Those that differ only in an ID are one.
func variationAt(members []*template, at int) pipeline.Variation {
	var variation pipeline.Variation
	first := members[0]
	if at > 0 && !first.words[at-1].variable {
		variation.Label = first.words[at-1].text
	}
	index := map[string]int{}
	for _, member := range members {
		if len(member.words) != len(first.words) || !member.words[at].variable {
			continue
		}
		text := member.words[at].text
		kind := string(normalize.Append(nil, text))
		if _, seen := index[kind]; !seen {
			index[kind] = len(variation.Values)
			variation.Values = append(variation.Values, pipeline.Value{Text: text})
		}
		variation.Values[index[kind]].Count += member.Count
	}
	slices.SortStableFunc(variation.Values, func(a, b pipeline.Value) int { return cmp.Compare(b.Count, a.Count) })
	variation.More = max(len(variation.Values)-maxListed, 0)
	variation.Values = variation.Values[:len(variation.Values)-variation.More]
	return variation
}
