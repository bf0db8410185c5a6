package reports

import (
	"bytes"
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

var sarif = &formats.Format{
	Name:   "sarif",
	Title:  "SARIF report",
	Family: pipeline.Build,
	About:  "SARIF 2.1 of any size: each result by file, line and rule, and the tool's own errors",
	Signs:  append(formats.Prefixes(`{"$schema"`, `{"version"`, `{"runs"`), formats.Sign{Suffix: "{"}, formats.Sign{Leading: true}),
	Opens:  opensSARIF,
	New: func(out *formats.Output) formats.Parser {
		return &jsonParser{out: out, report: &sarifReport{out: out}}
	},
	Pieces: true,
	Data:   true,
}

// maxHeld is how many results can wait for rules that come after them.
const maxHeld = 50_000

func opensSARIF(line *pipeline.Line, ahead iter.Seq[string]) bool {
	if !strings.HasPrefix(line.Text, "{") {
		return false
	}
	isSARIF := false
	return peek(line, ahead, func(w *walker) (opens, known bool) {
		switch path := string(w.path); path {
		case "", ".version":
		case ".$schema":
			isSARIF = strings.Contains(w.Text, "sarif")
		case ".runs":
			return isSARIF, isSARIF
		case ".runs.tool.driver", ".runs.results.ruleId", ".runs.results.locations.physicalLocation", ".runs.artifacts.location.uri":
			return true, true
		default:
			return false, !scan.HasPrefix(path, ".runs.", ".properties")
		}
		return false, false
	})
}

type sarifReport struct {
	out *formats.Output
	run sarifRun
	// held are results that need what their run has not said yet.
	held   []sarifResult
	result sarifResult
}

// A sarifResult is a result or a notification.
type sarifResult struct {
	finding
	record *pipeline.Record
	// ruleIndex and artifact are places in the run's lists, from 1.
	ruleIndex, artifact int
	messageID, snippet  string
	arguments           []string
	locations           int
	// dismissed says that it is no problem: a passed check, or one that is gone.
	dismissed bool
	// suppressions counts those in force. One that is rejected or under review is not.
	suppressions int
}

func (r *sarifReport) read(at *cursor) {
	path, ok := bytes.CutPrefix(at.path, []byte(".runs"))
	if !ok {
		return
	}
	for _, list := range [...]string{".results", ".invocations.toolExecutionNotifications", ".invocations.toolConfigurationNotifications"} {
		if field, ok := bytes.CutPrefix(path, []byte(list)); ok {
			r.readResult(field, at)
			return
		}
	}
	switch {
	case len(path) == 0 && at.endsObject():
		r.flush()
		r.run = sarifRun{}
	case at.Kind == jsonscan.False && string(path) == ".invocations.executionSuccessful":
		record := pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, "the tool says that its run was not successful")
		at.cover(record, at.extent())
		r.out.Emit(record)
	default:
		r.run.read(path, &at.walker)
	}
}

func (r *sarifReport) readResult(path []byte, at *cursor) {
	result := &r.result
	switch string(path) {
	case "":
		if at.Kind == jsonscan.Object {
			*result = sarifResult{finding: finding{extent: at.extent()}}
		} else if at.endsObject() {
			result.record = result.end(at)
			r.endResult()
		}
	case ".ruleId", ".rule.id", ".descriptor.id":
		result.rule = at.text()
	case ".ruleIndex", ".rule.index":
		result.ruleIndex = index(&at.walker)
	case ".level":
		result.level = sarifLevel(at.text())
	case ".kind":
		result.dismissed = result.dismissed || at.Text == `"pass"` || at.Text == `"notApplicable"` || at.Text == `"informational"`
	case ".baselineState":
		result.dismissed = result.dismissed || at.Text == `"absent"`
	case ".suppressions":
		if at.Kind == jsonscan.Object {
			result.suppressions++
		}
	case ".suppressions.status":
		if at.Text == `"rejected"` || at.Text == `"underReview"` {
			result.suppressions--
		}
	case ".message.text":
		result.message = jsonscan.Unquote(at.Text)
	case ".message.id":
		result.messageID = at.text()
	case ".message.arguments":
		if at.Kind == jsonscan.String && len(result.arguments) < maxArguments {
			result.arguments = append(result.arguments, at.text())
		}
	case ".locations":
		if at.Kind == jsonscan.Object {
			result.locations++
		}
	default:
		if field, ok := bytes.CutPrefix(path, []byte(".locations.physicalLocation.")); ok && result.locations == 1 {
			result.readLocation(field, &at.walker)
		}
	}
}

func (r *sarifResult) readLocation(field []byte, w *walker) {
	switch string(field) {
	case "artifactLocation.uri":
		r.place.File = fileOf(w.text())
	case "artifactLocation.index":
		r.artifact = index(w)
	case "region.startLine":
		r.place.Line = w.number()
	case "region.startColumn":
		r.place.Column = w.number()
	case "region.snippet.text":
		r.snippet, _, _ = strings.Cut(strings.TrimSpace(jsonscan.Unquote(w.Text)), "\n")
	}
}

// index reads a place in a list, and counts it from 1. SARIF's -1 becomes 0.
func index(w *walker) int {
	if n, _, ok := scan.Number(w.Text); ok {
		return n + 1
	}
	return 0
}

func sarifLevel(name string) pipeline.Level {
	switch name {
	case "error":
		return pipeline.Error
	case "warning":
		return pipeline.Warn
	case "note", "none":
		return pipeline.Info
	}
	return pipeline.Unrated
}

func (r *sarifReport) endResult() {
	result := &r.result
	if result.dismissed || result.suppressions > 0 {
		return
	}
	needsRule := !r.run.described && (result.level == pipeline.Unrated || result.message == "")
	needsArtifact := result.place.File == "" && result.artifact > len(r.run.artifacts)
	waits := needsRule || needsArtifact
	if !waits || len(r.held) == maxHeld {
		r.emit(result)
		return
	}
	result.detach()
	r.held = append(r.held, *result)
}

func (r *sarifResult) detach() {
	r.message = pipeline.Copy(r.message)
	r.rule = pipeline.Copy(r.rule)
	r.messageID = pipeline.Copy(r.messageID)
	r.snippet = pipeline.Copy(r.snippet)
	r.place.File = pipeline.Copy(r.place.File)
	r.record.Place = r.place
	for i := range r.arguments {
		r.arguments[i] = pipeline.Copy(r.arguments[i])
	}
}

func (r *sarifReport) emit(result *sarifResult) {
	record := result.record
	r.run.complete(result)
	record.Level = result.level
	record.Place = result.place
	record.Say(printable(result.snippet), pipeline.Clue)
	// Only errors and warnings have their places listed.
	describe(record, result.message, result.rule)
	if record.Level == pipeline.Info && record.Place.File != "" {
		record.Text = record.Place.String() + ": " + record.Text
	}
	r.out.Emit(record)
}

func (r *sarifReport) flush() {
	for i := range r.held {
		r.emit(&r.held[i])
	}
	r.held = nil
}
