package sinks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// earlyNews is how many entries of each list come before the failures.
	earlyNews = 3
	// maxRepeatedNews bounds the lists whose entries are marked again below.
	maxRepeatedNews = 10
	// oneLineSize is the most bytes in the one-line report.
	oneLineSize = 400

	notRun  = "not run"
	changed = "changed"
	flaky   = "flaky"
)

// A changeList is a list of changes with its words for tests and for errors.
type changeList struct {
	changes        []pipeline.Change
	forTest, other string
	// repeated says that the entries also stand in the sections below.
	repeated bool
	tone     pipeline.Tone
}

func (l *layout) changeLists() []changeList {
	c := l.Changes
	return []changeList{
		{c.New, "new", "new", true, pipeline.Bad},
		{c.Changed, changed, changed, true, pipeline.Doubtful},
		{c.Fixed, "fixed", "gone", false, pipeline.Good},
		{c.NotRun, notRun, notRun, false, pipeline.Doubtful},
		{c.Flaky, flaky, "intermittent", false, pipeline.Doubtful},
		{c.NewWarnings, "new warning", "new warning", true, pipeline.Doubtful},
		{c.GoneWarnings, "gone warning", "gone warning", false, pipeline.Good},
	}
}

func (c changeList) word(change pipeline.Change) string {
	if change.Test {
		return c.forTest
	}
	return c.other
}

// tally writes "1 fixed, 2 gone".
func (c changeList) tally() string {
	counts := map[string]int{}
	for _, change := range c.changes {
		counts[c.word(change)]++
	}
	switch {
	case len(c.changes) > 0 && strings.HasSuffix(c.other, "warning"):
		return words.Count(len(c.changes), c.other)
	case c.forTest == c.other:
		return words.IfAny(len(c.changes), c.other)
	}
	return words.Join(", ", words.IfAny(counts[c.forTest], c.forTest), words.IfAny(counts[c.other], c.other))
}

// tally counts a list for the line of changes. What has changed is also flaky or
// still failing, so it is told within those counts, lest one test read as two.
func (l *layout) tally(list changeList) string {
	switch list.forTest {
	case changed:
		return ""
	case flaky:
		return list.tally() + pipeline.Parenthesize(words.IfAny(l.changedAndFlaky(), changed))
	}
	return list.tally()
}

func (l *layout) changedAndFlaky() (count int) {
	isFlaky := map[pipeline.Change]bool{}
	for _, change := range l.Changes.Flaky {
		isFlaky[change] = true
	}
	for _, change := range l.Changes.Changed {
		if isFlaky[change] {
			count++
		}
	}
	return count
}

// hasNews reports whether there is something to say that the input does not.
func (l *layout) hasNews() bool {
	if l.Changes == nil {
		return false
	}
	return l.Changes.BaseExit != nil || l.changedCounts() != "" ||
		slices.ContainsFunc(l.changeLists(), func(list changeList) bool { return len(list.changes) > 0 })
}

func (l *layout) base() string {
	if l.Changes.Base == 0 {
		return "another command's run"
	}
	if branch := l.Changes.BaseBranch; branch != "" {
		return "run " + strconv.Itoa(l.Changes.Base) + " of " + pipeline.Clip(branch, 60)
	}
	if l.Changes.Borrowed {
		return "run " + strconv.Itoa(l.Changes.Base) + " and another command's run"
	}
	return "run " + strconv.Itoa(l.Changes.Base)
}

// news lays out what has changed, with prefix before its first line.
func (l *layout) news(prefix string) []*pipeline.Node {
	c := l.Changes
	if c == nil {
		return nil
	}
	run := prefix + "run " + strconv.Itoa(c.Run)
	if c.Base == 0 && !l.hasNews() && c.Still == 0 {
		node := line(run+"; "+cmp.Or(l.otherFailures(), "nothing earlier to compare with"), rankRequired)
		node.EditStyle().IsFirstRun = c.OtherFailures == 0
		return []*pipeline.Node{node}
	}
	var (
		tallies []string
		lists   []*pipeline.Node
	)
	for _, list := range l.changeLists() {
		tallies = append(tallies, l.tally(list))
		if list.forTest == notRun && len(list.changes) > earlyNews {
			lists = append(lists, l.notRunCount())
		} else {
			lists = append(lists, l.changeNode(list))
		}
	}
	since := words.Join(", ", append(tallies, l.still(), l.otherNews())...)
	if c.BaseExit != nil {
		since = words.Join(", ", since, "exit status was "+strconv.Itoa(*c.BaseExit))
	}
	if since == "" {
		since = "nothing new or fixed"
	}
	if c.SameFiles && len(c.New)+len(c.Fixed)+len(c.Changed)+len(c.Flaky) > 0 {
		since += "; no file changed"
	}
	since = words.Join("; ", since, l.otherFailures())
	nodes := []*pipeline.Node{line(run+"; since "+l.base()+": "+since, rankRequired)}
	nodes[0].Style = &pipeline.Style{IsTitle: l.hasNews(), IsComparison: true}
	for _, caveat := range c.Caveats {
		nodes = append(nodes, line(caveat, rankNews))
	}
	nodes = append(nodes, line(l.resumed(), rankNews+earlyNews))
	return append(nodes, lists...)
}

