package sinks

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	tag = "[pith] "
	// maxTitles is how many formats the header names.
	maxTitles = 3
)

// ReportOptions tune [ReportView].
type ReportOptions struct {
	// Preserve lists the levels that get a section of their own. The groups of
	// other levels compete for what is left.
	Preserve []pipeline.Level
	// Full gives the whole report even when nothing has changed.
	Full bool
	// Always gives at least a header where the budget is too small for the
	// counts, instead of an error.
	Always bool
}

// ReportView returns the standard view: counts, changes, failures, errors,
// matches, warnings, the last lines of a failed run, and the rest.
func ReportView(options ReportOptions) View {
	return func(summary *pipeline.Summary, budget int) *Page {
		l := &layout{Summary: summary, options: options, budget: budget, failed: summary.Failed(),
			nodes: map[*pipeline.Group][]*pipeline.Node{}, quoted: map[int]*pipeline.Node{}, repeats: map[*pipeline.Node]bool{}}
		if summary.Binary {
			return l.page(line(words.Join("; ", l.header(), exitStatus(summary)), rankRequired))
		}
		if !l.isOneLine() {
			return l.wholeOr(l.report, l.dropsContent)
		}
		report := l.page(withStyle(line(l.oneLine(), rankRequired), l.verdictStyle()), l.readBy())
		if l.failed || summary.Counts.Errors > 0 {
			return report
		}
		return l.wholeOr(func() *Page { return report }, nil)
	}
}

// A layout builds the tree of one report.
type layout struct {
	*pipeline.Summary
	options ReportOptions
	budget  int
	failed  bool
	// isWhole says that the input is being laid out as it came.
	isWhole bool
	// nodes holds the lines that would show each group.
	nodes map[*pipeline.Group][]*pipeline.Node
	// quoted holds, by number, the input lines that the sections would show.
	quoted map[int]*pipeline.Node
	said   said
	// repeats are the errors that only repeat an earlier line.
	repeats map[*pipeline.Node]bool
	// evidence is what a passage may show, and inPassage the errors that stand there.
	evidence  []rankedLine
	inPassage map[*pipeline.Group]bool
}

func line(text string, rank int) *pipeline.Node { return &pipeline.Node{Text: text, Rank: rank} }

func (l *layout) page(nodes ...*pipeline.Node) *Page {
	return &Page{Summary: l.Summary, Root: &pipeline.Node{Children: nodes}}
}

func (l *layout) report() *Page {
	page := l.page(line(l.header(), rankRequired))
	add := func(nodes ...*pipeline.Node) { page.Root.Children = append(page.Root.Children, nodes...) }
	add(l.news("")...)
	legend := line("", rankNews)
	add(withStyle(line(l.status(), rankRequired), l.verdictStyle()), line(l.failedSteps(), rankNews), legend)
	l.evidence = l.rankedEvidence()
	if l.failed {
		l.inPassage = l.takeIntoPassages(l.evidence)
	}
	failures := l.failures()
	l.remember(failures)
	add(failures, l.errors(), l.matches(), l.warnings())
	add(l.newLines())
	add(l.outlines()...)
	add(l.tables()...)
	figures := l.figures()
	if l.failed {
		add(l.rest()...)
		add(figures...)
	} else {
		add(figures...)
		add(l.rest()...)
	}
	if l.Transcript.IsJob {
		legend.Text = shortenPaths(page.Root, l.budget)
	}
	page.Footer = l.notShown()
	page.Limit = l.limit
	if l.options.Always {
		page.Fallback = func() *Page { return l.page(line(l.header(), rankRequired), line(l.status(), rankNews)) }
	}
	return page
}

// wholeOr offers an input that fits as it came, with report as its fallback.
func (l *layout) wholeOr(report func() *Page, rejects func(fallback *Page) bool) *Page {
	if !l.Transcript.Fits {
		return report()
	}
	whole := l.whole()
	whole.Fallback = report
	whole.PrefersShorter = l.Has(pipeline.Tests, pipeline.Build)
	whole.Rejects = rejects
	return whole
}

