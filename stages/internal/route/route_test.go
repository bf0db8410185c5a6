package route_test

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/route"
)

// tool returns a test runner that opens at "NAME start", and emits each line
// until "NAME end". It passes on the lines that start with "other".
func tool(name string) *formats.Format {
	return &formats.Format{
		Name: name, Family: pipeline.Tests, Signs: []formats.Sign{{Suffix: name + " start"}},
		Glue:  formats.Glue{{Start: name + " "}},
		Opens: func(line *pipeline.Line, _ iter.Seq[string]) bool { return line.Text == name+" start" },
		New: func(out *formats.Output) formats.Parser {
			return formats.ParserFunc(func(line *pipeline.Line) formats.Verdict {
				switch {
				case strings.HasPrefix(line.Text, "other"):
					return formats.Pass
				case line.Text == "panic":
					panic("on purpose")
				case line.Text == "too large":
					out.Refuse("too large")
				}
				out.EmitLine(line, pipeline.Entry, pipeline.Info)
				if line.Text == name+" end" {
					return formats.TakeLast
				}
				return formats.Take
			})
		},
	}
}

func split(input string) (lines []pipeline.Line) {
	var offset int64
	for text := range strings.Lines(input) {
		span := pipeline.Span{Start: offset, End: offset + int64(len(text))}
		line := pipeline.Line{Whole: strings.TrimSuffix(text, "\n"), Number: len(lines) + 1, Span: span}
		ci.Unwrap(&line)
		line.Mark, _ = ci.Mark(&line)
		lines = append(lines, line)
		offset = span.End
	}
	return lines
}

// tokenize returns the records that are not events.
func tokenize(registry formats.Registry, options route.Options, lines []pipeline.Line, batchSize int) (records []pipeline.Record, err error) {
	registry.Index().Mark(lines)
	collect := func(batch *pipeline.Batch) {
		for _, record := range batch.Records {
			if record.Body == nil || record.Event == pipeline.NoEvent {
				records = append(records, record)
			}
		}
	}
	machine := route.New(registry, options)
	for chunk := range slices.Chunk(lines, batchSize) {
		err = machine.Step(&pipeline.Batch{Lines: chunk}, collect)
		if err != nil {
			return nil, err
		}
	}
	err = machine.Flush(collect)
	return records, err
}

// expect checks who read what in batches of every size, and that each line is covered once and whole.
func expect(t *testing.T, registry formats.Registry, input string, want ...string) {
	t.Helper()
	lines := split(input)
	for size := 1; size <= len(lines); size++ {
		records, err := tokenize(registry, route.Options{}, slices.Clone(lines), size)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		coveredLines, coveredBytes := 0, 0
		for _, record := range records {
			got = append(got, record.Stretch.Tool.Name+": "+record.Text)
			coveredLines += record.Lines
			coveredBytes += int(record.Span.End - record.Span.Start)
		}
		if !slices.Equal(byFormat(got), byFormat(want)) {
			t.Fatalf("in batches of %d: got %q, want %q", size, got, want)
		}
		if coveredLines != len(lines) || coveredBytes != len(input) {
			t.Fatalf("covered %d of %d lines and %d of %d bytes", coveredLines, len(lines), coveredBytes, len(input))
		}
	}
}

// byFormat keeps only the order within each format, since the log holds an entry until it is complete.
func byFormat(readings []string) []string {
	return slices.SortedStableFunc(slices.Values(readings), func(a, b string) int {
		formatOfA, _, _ := strings.Cut(a, ":")
		formatOfB, _, _ := strings.Cut(b, ":")
		return strings.Compare(formatOfA, formatOfB)
	})
}

func TestWhoReadsEachLine(t *testing.T) {
	for _, c := range []struct {
		name, input string
		want        []string
	}{
		{"a stretch within a log", "x\na start\ny\na end\nz\n", []string{"logs: x", "a: a start", "a: y", "a: a end", "logs: z"}},
		{"a line passed on", "a start\nother\ny\n", []string{"a: a start", "logs: other", "a: y"}},
		{"a CI step ends a stretch", "a start\nRunning after_script\n", []string{"a: a start", "logs: Running after_script"}},
		{"lanes", "[x] a start\n[y] b start\n[x] 1\n[y] 2\n", []string{"a: a start", "b: b start", "a: 1", "b: 2"}},
		{"a prefix within a stretch", "a start\n[db] ready\n", []string{"a: a start", "a: [db] ready"}},
		{"a glued line", "a start\nloading...a end\nz\n", []string{"a: a start", "a: loading...", "a: a end", "logs: z"}},
		{"glued text passed on", "a start\nother...a end\n", []string{"a: a start", "a: a end"}},
		{"a glued opening", "loading...a start\ny\n", []string{"a: a start", "a: y"}},
		{"no opening within a word", "data start\n", []string{"logs: data start"}},
		{"a runner takes over", "a start\n$ next\nb start\n", []string{"a: a start", "a: $ next", "b: b start"}},
		{"a runner goes on", "a start\n$ next\nb start\na start\n", []string{"a: a start", "a: $ next", "a: b start", "a: a start"}},
		{"a parser panics", "a start\npanic\na start\n", []string{"a: a start", "logs: panic", "logs: a start"}},
	} {
		t.Run(c.name, func(t *testing.T) { expect(t, formats.Registry{tool("a"), tool("b")}, c.input, c.want...) })
	}
}

