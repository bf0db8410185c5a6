package reports

import (
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

var trx = &formats.Format{
	Name:   "trx",
	Title:  "TRX report",
	Family: pipeline.Tests,
	About:  "The TRX files of dotnet test and Visual Studio: every result, with its failure and output, and the run's own errors",
	Signs:  formats.Prefixes("<?xml", "<TestRun"),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		return peekXML(line, ahead, func(root tag) (opens, known bool) {
			return root.name == "TestRun" && strings.Contains(root.attributes, "/VisualStudio/TeamTest/"), true
		})
	},
	New: func(out *formats.Output) formats.Parser {
		parser := newXMLParser(out)
		parser.report = &trxReport{xmlParser: parser}
		return parser
	},
	Pieces: true,
	Data:   true,
	Resumes: func(text string) bool {
		return scan.Contains(text, "</StdOut>", "</StdErr>", "</Message>", "</UnitTestResult>", "</TestRun>")
	},
}

type trxReport struct {
	*xmlParser
	// runFailed says that the summary's outcome is a failure.
	runFailed bool
}

func (p *trxReport) readTag(tag tag, line *pipeline.Line) {
	switch tag.name {
	case "TestRun":
		if tag.starts {
			p.descend()
		}
		if tag.ends {
			p.ascend(line)
		}
	case "UnitTestResult", "TestResult", "TestResultAggregation", "GenericTestResult", "ManualTestResult", "WebTestResult", "LoadTestResult":
		if tag.starts {
			// Inner results, such as the rows of a data-driven test, replace their parent.
			p.beginTest(tag)
		}
		if tag.ends {
			p.endTest(line)
		}
	case "ResultSummary":
		p.runFailed = slices.Contains([]string{"Failed", "Error", "Aborted", "Timeout"}, tag.get("outcome"))
		if p.runFailed {
			p.declared = max(p.declared, 1)
		}
	case "Counters":
		p.declared = max(p.declared, tag.number("failed")+tag.number("error"))
	case "RunInfo":
		p.readRunInfo(tag, line)
	case "Message", "Text":
		p.readText(tag, inFailure)
	case "StackTrace":
		p.readText(tag, inTrace)
	case "StdOut", "StdErr":
		p.readText(tag, inOutput)
	case "DebugTrace", "Description", "Exception", "Value":
		p.readText(tag, noPart)
	case "TextMessages":
		// Its messages are what the test printed, so they are read as one text.
		p.readText(tag, inOutput)
	}
}

func (p *trxReport) beginTest(tag tag) {
	test := &p.test
	test.begin(p.tagAt)
	test.name = printable(tag.get("testName"))
	switch tag.get("outcome") {
	case "Passed", "PassedButRunAborted", "Completed", "Warning":
	case "Failed", "Error", "Timeout", "": // The schema's default is Error.
		test.level = pipeline.Fail
	case "Aborted":
		test.obstacle = "aborted"
	case "NotRunnable":
		test.obstacle = notRunnable
	default:
		test.level = pipeline.Skip
	}
}

// readRunInfo reads what the test platform says, such as that its host crashed.
func (p *trxReport) readRunInfo(tag tag, line *pipeline.Line) {
	if tag.starts && p.runFailed && tag.get("outcome") == "Error" {
		p.test.beginError(p.tagAt, "the test run")
	}
	if !tag.ends {
		return
	}
	said := p.test.failure.firstLine()
	repeatsFailures := strings.HasSuffix(said, "[FAIL]") || strings.HasPrefix(said, "Exit code indicates failure")
	if repeatsFailures && p.found > 0 {
		p.test.open = false
	}
	p.endTest(line)
}