// whole is the input as it came, behind only what it cannot say itself.
func (l *layout) whole() *Page {
	page := l.page()
	l.isWhole = true
	defer func() { l.isWhole = false }()
	if l.hasNews() {
		page.Root.Children = append(l.news(tag), l.readBy())
	}
	if len(l.Inputs) > 1 && l.Counts.TestCounts != (pipeline.TestCounts{}) { // No file has the sum of the counts.
		page.Root.Children = append(page.Root.Children, withStyle(line(tag+l.status(), rankRequired), l.verdictStyle()))
	} else if status := exitStatus(l.Summary); status != "" && (l.Stopped() || l.Exit.Code != 0) {
		page.Root.Children = append(page.Root.Children, withStyle(line(tag+status, rankRequired), l.verdictStyle()))
	}
	page.Verbatim = l.Transcript.Whole
	return page
}

func (l *layout) header() string {
	size := " (" + words.Size(l.Bytes) + ")"
	if l.Binary {
		return tag + words.Join(", ", "binary data"+size, referrerOf(l.Summary)(""))
	}
	return tag + words.Join(", ", l.title(), l.inputCount(), words.Count(l.Lines, "line")+size, referrerOf(l.Summary)(""))
}

func (l *layout) title() string {
	var titles []string
	for _, tool := range l.Tools {
		isAside := tool.Family == pipeline.Content && len(l.Transcript.FailedSteps) > 0
		if tool.Family != pipeline.Logs && !isAside && !slices.Contains(titles, tool.Title) {
			titles = append(titles, tool.Title)
		}
	}
	if len(titles) > maxTitles {
		titles = l.untrustedFirst(titles)
		titles = append(titles[:maxTitles-1], strconv.Itoa(len(titles)-maxTitles+1)+" more")
	}
	if len(titles) == 0 {
		return "log"
	}
	return strings.Join(titles, " + ")
}

func (l *layout) hasUntrusted() bool {
	return slices.ContainsFunc(l.Tools, func(tool *pipeline.Tool) bool { return tool.Untrusted })
}

// readBy is the line that names a repository's formats on a page with no header. It is empty without them.
func (l *layout) readBy() *pipeline.Node {
	files := l.FormatFiles()
	if len(files) == 0 {
		return line("", rankNews)
	}
	return line(tag+"read by "+pipeline.Clip(strings.Join(files, ", "), l.lineWidth()), rankNews)
}

// untrustedFirst moves the titles that name a repository's file to where they are not cut off.
func (l *layout) untrustedFirst(titles []string) []string {
	var untrusted, others []string
	for _, title := range titles {
		if slices.ContainsFunc(l.Tools, func(tool *pipeline.Tool) bool { return tool.Untrusted && tool.Title == title }) {
			untrusted = append(untrusted, title)
		} else {
			others = append(others, title)
		}
	}
	return append(untrusted, others...)
}

// status is the line of counts.
func (l *layout) status() string {
	counts := l.Counts
	var tests string
	if l.Has(pipeline.Tests) || counts.TestCounts != (pipeline.TestCounts{}) {
		tests = words.Join(", ", words.IfAny(counts.Passed, "passed"), words.IfAny(counts.Failed, "failed"), words.IfAny(counts.Skipped, "skipped"))
		if tests == "" && !l.failed && !l.Running && l.Tests.Ran {
			tests = "no failures"
		}
		if tests != "" {
			tests = "tests: " + tests
		}
	}
	problems := l.errorCount()
	if !strings.Contains(problems, "warning") { // A tool's own count may have them.
		problems = words.Join(", ", problems, l.problems(pipeline.Warn, counts.Warnings, "warning"))
	}
	if unprinted := l.Unprinted.Errors + l.Unprinted.Warnings; unprinted > 0 {
		problems += fmt.Sprintf(" (the tool left out %d of them)", unprinted)
	}
	if tests+problems == "" && l.isKnownClean() {
		problems = "no errors or warnings"
	}
	status := words.Join("; ", tests, problems, exitStatus(l.Summary))
	if l.Running {
		return words.Join("; ", status, "no result yet")
	}
	return status
}