// resumed keeps the failures that a broken build only hid from being blamed on its repair.
func (l *layout) resumed() string {
	const label = "new, but failed the same way when last run: "
	resumed := l.Changes.Resumed
	if len(resumed) == 0 {
		return ""
	}
	if len(resumed) > 1 && len(resumed) == len(l.Changes.New) {
		return label + "all " + words.Number(len(resumed))
	}
	var names []string
	for _, change := range resumed {
		names = append(names, pipeline.Clip(change.Name, l.lineWidth()))
	}
	return l.listNamed(label, names)
}

// notRunCount stands for a long list of what did not run, whose names would bury the reason.
func (l *layout) notRunCount() *pipeline.Node {
	c := l.Changes
	text := notRun + ": " + words.Count(len(c.NotRun), "earlier failure")
	if at := slices.IndexFunc(c.New, func(change pipeline.Change) bool { return !change.Test }); at >= 0 {
		text += ", behind " + pipeline.Clip(c.New[at].Name, l.lineWidth())
	}
	return withStyle(line(text, rankNews+earlyNews), pipeline.Style{Change: notRun})
}

func (l *layout) otherFailures() string {
	if l.Changes.OtherFailures == 0 {
		return ""
	}
	return words.Count(l.Changes.OtherFailures, "other known failure") + " not run"
}

func (l *layout) still() string {
	c, word := l.Changes, "recurring"
	if l.Counts.Failed > 0 {
		word = "still failing"
	}
	if c.Still == 0 {
		return ""
	}
	differently := words.IfAny(len(c.Changed)-l.changedAndFlaky(), changed)
	return words.IfAny(c.Still, word) + pipeline.Parenthesize(differently, "longest for "+words.Count(c.Longest, "run"))
}

func (l *layout) changeNode(list changeList) *pipeline.Node {
	node := &pipeline.Node{WithChildren: true, OneGap: true, Items: len(list.changes)}
	if len(list.changes) == 0 {
		return node
	}
	limit := l.budget / shortestLine
	if list.repeated {
		limit = maxRepeatedNews
	}
	// The sections below mark what is new. Only a few tests among others are worth naming twice.
	hasTests := slices.ContainsFunc(list.changes, func(change pipeline.Change) bool { return change.Test })
	standsOut := hasTests && l.Changes.Still > 0 && !l.turnedRed()
	if list.repeated && !l.isWhole && !standsOut {
		return node
	}
	if !list.repeated && !hasTests && l.turnedRed() {
		return node // What a green run logged is of no interest now.
	}
	kinds, listed := kindsOf(list.changes), 0
	for i, kind := range kinds[:min(len(kinds), limit)] {
		change, rank, ref := kind.first, rankMoreNews+i, ""
		// A small budget is better spent on the failure itself than on its name twice.
		if i < earlyNews && (!list.repeated || l.budget >= 8*usualWidth) {
			rank = rankNews + i
		}
		if change.Ref != "" {
			ref = " [ref " + change.Ref + "]"
		}
		name := pipeline.Clip(change.Name, l.lineWidth())
		if kind.count > 1 {
			name += " and " + words.Number(kind.count-1) + " more of its kind"
		}
		child := line(list.word(change)+": "+name+ref, rank)
		child.Style = &pipeline.Style{Tone: list.tone, Change: list.word(change), Reference: ref}
		if list.tone == pipeline.Bad {
			child.Style.Tone = l.toneOf(pipeline.Error)
		}
		child.From = listed
		listed += kind.count
		child.To = listed
		node.Children = append(node.Children, child)
	}
	word := list.word(list.changes[len(list.changes)-1])
	node.EditStyle().Change = word
	node.Gap = func(gap pipeline.Gap) string { return word + ": " + words.Number(gap.Count) + " more" }
	return node
}

// A changeKind is the changes that were one entry of their report, such as one error in many files.
type changeKind struct {
	first pipeline.Change
	count int
}

