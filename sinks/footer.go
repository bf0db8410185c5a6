package sinks

import (
	"slices"
	"strings"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// Below smallBudget, a report is brief about all but the causes. Passed tests,
// skipped tests, wrap-ups and other lines are counted together.
const smallBudget = 2000

// An omission is what is not shown of one level.
type omission struct {
	kinds, count, lines, parents, wrapUps int
	// uncounted says that there were more kinds than could be told apart.
	uncounted bool
	// ownsLines is false if an untrusted format had to leave all of the lines to the log.
	ownsLines bool
}

// standForOnlyLines lets the footer count a group as shown if the node of its only
// line is. It returns the groups that have such a node.
func (l *layout) standForOnlyLines(byLine map[int]*pipeline.Node) (groups []*pipeline.Group) {
	for _, group := range l.Groups {
		if node := byLine[group.First]; node != nil && group.Lines == 1 && !group.Bulk {
			l.nodes[group] = append(l.nodes[group], node)
			groups = append(groups, group)
		}
	}
	return groups
}

// linesOf counts a record that is only part of a line as a line.
func linesOf(group *pipeline.Group) int { return max(group.Lines, group.Count) }

func (o *omission) add(group *pipeline.Group) {
	o.lines += linesOf(group)
	o.ownsLines = o.ownsLines || group.Lines > 0
	o.uncounted = o.uncounted || group.Bulk
	switch {
	case group.Role == pipeline.Parent:
		o.parents += group.Count
	case group.Explained:
		o.wrapUps += group.Count
	default:
		o.kinds++
		o.count += group.Count
	}
}

// notShown returns the footer, which counts by level what the report leaves out.
func (l *layout) notShown() func(int) string {
	var (
		never   [pipeline.Levels]omission
		offered []*pipeline.Group
	)
	for _, group := range l.Groups {
		switch {
		case len(l.nodes[group]) > 0:
			offered = append(offered, group)
		// An outline answers for its own lines.
		case group.Role == pipeline.Item:
		case group == l.Leftover && len(l.Outlines) > 0 && !l.Has(pipeline.Tests, pipeline.Build):
		default:
			never[group.Level].add(group)
		}
	}
	ref := referrerOf(l.Summary)
	return func(int) string {
		omitted := never
		for _, group := range offered {
			if !slices.ContainsFunc(l.nodes[group], func(node *pipeline.Node) bool { return node.Shown }) {
				omitted[group.Level].add(group)
			}
		}
		var footer strings.Builder
		minor := 0
		for _, level := range []pipeline.Level{pipeline.Fail, pipeline.Error, pipeline.Keep, pipeline.Warn, pipeline.Skip, pipeline.Pass, pipeline.Info} {
			isOnlyWrapUps := omitted[level].count == 0 && level == pipeline.Error
			if l.budget < smallBudget && (level < pipeline.Keep || isOnlyWrapUps) {
				minor += omitted[level].lines
			} else if what := omitted[level].describe(level); what != "" {
				if omitted[level].ownsLines || !l.hasUntrusted() {
					what += ref.Bracketed(level.String())
				}
				footer.WriteString("not shown: " + what + "\n")
			}
		}
		if minor > 0 {
			footer.WriteString("not shown: " + words.Count(minor, "other line") + ref.Bracketed("") + "\n")
		}
		return footer.String()
	}
}

func (o omission) describe(level pipeline.Level) string {
	switch {
	case o.lines == 0:
		return ""
	case level == pipeline.Fail && o.count == 0:
		return words.Count(o.parents, "parent test")
	case level == pipeline.Fail:
		return words.Count(o.count+o.parents, "failed test")
	case o.wrapUps > 0:
		wrapUps := words.Count(o.wrapUps, "wrap-up line")
		o.wrapUps = 0
		if o.count == 0 {
			return wrapUps
		}
		return o.describe(level) + " and " + wrapUps
	case level == pipeline.Pass:
		return words.Count(o.count, "passed test")
	case level == pipeline.Skip:
		return words.Count(o.count, "skipped test")
	case level == pipeline.Info:
		return words.Count(o.lines, "other line")
	}
	noun := map[pipeline.Level]string{pipeline.Error: "error", pipeline.Warn: "warning", pipeline.Keep: "matched line"}[level]
	if o.uncounted || o.kinds == o.count {
		return words.Count(o.count, noun)
	}
	return words.Count(o.count, noun) + " of " + words.Count(o.kinds, "kind")
}
