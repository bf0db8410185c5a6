package python

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

type troubleKind uint8

const (
	// interruption is Ctrl-C or pytest.exit.
	interruption troubleKind = iota
	internal
	conftest
	// crash is the interpreter's own, and timeout is pytest-timeout ending it.
	crash
	timeout
)

// A trouble is an error of the run as a whole.
type trouble struct {
	kind   troubleKind
	record *pipeline.Record
	traceback
	// over says that the last line has been taken.
	over bool
}

func newTrouble(title string, line *pipeline.Line, kind troubleKind) *trouble {
	t := &trouble{kind: kind, record: pipeline.NewRecord(pipeline.Entry, pipeline.Error, title)}
	t.record.Cover(line)
	t.native = kind == internal || kind == timeout
	return t
}

// beginTrouble looks for the start of one, which may stand behind the dots.
func (s *session) beginTrouble(line *pipeline.Line) bool {
	text := line.Text
	switch fatal := strings.Index(text, fatalError); {
	case strings.HasPrefix(text, conftestTrouble):
		s.trouble = newTrouble(text, line, conftest)
		s.ended = !s.started
	case strings.Contains(text, internalError):
		s.trouble = newTrouble("INTERNALERROR", line, internal)
		s.partial = true
		s.trouble.take(line)
	case fatal >= 0:
		s.trouble = newTrouble(text[fatal:], line, crash)
	case isTimeout(text):
		s.trouble = newTrouble("Timeout", line, timeout)
	default:
		return false
	}
	return true
}

func isTimeout(text string) bool {
	return strings.HasSuffix(text, "+++") && strings.Contains(text, "+++ Timeout +++")
}

// isTimeoutBanner knows the line above each thread's stack, and the closing one.
func isTimeoutBanner(text string) bool { return strings.HasPrefix(text, "~") || isTimeout(text) }

// take adds line if it belongs to the trouble.
func (t *trouble) take(line *pipeline.Line) bool {
	text := line.Text
	place, _, isPlace := scan.Place(text)
	indented := scan.Indent(text) > 0 || text == ""
	looksLikeFrame := indented || isPlace || text[0] == '<'
	inFrame := looksLikeFrame && t.message.Empty()
	switch {
	case t.over:
		return false
	case t.kind == internal:
		_, rest, ok := strings.Cut(text, internalError)
		if !ok {
			return false
		}
		t.add(strings.TrimPrefix(rest, " "), line.Number)
	case t.kind == conftest && (strings.HasPrefix(text, "E ") || inFrame):
		t.add(text, line.Number)
	case t.kind == interruption && isPlace:
		t.record.Say(place.String(), pipeline.Clue)
	case t.kind == interruption && strings.HasPrefix(text, "(to show a full traceback"):
	case t.kind == crash && (indented || scan.HasPrefix(text, "Thread 0x", "Current thread", "Extension modules: ")):
		if file, ok := scan.Between(text, `  File "`, `"`); ok && !isLibrary(file) && len(t.record.Detail.Quotes) < trace.MaxFrames {
			t.record.Add(line, pipeline.Clue)
		}
	case t.kind == timeout && (indented || isTimeoutBanner(text)):
		t.over = isTimeout(text)
		if indented {
			t.add(text, line.Number)
		}
	default:
		return false
	}
	t.record.Cover(line)
	return true
}

func (s *session) endTrouble() {
	t := s.trouble
	s.trouble = nil
	if t == nil {
		return
	}
	if t.kind == internal && !t.message.Empty() {
		t.record.Note = t.record.Text
		t.record.Text = t.message.Quotes()[0].Text
	}
	if t.kind == conftest && !t.message.Empty() {
		// Pytest's own title says ImportError whatever was raised.
		t.record.Note = "while loading conftest"
		t.liftSyntaxError()
		t.record.Text = scan.Unindent(t.message.Quotes()[0].Text)
	}
	t.moveTo(&t.record.Detail)
	if running := s.run.Unfinished(); len(running) == 1 && t.kind != internal {
		t.record.Say("while running "+running[0].Text, pipeline.Clue)
	}
	s.out.Emit(t.record)
}
