package sinks

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// leadGroups is how many failures or errors show their message before the
	// others are even named.
	leadGroups = 3
	// shortestLine bounds how many groups could possibly fit a budget.
	shortestLine = 12
)

// listed returns the groups that belong in the section of a level.
func (l *layout) listed(level pipeline.Level) (groups []*pipeline.Group) {
	for _, group := range l.Groups {
		if group.Level == level && l.hasSection(level) && isListable(group) {
			groups = append(groups, group)
		}
	}
	return groups
}

func (l *layout) hasSection(level pipeline.Level) bool {
	return level == pipeline.Keep || slices.Contains(l.options.Preserve, level)
}

func isListable(group *pipeline.Group) bool {
	return !group.Bulk && group.Role != pipeline.Parent && group.Role != pipeline.Item
}

// byNews puts what is new first, then what has changed, then what is flaky.
func byNews(a, b *pipeline.Group) int {
	order := func(s pipeline.Standing) int {
		return slices.Index([]bool{s.New, s.Changed, s.Flaky, true}, true)
	}
	return cmp.Compare(order(a.Standing), order(b.Standing))
}

// A entry is a group with the rank of its line.
type entry struct {
	*pipeline.Group
	rank int
	// lead says that its first lines of detail come with it.
	lead bool
	// late is added to the ranks of its detail.
	late int
	// isRepeat says that an earlier line says the same.
	isRepeat bool
}

// countedTitle returns a section under a title such as "FAILED (7):".
func countedTitle(name, count string) *pipeline.Node {
	return &pipeline.Node{Text: name + " (" + count + "):", WithChildren: true, Style: &pipeline.Style{IsTitle: true, Count: count}}
}

// section lists the best entries in the order given, under a title.
func (l *layout) section(name, count string, entries []entry) *pipeline.Node {
	if limit := l.budget / shortestLine; len(entries) > limit {
		ranks := make([]int, len(entries))
		for i, entry := range entries {
			ranks[i] = entry.rank
		}
		slices.Sort(ranks)
		entries = slices.DeleteFunc(entries, func(c entry) bool { return c.rank > ranks[limit] })
	}
	section := countedTitle(name, count)
	for _, entry := range entries {
		section.Children = append(section.Children, l.groupNode(entry))
	}
	return section
}

func (l *layout) matches() *pipeline.Node {
	groups := l.listed(pipeline.Keep)
	entries := make([]entry, len(groups))
	for i, group := range groups {
		entries[i] = entry{Group: group, rank: rankMatches + i}
	}
	return l.section("MATCHED --keep", countKinds(groups), entries)
}

func countKinds(groups []*pipeline.Group) string {
	lines := 0
	for _, group := range groups {
		lines += linesOf(group)
	}
	return words.Count(len(groups), "kind") + ", " + words.Count(lines, "line")
}

// byImportance returns the indexes of groups in the order that they deserve
// showing: news, then those of the step that failed, then the first of each
// sort before the second of any.
func (l *layout) byImportance(groups []*pipeline.Group) []int {
	order, nth, seen := make([]int, len(groups)), make([]int, len(groups)), map[string]int{}
	tier := make([]int, len(groups))
	for i, group := range groups {
		sort := sortOf(group)
		order[i] = i
		nth[i] = seen[sort]
		seen[sort]++
		tier[i] = slices.Index([]bool{!group.Aside && !group.Explained, !group.Aside, true}, true)
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(byNews(groups[a], groups[b]), cmp.Compare(tier[a], tier[b]), cmp.Compare(nth[a], nth[b]),
			cmp.Compare(merit(groups[b]), merit(groups[a])))
	})
	return order
}

// merit puts what a format has read before log entries, and those by their score.
// A compiler's first error is its best, so theirs is the order of the input.
func merit(group *pipeline.Group) int {
	if group.Claimed() {
		return math.MaxInt
	}
	return group.Score
}

// sortOf returns what groups have in common that differ only in the names that
// they quote, or in how they end.
func sortOf(group *pipeline.Group) string {
	const length = 48
	var sort strings.Builder
	sort.Grow(length + utf8.UTFMax)
	quoted := false
	for _, r := range group.Text {
		switch {
		case sort.Len() >= length:
			return sort.String()
		case strings.ContainsRune("'`‘’‚‛“”", r), r == '"' && group.Role == pipeline.Diagnostic:
			quoted = !quoted
		case !quoted && (r < '0' || r > '9'):
			sort.WriteRune(r)
		}
	}
	return sort.String()
}
