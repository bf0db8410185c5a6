package jest

import (
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A watch tells the next round of watch mode from another run of Jest. On a
// terminal a menu follows each round. In a pipe only a blank line does, which a
// script may print too. There a round is withdrawn only once the next has repeated it.
type watch struct {
	// files are those of this round, with the tests that are listed as failed.
	files       map[string]testNames
	failedTests int
	// failedFiles failed in this round, or in one that it has replaced.
	failedFiles map[string]bool
	// earlier is the round before, while it is unknown whether this one replaces it.
	earlier *earlierRound
	// justClosed says that the line before was the round's last.
	justClosed                     bool
	onlyChanged, hasBlank, hasMenu bool
}

type testNames map[string]bool

type earlierRound struct {
	// awaited are the files and the failed tests that have not run again yet.
	awaited     map[string]testNames
	failedFiles map[string]bool
	withdraw    func()
}

func newWatch() watch {
	return watch{files: map[string]testNames{}, failedFiles: map[string]bool{}}
}

func (w *watch) noteFile(file string, failed bool) {
	if _, isKnown := w.files[file]; !isKnown && len(w.files) < testrun.MaxHeld {
		w.files[file] = nil
	}
	if failed && len(w.failedFiles) < testrun.MaxHeld {
		w.failedFiles[file] = true
	}
}

func (w *watch) noteTest(file, name string, level pipeline.Level) {
	if w.earlier != nil {
		delete(w.earlier.awaited[file], name)
	}
	if level != pipeline.Fail || w.failedTests >= testrun.MaxHeld {
		return
	}
	if w.files[file] == nil {
		w.files[file] = testNames{}
	}
	w.files[file][pipeline.Copy(name)] = true
	w.failedTests++
}

func (w *watch) noteFileEnd(file string, listsTests bool) {
	if w.earlier == nil {
		return
	}
	if !listsTests || len(w.earlier.awaited[file]) == 0 {
		delete(w.earlier.awaited, file)
	}
}

func (w *watch) noteLastLine(text string) {
	w.justClosed = true
	w.onlyChanged = strings.Contains(text, " related to changed files")
}

// awaited returns what the next round must run to replace this one. Of the files
// related to changes, those that passed may have been committed since.
func (w *watch) awaited() map[string]testNames {
	awaited := maps.Clone(w.files)
	maps.DeleteFunc(awaited, func(file string, _ testNames) bool { return w.onlyChanged && !w.failedFiles[file] })
	return awaited
}

// settle withdraws the round before if this one, which is over, has repeated it.
func (w *watch) settle(out *formats.Output) {
	earlier := w.earlier
	if earlier == nil || len(earlier.awaited) > 0 {
		return
	}
	earlier.withdraw()
	if w.onlyChanged {
		return
	}
	// A script that runs one suite twice, with other settings, prints the very same as --watchAll.
	maps.DeleteFunc(earlier.failedFiles, func(file string, _ bool) bool { return w.failedFiles[file] })
	if files := slices.Sorted(maps.Keys(earlier.failedFiles)); len(files) > 0 {
		text := "failed in an earlier run, which was taken for a round of watch mode: " + strings.Join(files, ", ")
		out.Emit(pipeline.NewRecord(pipeline.Entry, pipeline.Warn, text))
	}
	maps.Copy(w.failedFiles, earlier.failedFiles)
}

// readBetweenRounds sees each line after a run's last, and starts over if a round
// begins there. It reports whether the line is part of the menu.
func (p *parser) readBetweenRounds(line *pipeline.Line) (isMenu bool) {
	w := &p.watch
	if w.justClosed {
		w.justClosed = false
		w.hasBlank = line.Blank()
	}
	_, _, isHeader := parseHeader(line.Text)
	switch {
	case w.hasMenu && (isHeader || scan.HasPrefix(line.Text, " RUNS  ", suitesLabel)):
		p.startOver()
	case w.hasBlank && isHeader && p.summary.interrupted: // Only a further change interrupts a run and starts another.
		p.startOver()
	case w.hasBlank && isHeader:
		p.startUndecidedRound()
	case scan.HasPrefix(line.Text, "Watch Usage", "Active Filters: "):
		w.hasMenu = true
		return true
	}
	return w.hasMenu && scan.HasPrefix(line.Text, " › Press ", "Determining test suites")
}

func (p *parser) startOver() {
	p.endBlock()
	p.run.Flush()
	p.out.StartOver()
	p.restartAfter(p.watch.earlier)
}

func (p *parser) startUndecidedRound() {
	p.Close()
	withdraw := p.out.NextRound()
	p.restartAfter(&earlierRound{awaited: p.watch.awaited(), failedFiles: p.watch.failedFiles, withdraw: withdraw})
}

func (p *parser) restartAfter(earlier *earlierRound) {
	*p = *newParser(p.out)
	p.watch.earlier = earlier
}
