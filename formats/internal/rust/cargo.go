package rust

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	cargoJSON = `{"reason":"`
	rustcJSON = `{"$message_type":"`
	// maxOtherLines is how many other lines in a row end a build's stretch.
	maxOtherLines = 20
)

var cargo = &formats.Format{
	Name:   "cargo",
	Family: pipeline.Build,
	About:  "cargo build, check and clippy, and rustc alone: as text, short or JSON; linker and build script errors",
	Signs: append(formats.Prefixes("error", "warning", "Compiling ", "Checking ", "Finished ", "Updating ", "Downloading crates",
		"Fresh ", "Dirty ", "Documenting ", "Locking ", cargoJSON, rustcJSON), formats.Sign{Place: true}),
	Opens: opensCargo,
	New:   func(out *formats.Output) formats.Parser { return &build{out: out} },
}

func opensCargo(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	if verb, rest := cutStatus(text); verb != "" {
		return isBuildStatus(verb, rest)
	}
	if text[0] == '{' {
		return scan.HasPrefix(text, cargoJSON+"compiler-", cargoJSON+"build-", rustcJSON+"diagnostic")
	}
	head, ok := parseHeading(text)
	switch {
	case !ok:
		return false
	case head.place.File != "" || isCargos(head.message) || scan.Shaped(text, "error[E9999]"):
		return true
	}
	// Many tools print "error: ", so what follows must be about Rust.
	hasCause := strings.HasPrefix(head.message, "failed to ") && scan.Contains(head.message, "Cargo.", "package `", "manifest", "`: ")
	next := formats.Ahead(ahead).NonBlank().Next()
	if place, isArrow := parseArrow(next); isArrow {
		return isRustFile(place.File)
	}
	return hasCause && next == causedBy
}

func isRustFile(file string) bool { return scan.HasSuffix(file, ".rs", "Cargo.toml") }

// isCargos knows the messages without a place that only cargo and rustc print.
func isCargos(message string) bool {
	return scan.HasPrefix(message, "could not compile `", "linking with `", "failed to run custom build command for `",
		"could not find `Cargo.toml`", "no matching package named `", "failed to select a version for ")
}

// isBuildStatus tells cargo's progress from that of other tools that align theirs.
func isBuildStatus(verb, rest string) bool {
	switch verb {
	case "Compiling", "Checking", "Fresh", "Dirty", "Documenting", "Downloaded":
		_, version, _ := strings.Cut(rest, " ")
		return scan.Shaped(version, "v9") || verb == "Downloaded" && strings.HasPrefix(version, "crates")
	case "Finished":
		return strings.Contains(rest, " target(s) in ")
	case "Updating":
		return strings.HasSuffix(rest, " index") || strings.HasPrefix(rest, "git ")
	case "Downloading":
		return strings.HasPrefix(rest, "crates")
	case "Locking":
		return strings.Contains(rest, " package")
	}
	return false
}

// A build is one run of cargo or rustc.
type build struct {
	out     *formats.Output
	pending *diagnostic
	// compiling says that a crate was begun, so that a last word is due.
	compiling, failed, left bool
	otherLines              int
}

func (b *build) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	verb, rest := cutStatus(text)
	isStatus := b.isStatus(verb, rest)
	if !isStatus && b.pending != nil && b.pending.add(text, line.Number) {
		b.pending.Cover(line)
		return formats.Take
	}
	b.flush()
	head, isHeading := parseHeading(text)
	switch {
	case isStatus && verb == "Finished":
		b.compiling = false
		return formats.TakeLast
	case isStatus:
		b.compiling = b.compiling || verb == "Compiling" || verb == "Checking"
	case scan.HasPrefix(text, cargoJSON, rustcJSON):
		b.readJSON(line)
	case isHeading && (b.otherLines == 0 || isCargos(head.message)):
		b.begin(head, text)
		if b.pending != nil {
			b.pending.Cover(line)
		}
	case line.Blank():
		return formats.Take
	case isAdvice(text):
	default:
		// Wrappers and macros print between cargo's lines, but only while it builds.
		b.otherLines++
		if b.compiling && !b.failed && !isHeading && b.otherLines <= maxOtherLines {
			return formats.Pass
		}
		b.left = true
		return formats.Leave
	}
	b.otherLines = 0
	return formats.Take
}

// isStatus also knows the verbs that are too common to open a stretch.
func (b *build) isStatus(verb, rest string) bool {
	if verb == "Running" {
		return b.compiling && strings.HasPrefix(rest, "`")
	}
	return verb == "Blocking" || verb == "Adding" || isBuildStatus(verb, rest)
}

func isAdvice(text string) bool {
	return scan.HasPrefix(text, "Some errors have detailed explanations", "For more information about ")
}

func (b *build) begin(head heading, text string) {
	b.failed = b.failed || head.level == pipeline.Error
	if head.level == pipeline.Warn && isWarningCount(head.message) {
		return
	}
	b.pending = newDiagnostic(head)
	if logs.IsWrapUp(text) || scan.HasPrefix(head.message, "build failed", "could not document `", "Could not compile `") {
		b.pending.Role = pipeline.WrapUp
	}
}

func isWarningCount(message string) bool {
	isCrateCount := strings.HasPrefix(message, "`") && strings.Contains(message, ") generated ")
	return isCrateCount || strings.HasPrefix(message, "build failed, waiting") ||
		scan.HasSuffix(message, " warning emitted", " warnings emitted")
}

// readJSON reads the text that rustc would have printed, which the message carries.
func (b *build) readJSON(line *pipeline.Line) {
	message := line.Text
	if strings.HasPrefix(message, cargoJSON+`build-finished"`) {
		b.compiling = false
		if !b.failed && !gjson.Get(message, "success").Bool() {
			b.out.EmitLine(line, pipeline.WrapUp, pipeline.Error)
		}
		return
	}
	if strings.HasPrefix(message, cargoJSON+`compiler-message"`) {
		_, message, _ = strings.Cut(message, `"message":`)
	} else if !strings.HasPrefix(message, rustcJSON+"diagnostic") {
		return
	}
	first, rest, _ := strings.Cut(scan.WithoutColour(gjson.Get(message, "rendered").Str, "\x1b["), "\n")
	head, ok := parseHeading(first)
	if !ok {
		// A line too long to be read whole may have lost its text.
		first = gjson.Get(message, "level").Str + ": " + gjson.Get(message, "message").Str
		head, ok = parseHeading(first)
		if !ok {
			return
		}
	}
	b.begin(head, first)
	if b.pending == nil {
		return
	}
	b.pending.Cover(line)
	b.pending.Heading.Text = pipeline.Copy(first)
	for row := range strings.SplitSeq(rest, "\n") {
		b.pending.add(row, 0)
	}
	b.flush()
}

func (b *build) flush() {
	if b.pending != nil {
		b.out.Emit(b.pending.finish())
		b.pending = nil
	}
}

func (b *build) Close() {
	b.flush()
	if b.compiling && !b.failed && !b.left {
		b.out.CutOff()
	}
}
