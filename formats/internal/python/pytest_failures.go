package python

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// collectionScope holds the files that could not be imported. Pytest never
// names those that could.
const collectionScope = "collection"

const (
	// errorKey starts the key of a failure outside the test's own body.
	errorKey = "ERROR "
	// failureKey starts the other keys. It keeps one without a title from being empty.
	failureKey = "FAILED "
	// sessionName stands for the test of a failure that nothing names.
	sessionName = "test session"
	teardown    = "teardown"
)

// failureID identifies a failure by its title, since the section that explains
// it does not give its node ID. Tests of one name in several files share a
// title, and are told apart by their order.
func failureID(title string, errored bool) testrun.ID {
	if errored {
		return testrun.ID{Key: errorKey + title}
	}
	return testrun.ID{Key: failureKey + title}
}

// splitKey undoes failureID.
func splitKey(test *testrun.Test) (kind, title string) {
	kind, title, _ = strings.Cut(test.MatchKey(), " ")
	return kind, title
}

// nameFailure gives a failure its node ID. A test whose set-up fails does not
// run, so an error beside a failure of the same test is its teardown's.
func (s *session) nameFailure(failed *testrun.Test, nodeID string, errored bool) {
	if failed.Text == nodeID && nodeID != "" {
		return
	}
	failed.Text = cmp.Or(pipeline.Copy(nodeID), failed.Text, sessionName)
	_, title := splitKey(failed)
	other := s.run.Find(failureID(title, !errored))
	if other == nil || other.Text != nodeID {
		return
	}
	if !errored {
		failed = other
	}
	failed.Phase = cmp.Or(failed.Phase, teardown)
}

// readRecap reads a failure's line of the short summary, and returns nil for any other.
func (s *session) readRecap(line *pipeline.Line) *testrun.Test {
	word, rest, _ := strings.Cut(line.Text, " ")
	rest = withoutTiming(rest)
	status, _ := statusWord(word)
	var label string
	if status.level != pipeline.Fail {
		label, rest = cutSubtest(line.Text)
		if rest == "" {
			return nil
		}
	}
	nodeID, message := s.cutMessage(rest, status.errored)
	id := failureID(titleOf(nodeID)+label, status.errored)
	isTest := strings.Contains(nodeID, "::")
	var failed *testrun.Test
	if isTest || s.run.Find(id) != nil {
		failed = s.run.Recap(line, id)
	} else {
		// It may be a line of the message above, so it is the first to go if the totals disagree.
		failed = s.run.Result(line, id, pipeline.Fail)
	}
	s.noteAccount(failed)
	failed.Announce(line)
	s.nameFailure(failed, nodeID+label, status.errored)
	switch {
	case status.errored && !isTest && nodeID != "":
		failed.Scope = collectionScope
	case label != "":
		failed.Scope = subtestScope
	}
	s.quotesSummary = len(failed.Detail.Quotes) == 0
	if s.quotesSummary {
		failed.Say(message, pipeline.Cause)
	}
	if hasOnlyFailedSubtests(failed) {
		failed.Role = pipeline.Parent
	}
	return failed
}

// cutMessage splits "id - message", where the ID's parameters may hold a dash too.
func (s *session) cutMessage(text string, errored bool) (nodeID, message string) {
	nodeID, message, _ = strings.Cut(text, " - ")
	if !strings.Contains(nodeID, "[") {
		return nodeID, message
	}
	nodeID, message = cutParameters(text, func(id, rest string) bool {
		if !strings.HasPrefix(rest, "- ") {
			return false
		}
		isBalanced := strings.Count(id, "[") == strings.Count(id, "]")
		return isBalanced || s.run.Find(failureID(titleOf(id), errored)) != nil
	})
	return nodeID, strings.TrimPrefix(message, "- ")
}

func hasOnlyFailedSubtests(test *testrun.Test) bool {
	quotes := test.Detail.Quotes
	return len(quotes) == 1 && strings.HasPrefix(quotes[0].Text, "contains ") &&
		scan.HasSuffix(quotes[0].Text, " failed subtest", " failed subtests")
}

// cutSubtest reads "SUBFAILED[msg] (n=1) id" and the plugin's "[msg] (n=1) SUBFAIL id".
func cutSubtest(text string) (label, rest string) {
	at := strings.Index(text, ".py::")
	if at < 0 {
		return "", ""
	}
	at = strings.LastIndexByte(text[:at], ' ') + 1
	before, after, ok := strings.Cut(text[:at], "SUBFAIL")
	if !ok {
		return "", ""
	}
	label = strings.TrimSpace(before + strings.TrimPrefix(after, "ED"))
	if label != "" {
		label = " " + label
	}
	return label, text[at:]
}

// matchUntitled joins the traces and the IDs whose titles did not match:
// --tb=line prints none, and a plugin may print its own.
func (s *session) matchUntitled() {
	kindOf := func(test *testrun.Test) string {
		kind, _ := splitKey(test)
		return kind
	}
	s.run.MatchInOrder(kindOf, func(failed, explanation *testrun.Test) {
		_, title := splitKey(failed)
		_, heading := splitKey(explanation)
		if label, ok := strings.CutPrefix(heading, title+" "); ok {
			failed.Text += " " + label
			failed.Scope = subtestScope
		}
		failed.Phase = cmp.Or(explanation.Phase, failed.Phase)
		if failed.Recapped() && len(explanation.Detail.Quotes) > 0 {
			failed.Detail = pipeline.Detail{} // The trace has the summary's message in full.
		}
	})
}

// countExtra counts the teardowns of tests that passed, and each test's subtests after the first.
func countExtra(failures []*testrun.Test) int {
	extra := 0
	tornDown, parents := map[string]bool{}, map[string]bool{}
	for _, test := range failures {
		if test.Phase == teardown {
			tornDown[test.Text] = true
		}
		if test.Scope != subtestScope {
			continue
		}
		parent, _, _ := strings.Cut(test.Text, " ")
		if parents[parent] {
			extra++
		}
		parents[parent] = true
	}
	for _, test := range failures {
		if test.Phase != teardown {
			delete(tornDown, test.Text)
		}
	}
	return extra + len(tornDown)
}

// guessID makes an ID of a title and the file in which the trace starts.
func guessID(title, file, root string) string {
	if file == "" || title == "" || title == file {
		return title
	}
	if inside, ok := strings.CutPrefix(file, root); ok && root != "" {
		file = strings.TrimLeft(inside, `/\`)
	}
	end := strings.IndexAny(title+"[", "[ ")
	return strings.ReplaceAll(file, `\`, "/") + "::" + strings.ReplaceAll(title[:end], ".", "::") + title[end:]
}
