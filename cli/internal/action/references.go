package action

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/expand"
	"github.com/pith/pith/pipeline"
)

const (
	// maxLocated and maxStarts keep the table short under any budget.
	maxLocated = 100
	maxStarts  = 5
)

// whereInLog returns Markdown that tells the reader of a report where its references stand in the log.
// It holds nothing of the output but numbers.
func whereInLog(summary *pipeline.Summary, report string) string {
	if summary.Ref == "" || !strings.Contains(report, summary.Ref) {
		return ""
	}
	var rows strings.Builder
	for _, selector := range selectorsIn(report, summary.Ref) {
		if starts := startsOf(summary, selector); starts != "" {
			fmt.Fprintf(&rows, "| `%s` | %s |\n", selector, starts)
		}
	}
	text := "<details><summary>Find a reference in the log</summary>\n\n" +
		"The step's log has the whole output folded under `Output`, where `L120` is about 120 lines below that title.\n\n"
	if rows.Len() > 0 {
		text += "| Reference | Starts at |\n|---|---|\n" + rows.String() + "\n"
	}
	return text + "</details>\n"
}

// selectorsIn returns the distinct selectors that follow an ID in a report.
func selectorsIn(report, id string) (selectors []string) {
	for _, after := range strings.Split(report, "ref "+id+":")[1:] {
		end := strings.IndexFunc(after+" ", func(r rune) bool { return r != '-' && (r > 'z' || !scan.IsAlnum(byte(r))) })
		if len(selectors) < maxLocated && !slices.Contains(selectors, after[:end]) {
			selectors = append(selectors, after[:end])
		}
	}
	return selectors
}

// startsOf lists where the first groups of a selector start. It is empty for a selector of lines.
func startsOf(summary *pipeline.Summary, selector string) string {
	ref, err := expand.Parse(summary.Ref + ":" + selector)
	if err != nil {
		return ""
	}
	var lines []int
	hasMore := false
	for _, group := range summary.Groups {
		// The leftover group does not know where its lines are.
		if group != summary.Leftover && group.First > 0 && ref.NamesGroup(group) {
			lines = append(lines, group.First)
			hasMore = hasMore || group.Count > 1
		}
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	var starts []string
	for _, line := range lines[:min(len(lines), maxStarts)] {
		starts = append(starts, "`L"+strconv.Itoa(line)+"`")
	}
	if hasMore || len(lines) > maxStarts {
		return strings.Join(starts, ", ") + " and later"
	}
	return strings.Join(starts, ", ")
}
