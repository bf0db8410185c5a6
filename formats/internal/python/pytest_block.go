package python

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A block is what the FAILURES or ERRORS section says of one test.
type block struct {
	traceback
	failure *testrun.Test
	// title is the heading, which --tb=line does not print.
	title string
	// name stands for the test if no line gives its ID.
	name string
	// bare is the first line of a block of --tb=line, if that was only a reason.
	bare string
}

// A nesting counts the runs of pytest that are open in a test's captured output.
type nesting int

// holds reports whether a line is part of such a run. MayStart says that one can begin there.
func (n *nesting) holds(text string, mayStart bool) bool {
	title, _ := banner(text, '=')
	if mayStart && title == sessionTitle {
		*n++
	}
	if *n == 0 {
		return false
	}
	if _, ok := closingCount(title); ok {
		*n--
	}
	return true
}

func isCaptureTitle(text string) bool {
	title, ok := banner(text, '-')
	return ok && strings.HasPrefix(title, "Captured ")
}

func (b *block) read(line *pipeline.Line) {
	b.failure.Cover(line)
	if isCaptureTitle(line.Text) {
		b.captured = true
		return
	}
	b.add(line.Text, line.Number)
}

func (s *session) readFailure(line *pipeline.Line) formats.Verdict {
	switch title, isHeading := banner(line.Text, '_'); {
	case isHeading:
		s.beginBlock(title, line)
	case s.block != nil && s.block.title != "":
		s.block.read(line)
	case s.block == nil && scan.IsDeath(line.Text):
		return formats.Leave
	case !line.Blank() && !isPreamble(line.Text):
		s.readUntitled(line)
	}
	return formats.Take
}

func (s *session) beginBlock(title string, line *pipeline.Line) {
	s.endBlock()
	title = strings.TrimPrefix(title, "[doctest] ")
	var phase, scope string
	if rest, ok := strings.CutPrefix(title, "ERROR at "); ok {
		phase, title, _ = strings.Cut(rest, " of ")
	} else if file, ok := strings.CutPrefix(title, "ERROR collecting "); ok {
		title = strings.ReplaceAll(file, `\`, "/")
		scope = collectionScope
	}
	// A line of -v has the whole ID, so it stays the heading if there is one.
	failed := s.run.Explain(nil, failureID(title, s.errored))
	s.noteAccount(failed)
	failed.Cover(line)
	failed.Phase = strings.Clone(phase)
	failed.Scope = scope
	s.block = &block{failure: failed, title: pipeline.Copy(title)}
}

// readUntitled reads --tb=line, where a block ends with "file:line: message".
// Before pytest 9, that line is all of it.
func (s *session) readUntitled(line *pipeline.Line) {
	text := line.Text
	place, message, isPlace := scan.Place(text)
	isAbsolute := text[0] == '/' || scan.At(text, 1) == ':'
	mayEndBlock := isAbsolute || s.block == nil
	isPlace = isPlace && strings.HasPrefix(message, ": ") && mayEndBlock
	if s.block != nil && s.block.bare != "" {
		if !strings.HasSuffix(text, s.block.bare) {
			s.endBlock()
		} else if !isPlace {
			s.block.failure.Cover(line)
			s.endBlock()
			return
		}
	}
	if s.block == nil {
		s.beginBlock("", line)
		if !isPlace && !strings.HasPrefix(text, "E  ") {
			s.block.bare = pipeline.Copy(text)
		}
	}
	current := s.block
	switch {
	case isPlace:
		current.failure.Cover(line)
		if current.message.Empty() {
			current.loose = scan.Message{}
			current.message.Add(message[len(": "):], line.Number)
		}
		current.locate(place.String(), place.File, line.Number)
		current.name = pipeline.Copy(place.String())
		s.endBlock()
	case scan.Indent(text) > 0 && !current.captured:
		current.failure.Cover(line)
		current.add("E"+text[1:], line.Number)
	default:
		current.read(line)
	}
}

func (s *session) endBlock() {
	if s.block == nil {
		return
	}
	failed := s.block.failure
	if s.block.captured {
		failed.Detail = pipeline.Detail{} // The captured log repeats the live one.
	}
	s.block.moveTo(&failed.Detail)
	if failed.Text == "" {
		failed.Text = s.block.guessName(s.root)
	}
	if hasOnlyFailedSubtests(failed) {
		failed.Role = pipeline.Parent
	}
	s.block = nil
}

// guessName names the test with the best that the block knows.
func (b *block) guessName(root string) string {
	if b.title != "" && b.failure.Scope == "" {
		return guessID(b.title, b.testFile, root)
	}
	return cmp.Or(b.name, b.bare, b.title, sessionName)
}
