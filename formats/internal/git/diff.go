package git

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// How many other lines in a row end the stretch. Fewer may be the headings of
// git log --format, or another writer's lines in the middle of a hunk.
const (
	maxForeignLines       = 8
	maxForeignLinesInHunk = 40
)

// A state is where in a diff the parser is.
type state uint8

const (
	// interrupted follows a line that is not the diff's. Only an unmistakable one goes on.
	interrupted state = iota
	inCommitHeader
	inMessage
	inMailHeader
	inMailBody
	inSummary
	inFileHeader
	inHunk
	afterHunk
	inBinaryPatch
	inSignature
)

// A diffParser tells the parts of a diff apart, and hands them to its changes.
type diffParser struct {
	*changes
	envelope outline.Envelope
	state    state
	hunk     hunk
	// oldName is a line "--- x" that waits for its "+++ y".
	oldName      pipeline.Line
	foreignLines int
	// afterBlank says that the line before was empty, and inSubject that it was a mail's subject.
	afterBlank, inSubject bool
	// isOneline and isMail say that the commits are those of --oneline or of format-patch.
	isOneline, isMail bool
}

func newDiffParser(out *formats.Output) *diffParser { return &diffParser{changes: newChanges(out)} }

func (p *diffParser) Read(line *pipeline.Line) formats.Verdict {
	text := p.envelope.Open(line)
	if p.lines.First == 0 {
		p.lines = outline.At(line.Number)
		_, _, p.isOneline = cutHash(text)
	}
	if (p.state == inHunk || p.resumesHunk(line, text)) && p.readHunk(line, text+line.Padded()[len(line.Text):]) {
		p.foreignLines = 0
		return formats.Take
	}
	if isNotice(text) && p.state != inMailBody {
		return formats.Pass
	}
	verdict := p.readOutsideHunk(line, text)
	p.afterBlank = text == ""
	if verdict == formats.Take && text != "" {
		p.foreignLines = 0
		p.cover(line.Number)
	}
	return verdict
}

// resumesHunk reports whether a hunk that was interrupted goes on. An indented
// line is no proof, since it may be the next tool's trace.
func (p *diffParser) resumesHunk(line *pipeline.Line, text string) bool {
	isInterrupted := p.state == interrupted && p.file != nil && line.Mark == pipeline.NoMark
	if isInterrupted && scan.HasPrefix(text, "+", "-") && !scan.HasPrefix(text, "--- ", "+++ ") {
		p.state = inHunk
	}
	return p.state == inHunk
}

func (p *diffParser) readHunk(line *pipeline.Line, text string) bool {
	sign, content := p.hunk.take(text)
	switch {
	case sign == 0 && strings.HasPrefix(text, `\ `):
		p.remark(text)
	case sign == 0 && isNotice(text):
		return false
	case sign == 0:
		p.state = afterHunk
		p.cutShort()
		return false
	case sign != ruler:
		p.change(line, hunkLine{text, content, sign}, &p.hunk)
	}
	p.cover(line.Number)
	if p.hunk.isDone() {
		p.state = afterHunk
		p.afterBlank = false
		p.file.isCutShort = p.file.wasCutShort
	}
	return true
}

func (p *diffParser) readOutsideHunk(line *pipeline.Line, text string) formats.Verdict {
	if p.oldName.Number != 0 {
		if p.readNewName(text) {
			return formats.Take
		}
		p.disownOldName()
	}
	switch {
	case isCommitLine(text) && p.state != inMailBody:
		return p.startCommit(line, text[len("commit "):], inCommitHeader)
	case isMailLine(text):
		p.isMail = true
		return p.startCommit(line, text[len("From "):], inMailHeader)
	case p.isPatchHeader(text):
		return p.startPatch(line, text)
	case p.readInState(text), p.readPatch(line, text):
		return formats.Take
	case text == "":
		return formats.Pass
	}
	if _, _, ok := cutHash(text); ok && p.isOneline {
		return p.startCommit(line, text, inSummary)
	}
	return p.readSummary(line, text)
}