func kindsOf(changes []pipeline.Change) (kinds []changeKind) {
	byRef := map[string]int{}
	for _, change := range changes {
		at, isKnown := byRef[change.Ref]
		if !isKnown || change.Ref == "" {
			at = len(kinds)
			byRef[change.Ref] = at
			kinds = append(kinds, changeKind{first: change})
		}
		kinds[at].count++
	}
	return kinds
}

// troubles returns the failures and errors that history follows.
func (l *layout) troubles() (tests, errors []*pipeline.Group) {
	for _, group := range l.Groups {
		switch {
		case len(group.Identities) == 0 || group.Explained:
		case group.Level == pipeline.Fail:
			tests = append(tests, group)
		case group.Level == pipeline.Error:
			errors = append(errors, group)
		}
	}
	return tests, errors
}

// isOneLine reports whether "nothing changed" says it all. It does not for text
// that is read for its own sake, nor for a failure that nothing explains.
func (l *layout) isOneLine() bool {
	if l.Changes == nil || !l.Changes.Unchanged || l.options.Full || l.Ref == "" {
		return false
	}
	tests, errors := l.troubles()
	explained := len(tests) > 0 || slices.ContainsFunc(errors, func(g *pipeline.Group) bool { return g.Role != pipeline.WrapUp })
	if l.Has(pipeline.Tests, pipeline.Build) {
		return explained || !l.failed
	}
	return explained && !l.Has(pipeline.Content)
}

func (l *layout) oneLine() string {
	verdict := "no change since "
	if l.Changes.Identical {
		verdict = "identical to "
	}
	text := l.header() + "; run " + strconv.Itoa(l.Changes.Run) + ", " + verdict + l.base() + ": "
	tests, errors := l.troubles()
	var same, status string
	selector := pipeline.Fail
	switch {
	case len(tests)+len(errors) == 0:
		return text + words.Join(", ", words.IfAny(l.Counts.Passed, "passed"), "no failures", l.otherFailures()) + l.matchCount()
	case len(errors) == 0:
		same = words.Count(len(tests), "failure")
	case len(tests) == 0:
		same = words.Count(len(errors), "error")
		selector = pipeline.Error
	default:
		same = words.Count(len(tests), "failure") + " and " + words.Count(len(errors), "error")
	}
	exitedBadly := l.Exit != nil && l.Exit.Code != 0
	if l.Stopped() || len(tests) == 0 && exitedBadly {
		status = "; " + exitStatus(l.Summary)
	}
	if others := l.otherFailures(); others != "" {
		status += "; " + others
	}
	text += "the same " + same
	end := referrerOf(l.Summary).Bracketed(selector.String()) + status + l.matchCount()
	room := min(oneLineSize, l.budget) - len(text) - len(end) - len("\n")
	cause := firstCause(tests, room/2)
	return text + listNames(slices.Concat(tests, errors), room-len(cause)) + cause + end
}

// firstCause writes "; first cause: total is 4" in at most limit bytes, since the
// reader may never have seen the last run. An error's name says its cause already.
func firstCause(tests []*pipeline.Group, limit int) string {
	const label, shortest = "; first cause: ", 20
	width := limit - len(label)
	if len(tests) == 0 || width < shortest {
		return ""
	}
	reading := failure.Read(causesOf(tests)[0].Example)
	if len(reading.Gist) == 0 {
		return ""
	}
	return label + pipeline.Clip(messageOf(reading, reading.Gist, width/len(reading.Gist)), width)
}

// matchCount is what the one line says of the keep patterns, which history does not compare.
func (l *layout) matchCount() string {
	lines := 0
	for _, group := range l.Groups {
		if group.Level == pipeline.Keep {
			lines += group.Count
		}
	}
	if lines == 0 {
		return ""
	}
	return "; " + words.Count(lines, "line") + " matched --keep" + referrerOf(l.Summary).Bracketed(pipeline.Keep.String())
}

// listNames writes ": a, b and 5 more" in at most limit bytes.
func listNames(groups []*pipeline.Group, limit int) (list string) {
	const maxName = 120
	names, uses := "", map[string]int{}
	for _, group := range groups {
		uses[group.Text]++
	}
	for i, group := range groups {
		name := group.Text
		if group.Role != pipeline.Test || uses[name] > 1 {
			name = strings.TrimSpace(group.Name())
		}
		names = words.Join(", ", names, pipeline.Clip(name, maxName))
		longer := ": " + names
		if more := len(groups) - i - 1; more > 0 {
			longer += " and " + words.Number(more) + " more"
		}
		if len(longer) > limit {
			break
		}
		list = longer
	}
	return list
}
