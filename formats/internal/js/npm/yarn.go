package npm

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	commandFailed = "error Command failed"
	lastAdvice    = "info Visit https://yarnpkg.com/"
)

// Yarn reads Yarn 1, and the numbered messages of later versions.
var Yarn = &formats.Format{
	Name:   name,
	Title:  "Yarn output",
	Family: pipeline.Build,
	Signs:  formats.Prefixes("yarn ", commandFailed, "➤ YN", "YN0", "Usage Error: "),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		if strings.HasPrefix(line.Text, "Usage Error: ") {
			return strings.HasPrefix(formats.Ahead(ahead).NonBlank().Next(), "$ yarn ")
		}
		_, isBanner := parseBanner(line.Text)
		_, _, isNumbered := cutMessageNumber(line.Text)
		return isBanner || isNumbered || strings.HasPrefix(line.Text, commandFailed)
	},
	New: func(out *formats.Output) formats.Parser { return &yarnParser{out: out} },
}

// parseBanner reads "yarn install v1.22.22".
func parseBanner(text string) (command string, ok bool) {
	rest, found := strings.CutPrefix(text, "yarn ")
	command, version, _ := strings.Cut(rest, " ")
	return command, found && scan.Shaped(version, "v9.9") && !strings.Contains(version, " ")
}

// A yarnParser hands its stretch to the parser that the first line calls for.
type yarnParser struct {
	formats.Parser
	out *formats.Output
}

func (p *yarnParser) Read(line *pipeline.Line) formats.Verdict {
	if p.Parser == nil {
		if _, _, numbered := cutMessageNumber(line.Text); numbered || strings.HasPrefix(line.Text, "Usage") {
			p.Parser = &berryParser{out: p.out}
		} else {
			p.Parser = &classicParser{out: p.out}
		}
	}
	return p.Parser.Read(line)
}

type classicParser struct {
	out *formats.Output
	// installing says that no script shares the output, so that all "error" lines are Yarn's.
	installing bool
	pending    *pipeline.Record
	folder     trace.Folder
	// relaying says that a failed script's output is being repeated.
	relaying bool
}

func (p *classicParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	isDone := strings.HasPrefix(text, "Done in ") && strings.HasSuffix(text, "s.")
	if strings.HasPrefix(text, lastAdvice) || isDone && !p.relaying {
		return formats.TakeLast
	}
	if p.pending != nil && p.explain(line) {
		return formats.Take
	}
	p.Close()
	word, rest, _ := strings.Cut(text, " ")
	command, isBanner := parseBanner(text)
	switch {
	case isBanner:
		p.installing = command != "run" && !strings.HasPrefix(command, "workspace")
	case word == "error" && (p.installing || scan.HasPrefix(rest, "Command ", "Couldn't find ")):
		p.pending = pipeline.NewRecord(pipeline.Entry, pipeline.Error, text)
		p.pending.Cover(line)
		if scan.HasPrefix(rest, "Command failed", "Found incompatible module") {
			p.pending.Role = pipeline.WrapUp
		}
	case word == "warning" && (p.installing || strings.HasSuffix(rest, "No license field")):
		p.pending = pipeline.NewRecord(pipeline.Entry, pipeline.Warn, text)
		p.pending.Cover(line)
	case p.installing && isYarnProgress(word):
	default:
		p.installing = p.installing && word != "$"
		return formats.Pass
	}
	return formats.Take
}

func isYarnProgress(word string) bool {
	return word == "info" || word == "success" || scan.Shaped(word, "[9/9]")
}

// explain takes a trace, or the account of a command that failed.
func (p *classicParser) explain(line *pipeline.Line) bool {
	text := line.Text
	weight := pipeline.Noise
	keepsOutput := p.relaying && p.pending.Role != pipeline.WrapUp
	switch {
	case keepsOutput && (isFromMake(text) || !runner.Interrupts(text)):
		weight = weighOutput(text)
	case text == "Output:":
		p.relaying = true
	case strings.HasPrefix(text, "Command: "):
		weight = pipeline.Clue
	case !trace.IsFrame(text) && !scan.HasPrefix(text, "Exit code: ", "Exit signal: ", "Arguments:", "Directory: "):
		return false
	}
	p.folder.Line(p.pending, line, weight)
	return true
}

// isFromMake reports whether text is from the make that node-gyp runs.
func isFromMake(text string) bool { return strings.HasPrefix(text, "make") }

func (p *classicParser) Close() {
	p.out.Emit(p.pending)
	p.pending = nil
	p.folder = trace.Folder{}
	p.relaying = false
}
