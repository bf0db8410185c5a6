// Package templates finds the kinds of log line that are one message with
// different words in it: a user, a host or a path. Fingerprints have already
// folded those that differ only in numbers.
package templates

import (
	"slices"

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
	// In a short line, such as "Unpacking curl", a word needs still more.
	manyInShortLine = 20
	// minFixedWords keeps short lines from merging on too little, and
	// maxFixedWords keeps long ones from costing too much.
	minFixedWords = 3
	maxFixedWords = 40
	// A variable that one pass finds may reveal another in the next.
	maxPasses = 2
	// A cluster lists maxVariations of its variable words, with maxListed values each.
	// Of information, maxExamples are enough.
	maxVariations = 5
	maxListed     = 24
	maxExamples   = 5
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

// Find returns the clusters among groups. Errors and warnings cluster only on
// words that look like values, so that those which mean different things stay apart.
func Find(groups []*pipeline.Group) []Cluster {
	var clusters []Cluster
	for _, members := range partition(groups) {
		if len(members) > 1 {
			clusters = append(clusters, clusterOf(members))
		}
	}
	return clusters
}

// partition returns the groups of each template, in their order.
func partition(groups []*pipeline.Group) [][]*template {
	templates := make([]*template, len(groups))
	var words []word
	for i, group := range groups {
		words = appendWords(words[:0], group.Text)
		templates[i] = &template{Group: group, index: i, words: slices.Clone(words), context: contextOf(group)}
	}
	findVariableNames(templates)
	classes := partitionBy(templates, (*template).key)
	for range maxPasses {
		if !findVariableWords(classes) {
			break
		}
		classes = partitionBy(templates, (*template).key)
	}
	return classes
}

func partitionBy(templates []*template, keyOf func(*template) uint64) [][]*template {
	var classes [][]*template
	index := make(map[uint64]int, len(templates))
	for _, template := range templates {
		key := keyOf(template)
		if _, seen := index[key]; !seen {
			index[key] = len(classes)
			classes = append(classes, nil)
		}
		classes[index[key]] = append(classes[index[key]], template)
	}
	return classes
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

// key stands for the template's fixed words.
func (t *template) key() uint64 { return t.hash(value, -1) }

// keyWithoutNames stands for its plain words.
func (t *template) keyWithoutNames() uint64 { return t.hash(name, -1) }

// keyWithout stands for its fixed words but one.
func (t *template) keyWithout(at int) uint64 { return t.hash(value, at) }

// hash takes for variables the words from a class up, and the one at skip.
// Variables in a row count as one, as a list of any length does.
func (t *template) hash(from class, skip int) uint64 {
	hash, afterVariable := t.context, false
	for i := range t.words {
		isVariable := t.words[i].class >= from || i == skip
		switch {
		case !isVariable:
			hash = normalize.Mix(hash, t.words[i].hash)
		case !afterVariable:
			hash = normalize.Mix(hash, 1)
		}
		afterVariable = isVariable
	}
	return hash
}

// countBelow counts the words of lower classes.
func (t *template) countBelow(limit class) int {
	count := 0
	for i := range t.words {
		if t.words[i].class < limit {
			count++
		}
	}
	return count
}

func (t *template) isCalm() bool { return t.Level == pipeline.Info && t.Alarm < pipeline.Alarming }

// findVariableNames marks names as variables if lines of information are equal but for them.
func findVariableNames(templates []*template) {
	calm := slices.DeleteFunc(slices.Clone(templates), func(t *template) bool { return !t.isCalm() })
	for _, members := range partitionBy(calm, (*template).keyWithoutNames) {
		plainWords := members[0].countBelow(name)
		isEnough := plainWords >= minFixedWords || plainWords == minFixedWords-1 && len(members) >= manyWords
		if len(members) == 1 || !isEnough {
			continue
		}
		for _, member := range members {
			for i := range member.words {
				if member.words[i].class == name {
					member.words[i].class = value
				}
			}
		}
	}
}

// findVariableWords marks a word as variable if many lines of information are
// equal but for it. Lines that have a value in its place count among those.
// Classes are the templates by their keys. It reports whether it has marked any.
func findVariableWords(classes [][]*template) bool {
	type place struct {
		members []*template
		at      int
	}
	sizes, alternatives := map[uint64]int{}, map[uint64][]place{}
	for _, members := range classes {
		first := members[0]
		sizes[first.key()] = len(members)
		for at := range first.doubtfulWords {
			key := first.keyWithout(at)
			alternatives[key] = append(alternatives[key], place{members, at})
		}
	}
	var variables []*word
	for key, places := range alternatives {
		if len(places) < manyNames && sizes[key] < manyNames {
			continue
		}
		needed := manyNames
		switch {
		case places[0].members[0].isShort():
			needed = manyInShortLine
		case slices.ContainsFunc(places, func(p place) bool { return scan.All(p.members[0].words[p.at].text, scan.IsLetter) }):
			needed = manyWords
		}
		for _, place := range places {
			first := place.members[0]
			isAmongValues := sizes[key] >= manyNames && first.mayStandForValue(place.at)
			if len(places) >= needed || isAmongValues {
				variables = append(variables, nthFixed(place.members, first.fixedBefore(place.at))...)
			}
		}
	}
	for _, word := range variables {
		word.class = value
	}
	return len(variables) > 0
}

// doubtfulWords yields the places of the fixed words that may yet be variables,
// which are all but the first.
func (t *template) doubtfulWords(yield func(int) bool) {
	if !t.isCalm() || t.countBelow(value) > maxFixedWords {
		return
	}
	isFirst := true
	for i := range t.words {
		if t.words[i].class >= value {
			continue
		}
		if !isFirst && !yield(i) {
			return
		}
		isFirst = false
	}
}

// mayStandForValue reports whether a word may fill the place that a value has
// in other lines. One beside a variable is more likely an addition to the message.
func (t *template) mayStandForValue(at int) bool {
	followsVariable := at > 0 && t.words[at-1].class >= value
	precedesVariable := at+1 < len(t.words) && t.words[at+1].class >= value
	return !followsVariable && !precedesVariable && !t.isShort() && !isProse(t.words[at].text)
}

func (t *template) isShort() bool { return t.countBelow(value) <= minFixedWords }

func (t *template) fixedBefore(at int) int {
	return (&template{words: t.words[:at]}).countBelow(value)
}

// nthFixed returns a fixed word of each of the members, which have one key.
func nthFixed(members []*template, nth int) []*word {
	found := make([]*word, 0, len(members))
	for _, member := range members {
		seen := 0
		for i := range member.words {
			if member.words[i].class >= value {
				continue
			}
			if seen == nth {
				found = append(found, &member.words[i])
			}
			seen++
		}
	}
	return found
}
