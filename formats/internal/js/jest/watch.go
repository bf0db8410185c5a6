package jest

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// noChangedTests is all of a round after the changes have been committed or undone.
const noChangedTests = "No tests found related to files changed since last commit."

// A watch tells the next round of watch mode from another run of Jest. On a
// terminal a menu follows each round. In a pipe only a blank line does, which a
// script may print too, so how the command ends has to decide.
type watch struct {
	files map[string]bool
	// justClosed says that the line before was the round's last.
	justClosed                     bool
	onlyChanged, hasBlank, hasMenu bool
}

func (w *watch) noteFile(file string) {
	if w.files == nil {
		w.files = map[string]bool{}
	}
	if len(w.files) < testrun.MaxHeld {
		w.files[file] = true
	}
}

func (w *watch) noteLastLine(text string) {
	w.justClosed = true
	w.onlyChanged = strings.Contains(text, " related to changed files")
}

func (w *watch) startsRound(text string) bool {
	_, _, isHeader := parseHeader(text)
	return w.hasMenu && (isHeader || scan.HasPrefix(text, " RUNS  ", suitesLabel))
}

func (w *watch) mayStartRound(text string) bool {
	if !w.hasBlank {
		return false
	}
	if text == noChangedTests {
		return w.onlyChanged
	}
	_, file, isHeader := parseHeader(text)
	looksRepeated := w.onlyChanged || w.files[file]
	return isHeader && looksRepeated
}

// readBetweenRounds sees each line after a run's last, and starts over if a round
// begins there. It reports whether the line is part of the menu.
func (p *parser) readBetweenRounds(line *pipeline.Line) (isMenu bool) {
	w := &p.watch
	if w.justClosed {
		w.justClosed = false
		w.hasBlank = line.Blank()
	}
	if w.startsRound(line.Text) {
		p.endBlock()
		p.run.Flush()
		p.out.StartOver()
		*p = *newParser(p.out)
		return false
	}
	if w.mayStartRound(line.Text) {
		p.summary.interrupted = false // That the next round follows is all there is to say of it.
		p.Close()
		p.out.MayStartOver()
		*p = *newParser(p.out)
		return false
	}
	if scan.HasPrefix(line.Text, "Watch Usage", "Active Filters: ") {
		w.hasMenu = true
		return true
	}
	return w.hasMenu && scan.HasPrefix(line.Text, " › Press ", "Determining test suites")
}