func TestLookingAheadWaitsForLaterBatches(t *testing.T) {
	careful := tool("a")
	careful.Opens = func(_ *pipeline.Line, ahead iter.Seq[string]) bool {
		return slices.Contains(slices.Collect(ahead), "a end")
	}
	expect(t, formats.Registry{careful}, "a start\nx\na end\na start\n", "a: a start", "a: x", "a: a end", "logs: a start")
}

type checkingParser struct{ formats.Parser }

func (checkingParser) IsGlued(_, own string) bool { return own == "a end" }

func TestAParserMayRefuseACut(t *testing.T) {
	checking := tool("a")
	checking.New = func(out *formats.Output) formats.Parser { return checkingParser{tool("a").New(out)} }
	expect(t, formats.Registry{checking}, "a start\n.a word.a end\n", "a: a start", "a: .a word.", "a: a end")
}

func TestHundredsOfFormatsKeepTheirOrder(t *testing.T) {
	var registry formats.Registry
	for i := range 300 {
		registry = append(registry, tool(fmt.Sprint("t", i)))
	}
	later := tool("t200")
	later.Name = "later"
	registry = append(registry, later)
	if err := registry.Validate(); err != nil {
		t.Fatal(err)
	}
	expect(t, registry, "t299 start\nt299 end\nt200 start\n", "t299: t299 start", "t299: t299 end", "t200: t200 start")
}

func TestPiecesAreJoinedUnlessAFormatTakesThem(t *testing.T) {
	for takesPieces, wantEnds := range map[bool][]int64{false: {13}, true: {8, 13}} {
		format := tool("a")
		format.Pieces = takesPieces
		pieces := split("a start\nmore\n")
		pieces[0].Unfinished = true
		pieces[1].Continued = true
		records, err := tokenize(formats.Registry{format}, route.Options{}, pieces, 1)
		var ends []int64
		for _, record := range records {
			ends = append(ends, record.Span.End)
		}
		if err != nil || !slices.Equal(ends, wantEnds) {
			t.Errorf("Pieces is %v: the records end at %v, want %v (%v)", takesPieces, ends, wantEnds, err)
		}
	}
}

func TestAFormatsTroubleIsReported(t *testing.T) {
	const input = "a start\ntoo large\npanic\n"
	registry := formats.Registry{tool("a")}
	_, err := tokenize(registry, route.Options{}, split(input), 1)
	if !errors.Is(err, formats.ErrLimit) {
		t.Errorf("got %v, want the limit's error", err)
	}

	var notices []string
	tolerant := route.Options{Tolerant: true, Warn: func(notice string) { notices = append(notices, notice) }}
	_, err = tokenize(registry, tolerant, split(input), 1)
	if err != nil || len(notices) != 2 || !strings.Contains(notices[1], "format a failed (on purpose)") {
		t.Errorf("got %v and the notices %q", err, notices)
	}
}

// A tokenParser marks the lines that it got as tokens.
type tokenParser struct {
	formats.Parser
	out *formats.Output
}

func (p tokenParser) ReadToken(line *pipeline.Line) bool {
	switch line.TokenName() {
	case "doubtful":
		return false
	case "panic":
		panic("on purpose")
	}
	record := pipeline.Record{Text: "token " + line.TokenName()}
	record.Cover(line)
	p.out.Emit(&record)
	return true
}

// lexingTool is a tool that has a token for each line that starts with "pass ".
func lexingTool(name string) *formats.Format {
	format := tool(name)
	format.Family = pipeline.Build // Near the end of a batch, a test runner's first token may come to Read.
	format.Signs = append(format.Signs, formats.Sign{Prefix: "pass "})
	format.Lex = func(text string) pipeline.Token {
		test, isPass := strings.CutPrefix(text, "pass ")
		switch {
		case !isPass:
			return pipeline.NoToken
		case test == "unlexed":
			panic("on purpose")
		}
		return pipeline.NewToken(1, pipeline.Pass, test, len("pass "))
	}
	format.New = func(out *formats.Output) formats.Parser { return tokenParser{tool(name).New(out), out} }
	return format
}

func TestATokenIsReadOnlyRightAfterALineOfItsStretch(t *testing.T) {
	expect(t, formats.Registry{lexingTool("a")},
		"pass early\na start\npass 1\npass 2\nother\npass 3\npass 4\npass doubtful\npass unlexed\npass 5\na end\npass late\n",
		"logs: pass early", "a: a start", "a: token 1", "a: token 2", "logs: other", "a: pass 3", "a: token 4",
		"a: pass doubtful", "a: pass unlexed", "a: token 5", "a: a end", "logs: pass late")
}

func TestATokenStaysInItsLaneAndItsFormat(t *testing.T) {
	expect(t, formats.Registry{lexingTool("a"), tool("b")},
		"web-1 | a start\nweb-2 | pass 1\nweb-1 | a end\nb start\npass 2\n",
		"a: a start", "logs: pass 1", "a: a end", "b: b start", "b: pass 2")
}

func TestAPanicOnATokenEndsTheStretch(t *testing.T) {
	expect(t, formats.Registry{lexingTool("a")}, "a start\npass 1\npass panic\npass 2\n",
		"a: a start", "a: token 1", "logs: pass panic", "logs: pass 2")
}