func (p *diffParser) isPatchHeader(text string) bool {
	if p.isNew() {
		return scan.HasPrefix(text, "diff ", "Index: ")
	}
	if isGitHeader(text) {
		return true
	}
	// Plain diff repeats its command line, and one that a shell echoes looks the same.
	if p.state != inMailBody && p.state != interrupted {
		return scan.HasPrefix(text, "diff ", "Index: ")
	}
	return p.file != nil && p.file.isCutShort && strings.HasPrefix(text, "diff -")
}

// readPatch takes the lines of a file's patch that are not in a hunk.
func (p *diffParser) readPatch(line *pipeline.Line, text string) bool {
	inFile := p.state == inFileHeader || p.state == afterHunk
	switch {
	case p.isMail && (text == "-- " || text == "--"):
		p.endFile()
		p.state = inSignature
	case isOldName(text) && (inFile || p.isNew()):
		p.oldName = *line
		p.oldName.Text = text
	case p.state == afterHunk && strings.HasPrefix(text, `\ `):
		p.remark(text)
	case (inFile || p.mayStartHunk(text)) && p.hunk.open(text):
		if p.file == nil {
			p.startFile(header{}, line.Number)
		}
		p.startHunk()
		if p.hunk.isDone() {
			p.state = afterHunk
		} else {
			p.state = inHunk
		}
	case p.state == inFileHeader && (p.file.read(text) || strings.HasPrefix(text, "=====")):
		if text == "GIT binary patch" {
			p.state = inBinaryPatch
		}
	default:
		return false
	}
	return true
}

func (p *diffParser) readNewName(text string) bool {
	if !strings.HasPrefix(text, "+++ ") {
		return false
	}
	if p.state != inFileHeader {
		p.startFile(header{}, p.oldName.Number)
	}
	p.file.name(p.oldName.Text, text)
	p.oldName = pipeline.Line{}
	p.state = afterHunk
	return true
}

// disownOldName gives the log a line that only looked like a header.
func (p *diffParser) disownOldName() {
	p.out.EmitLine(&p.oldName, pipeline.Entry, pipeline.Unrated)
	p.oldName = pipeline.Line{}
	p.state = interrupted
}

// startsAnotherCommand reports whether a list of files that starts here is not
// the open commit's: git puts an empty line between the two.
func (p *diffParser) startsAnotherCommand() bool {
	return p.state == inMessage && !p.afterBlank && p.commit.files == 0
}

func (p *diffParser) startPatch(line *pipeline.Line, text string) formats.Verdict {
	listed := p.commit != nil && p.commit.form != noSummary
	if p.startsAnotherCommand() || listed && p.commit.hash == "" {
		return formats.Leave
	}
	if listed {
		p.forgetFiles()
	}
	if name, ok := strings.CutPrefix(text, "Index: "); ok {
		p.startFile(header{path: name, isNamed: true}, line.Number)
	} else if p.state != inFileHeader || !p.file.isSubversion {
		p.startFile(newHeader(text), line.Number)
	}
	p.state = inFileHeader
	p.file.isSubversion = text[0] == 'I'
	return formats.Take
}

func (p *diffParser) readForeign() formats.Verdict {
	limit := maxForeignLinesInHunk
	if p.file == nil || p.hunk.isDone() || !p.file.isCutShort {
		limit = maxForeignLines
		p.endFile()
	}
	p.state = interrupted
	p.foreignLines++
	if p.foreignLines > limit {
		return formats.Leave
	}
	return formats.Pass
}

func (p *diffParser) Close() {
	if p.oldName.Number != 0 {
		p.disownOldName()
	}
	if p.state == inHunk {
		p.cutShort()
	}
	p.endCommit()
	p.emit()
}

// isOldName tells the line that names a file's old version from a result of go test.
func isOldName(text string) bool {
	name, ok := strings.CutPrefix(text, "--- ")
	return ok && !scan.HasPrefix(name, "FAIL: ", "PASS: ", "SKIP: ")
}

// mayStartHunk is for a line that does not follow a file's header or hunk.
func (p *diffParser) mayStartHunk(text string) bool {
	return p.isNew() || p.file != nil && strings.HasPrefix(text, "@@")
}
