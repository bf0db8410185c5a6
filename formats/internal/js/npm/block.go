package npm

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const logNotice = "A complete log of this run"

// An errorBlock is the "npm error" lines of one failure.
type errorBlock struct {
	record *pipeline.Record
	// label is "npm error" or "npm ERR!".
	label                        string
	code, message, command, path string
	// script says that the block is about a script that failed.
	script bool
	// relayed says that it holds the script's own output.
	relayed bool
	// closing says that only advice is left, and logged that the block's last notice has come.
	closing, logged bool
	folder          trace.Folder
}

// endsBefore reports whether text starts another block.
func (b *errorBlock) endsBefore(text string) bool {
	code, isCode := strings.CutPrefix(text, "code ")
	switch {
	case b.logged && text != "" && scan.Indent(text) == 0, strings.HasPrefix(b.message, "Test failed."):
		return true
	case isCode:
		return b.code != "" && !strings.Contains(code, " ")
	}
	return strings.HasPrefix(text, "Lifecycle script ") && b.code+b.message != ""
}

// isBareTopic reports whether word is one that npm repeats on a line with nothing else to say.
func (b *errorBlock) isBareTopic(word string) bool {
	return word == "" || "E"+word == b.code || word == "notarget"
}

func (b *errorBlock) read(line *pipeline.Line, text string) {
	b.record.Cover(line)
	word, value, _ := strings.Cut(text, " ")
	quote := pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Noise}
	switch {
	case strings.HasPrefix(text, logNotice):
		b.closing = true
		b.logged = true
	case b.closing, strings.TrimSpace(value) == "" && b.isBareTopic(word):
	case text == "command failed":
		b.script = true
	case word == "command" && b.script && b.command == "":
		b.command = pipeline.Copy(value)
	case b.command != "":
		b.relayed = true
		quote.Weight = weighOutput(text)
	case word == "code" && b.code == "":
		b.code = pipeline.Copy(value)
		b.script = b.script || value == "ELIFECYCLE"
	case word == "path" || word == "workspace":
		b.path = pipeline.Copy(value)
	case isAdvice(text):
		b.closing = true
	case scan.HasPrefix(text, "Lifecycle script ", "Test failed.", "Failed at the "):
		b.script = true
		b.message = cmp.Or(b.message, pipeline.Copy(text))
	case isBookkeeping(word):
	case b.message == "":
		b.message = pipeline.Copy(text)
		b.record.Announce(line)
	case !b.script:
		quote.Weight = weighConflict(text, pipeline.Clue)
	}
	if text != "" {
		b.folder.Add(&b.record.Detail, quote)
	}
}

func isBookkeeping(word string) bool {
	switch word {
	case "errno", "syscall", "signal", "location", "file", "dest", "Linux", "Darwin", "Windows_NT", "argv", "node", "npm":
		return true
	}
	return false
}

// isAdvice knows where the part of a block begins that is the same every time.
func isAdvice(text string) bool {
	return scan.HasPrefix(text, "Usage:", "For a full report see", "To see a list of scripts", "404 Note that you can also",
		"404 You should bug", "notarget In most cases", "This is probably not a problem with npm", "Make sure you have the latest",
		"Please include the following file", "enoent This is related to npm", "network This is a problem related")
}

// weighConflict brings out the two sides of a dependency conflict, and the
// entries that a lock file lacks. Other lines get the given weight.
func weighConflict(text string, otherwise pipeline.Weight) pipeline.Weight {
	switch {
	case scan.HasPrefix(text, "Found: ", "peer ", "peerOptional ", "Conflicting peer", "Missing: ", "Invalid: "):
		return pipeline.Cause
	case strings.HasPrefix(text, "node_modules"), scan.Indent(text) > len("  ") && strings.Contains(text, "@"):
		return pipeline.Noise
	case strings.HasSuffix(text, " from the root project"), scan.Indent(text) > 0 && strings.Contains(text, `" from `):
		return pipeline.Context
	}
	return otherwise
}

// weighOutput weighs a line that an install script printed.
func weighOutput(text string) pipeline.Weight {
	if gyp, ok := scan.CutPrefix(text, "gyp ", "node-pre-gyp "); ok {
		if scan.HasPrefix(gyp, "ERR! stack Error", "ERR! install ", "ERR! find ") {
			return pipeline.Clue
		}
		return pipeline.Noise
	}
	switch {
	case logs.IsWrapUp(text):
		return pipeline.Context
	case logs.Level(text) == pipeline.Error:
		return pipeline.Cause
	case scan.Alarm(text) > pipeline.Uneasy:
		return pipeline.Clue
	}
	return pipeline.Context
}

func (b *errorBlock) finish() *pipeline.Record {
	record, message := b.record, b.message
	if b.command != "" {
		message = "command failed: " + b.command
	}
	isEmpty := message == "" && b.code == ""
	if b.script && !b.relayed || isEmpty {
		record.Role = pipeline.WrapUp
	}
	if !strings.Contains(message, b.path) {
		message += " (" + b.path + ")"
	}
	switch {
	case b.code == "":
		record.Text = b.label + " " + message
	case message == "" || strings.HasPrefix(message, b.code+" "):
		record.Text = b.label + " code " + cmp.Or(message, b.code)
	default:
		record.Text = b.label + " code " + b.code + ": " + message
	}
	record.Text = pipeline.Clip(record.Text, pipeline.MaxText)
	return record
}