// isKnownClean reports whether a problem would have been noticed. In content, a
// table or a checker's list of places, it need not have been.
func (l *layout) isKnownClean() bool {
	isFindings := !l.Has(pipeline.Build) && l.listsPlaces()
	if l.failed || l.Running || isFindings || l.Has(pipeline.Content) || len(l.shownTables()) > 0 {
		return false
	}
	return !slices.ContainsFunc(l.Groups, func(g *pipeline.Group) bool { return g.Alarm >= pipeline.Alarming })
}

// failedSteps names the job and the steps that failed in it.
func (l *layout) failedSteps() string {
	const longestName, share = 80, 20
	maxName := min(longestName, l.budget/share)
	if len(l.Inputs) > 0 {
		return l.troubledInputs(maxName)
	}
	var names []string
	for _, step := range l.Transcript.FailedSteps {
		if name := pipeline.Clip(step.Name, maxName); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var job, steps string
	if l.Transcript.Job != "" {
		job = "job: " + pipeline.Clip(l.Transcript.Job, maxName)
	}
	if len(names) > 0 {
		steps = "failed step: " + strings.Join(names, "; then: ")
	}
	return words.Join("; ", job, steps)
}

// errorCount claims no number for an unknown tool, but quotes the tool's own if the budget has room.
func (l *layout) errorCount() string {
	const share = 10
	switch {
	case !l.ErrorsUncounted:
		return l.problems(pipeline.Error, l.Counts.Errors, "error")
	case l.Tally != "" && len(l.Tally) <= l.budget/share:
		return `the output says "` + l.Tally + `"`
	}
	return "errors"
}

// problems counts errors or warnings. Those within content have no section to
// carry their reference.
func (l *layout) problems(level pipeline.Level, count int, noun string) string {
	if count == 0 {
		return ""
	}
	if slices.ContainsFunc(l.Groups, func(g *pipeline.Group) bool { return g.Role == pipeline.Item && g.Level == level }) {
		return words.Count(count, noun) + referrerOf(l.Summary).Bracketed(level.String())
	}
	return words.Count(count, noun)
}

// exitStatus says how the run ended, if anything is known of that.
func exitStatus(summary *pipeline.Summary) string {
	switch exit := summary.Exit; {
	case exit != nil && exit.Reason != "":
		return "exit status " + strconv.Itoa(exit.Code) + " (" + exit.Reason + ")"
	case exit != nil && summary.CutOff:
		return "exit status " + strconv.Itoa(exit.Code) + " (output cut off)"
	case exit != nil:
		return "exit status " + strconv.Itoa(exit.Code)
	case summary.CutOff:
		return "output cut off before the end"
	}
	return ""
}

func (l *layout) outlines() (nodes []*pipeline.Node) {
	for _, outline := range l.Outlines {
		base, headline := rankContent, line(pipeline.Clip(words.Join(": ", l.InputAt(outline.Line).Name, outline.Headline), l.lineWidth()), rankRound1)
		switch {
		case slices.ContainsFunc(l.Transcript.FailedSteps, func(step pipeline.Step) bool { return step.Lines.Holds(outline.Line) }):
			base = rankLastLines
			headline.Rank = rankRound2
		case l.failed && l.Has(pipeline.Tests, pipeline.Build), len(l.Transcript.FailedSteps) > 0:
			// The reader of a failed run did not come for this content.
			base = rankOther
			headline.Rank = rankFaintEvidence
		}
		if outline.Root != nil {
			headline.Children = []*pipeline.Node{rerank(outline.Root, base)}
		}
		nodes = append(nodes, headline)
	}
	return nodes
}

// rerank returns a copy of a tree with its ranks moved into a band.
func rerank(root *pipeline.Node, base int) *pipeline.Node {
	// A node comes before those that need it, so its copy is known by then.
	copies := map[*pipeline.Node]*pipeline.Node{}
	var move func(*pipeline.Node) *pipeline.Node
	move = func(node *pipeline.Node) *pipeline.Node {
		moved := *node
		moved.Rank = base + node.Rank
		moved.LongerRank = base + node.LongerRank
		moved.Needs = copies[node.Needs]
		moved.Children = nil
		copies[node] = &moved
		for _, child := range node.Children {
			moved.Children = append(moved.Children, move(child))
		}
		return &moved
	}
	return move(root)
}
