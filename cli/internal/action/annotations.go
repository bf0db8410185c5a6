package action

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// GitHub shows ten annotations of a level for a step, of 4,096 characters each.
const (
	maxAnnotations = 10
	maxMessage     = 4000
	maxTitle       = 200
	messageLines   = 12
	messageWidth   = 300
	// maxTried bounds the search for groups with a place in the workspace.
	maxTried = 200
)

// An annotation is a message that GitHub shows at a line of the change.
type annotation struct {
	level, title, message string
	// place is relative to the workspace, if there is one.
	place pipeline.Place
}

// annotationsOf returns those of a run's failures, errors and warnings that
// deserve GitHub's few places. The errors in a passing run's log get none.
func annotationsOf(summary *pipeline.Summary, w *workspace) []annotation {
	var errors, warnings []*pipeline.Group
	failed := summary.Failed()
	for _, group := range summary.Groups {
		switch {
		case group.Bulk || group.Explained || group.Role == pipeline.Parent || group.Role == pipeline.Item:
		case group.Level >= pipeline.Error && failed:
			errors = append(errors, group)
		case group.Level == pipeline.Warn && len(group.Places) > 0:
			warnings = append(warnings, group)
		}
	}
	return append(choose("error", errors, w), choose("warning", warnings, w)...)
}

// choose gives each cause and each diagnostic one annotation, what is new first, before any gets a second.
func choose(level string, groups []*pipeline.Group, w *workspace) []annotation {
	urgency := func(g *pipeline.Group) int {
		isResult := g.Role == pipeline.Test || g.Role == pipeline.Diagnostic
		return slices.Index([]bool{isResult && (g.Standing.New || g.Standing.Changed), isResult && !g.Standing.Flaky, isResult, true}, true)
	}
	slices.SortStableFunc(groups, func(a, b *pipeline.Group) int {
		return cmp.Or(cmp.Compare(repetition(a), repetition(b)), cmp.Compare(urgency(a), urgency(b)))
	})
	var first, further, unplaced []annotation
	for _, group := range groups[:min(len(groups), maxTried)] {
		if len(first) == maxAnnotations {
			break
		}
		a := annotation{level: level, title: titleOf(group), message: messageOf(group)}
		places := w.placesOf(group)
		switch {
		case len(places) > 0:
			a.place = places[0]
			first = append(first, a)
			// The detail is the first record's, and would mislead at other places.
			for _, a.place = range places[1:] {
				a.message = pipeline.Clip(group.Text, maxMessage)
				further = append(further, a)
			}
		case group.Role == pipeline.Test:
			first = append(first, a)
		case level == "error":
			unplaced = append(unplaced, a)
		}
	}
	if len(first) == 0 {
		first = unplaced
	}
	all := slices.Concat(first, further)
	return all[:min(len(all), maxAnnotations)]
}

// repetition is 1 for a test that another stands for.
func repetition(group *pipeline.Group) int {
	cause := group.Cause
	if cause == nil || cause.Example == group {
		return 0
	}
	return 1
}

func titleOf(group *pipeline.Group) string {
	title := "pith"
	if group.Role == pipeline.Test {
		title = group.Name()
	} else if group.Claimed() {
		title = strings.TrimSuffix(group.Tool.Title, " output")
	}
	title = pipeline.Clip(title, maxTitle)
	switch {
	case group.Standing.New:
		return title + " (new)"
	case group.Standing.Flaky:
		return title + " (flaky)"
	}
	return title
}

// messageOf returns the best lines of a group's detail, in their order.
func messageOf(group *pipeline.Group) string {
	best := group.Detail.Order()
	best = best[:min(len(best), messageLines)]
	slices.Sort(best)
	lines, indent := make([]string, len(best)), pipeline.MaxText
	for _, at := range best {
		indent = min(indent, scan.Indent(group.Detail.Quotes[at].Text))
	}
	reading := failure.Read(group)
	for i, at := range best {
		line := reading.Cut(at, messageWidth)
		lines[i] = line[min(indent, scan.Indent(line)):]
	}
	detail := strings.Join(lines, "\n")
	if group.Role == pipeline.Test {
		return cmp.Or(detail, words.Join(": ", "failed", group.Note))
	}
	return pipeline.Clip(words.Join("\n", strings.TrimSpace(group.Text), detail), maxMessage)
}
