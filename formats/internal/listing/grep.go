package listing

import (
	"iter"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxLeadingContext is how many lines before a match are held for it.
	maxLeadingContext = 40
	// contextDelay is by how many bytes a line of context comes after its match,
	// for each line that it is away.
	contextDelay = 150
	// repeatDelay is the same for a match whose text has been seen.
	repeatDelay = 400
	// minUnnumbered is the least matches that convince without a path or without numbers.
	minUnnumbered = 4
)

var searchResults = &formats.Format{
	Name:   "grep",
	Title:  "search results",
	Family: pipeline.Content,
	About:  "grep -r, git grep and ripgrep: matches by file, with their context",
	Signs:  []formats.Sign{{Leading: true}},
	Opens:  opensSearch,
	New: func(out *formats.Output) formats.Parser {
		return &searchParser{
			stretch: stretch{out: out}, shelf: outline.NewShelf(out.Budget), tree: outline.NewTree(out.Budget, "file"), seen: map[uint64]bool{},
		}
	},
}

// opensSearch wants what only a search does: it finishes one file before the
// next, goes down each, and quotes code and not messages.
func opensSearch(line *pipeline.Line, ahead iter.Seq[string]) bool {
	var (
		reader hitReader
		last   hit
		// These count the matches that speak against a search, and those in a plain file.
		doubts, disorder, inFiles int
		files                     map[string]bool
	)
	fits := func(text string) bool {
		found := reader.read(text)
		if found.kind != match {
			return found.kind != noHit
		}
		if files == nil {
			files = map[string]bool{}
		}
		startsLikeTime := scan.IsDigit(scan.At(found.text, 0)) && reader.layout != numbered || scan.Shaped(text, "99:99:99")
		// file(1) and its like line up what they say of each file.
		isAligned := len(found.path) != len(last.path) && len(found.path)+scan.Indent(found.text) == len(last.path)+scan.Indent(last.text)
		// The like of "group.id:artifact:1.0" is one word.
		isToken := reader.layout == unnumbered && !strings.ContainsAny(text, " \t/")
		countIf(&doubts, found.isDiagnostic() || startsLikeTime || isAligned || isToken)
		countIf(&inFiles, outline.Extension(found.path) != "" && !strings.Contains(found.path, "@") || strings.Contains(found.path, "/"))
		if found.path == last.path {
			countIf(&disorder, found.number < last.number || found.path == "" && found.place == last.place)
		} else {
			countIf(&disorder, files[found.path])
		}
		files[found.path] = true
		last = found
		return true
	}
	if !sample(line, ahead, fits) || 2*doubts >= reader.matches || disorder*foreignShare > reader.matches {
		return false
	}
	switch {
	case last.path == "":
		return reader.matches >= minUnnumbered && disorder == 0
	case reader.layout == unnumbered:
		return reader.matches >= minUnnumbered && len(files) > 1 && 2*inFiles > reader.matches
	}
	return 2*inFiles > reader.matches
}

type searchParser struct {
	stretch
	reader hitReader
	shelf  *outline.Shelf
	tree   *outline.Tree

	// files are the first of fileCount, and current is the last.
	files              []*searchedFile
	current            *searchedFile
	fileCount, matches int
	// before are the lines of context that wait for their match, which tells their file.
	before []heldLine
	// distance counts the lines of context since the last match.
	distance int
	// seen has the hashes of the matches that are kept.
	seen map[uint64]bool
}

type searchedFile struct {
	outline.Excerpt
	path    string
	lines   pipeline.LineRange
	matches int
	isKept  bool
	// isEcho says that an earlier file has the text of this one's first match.
	isEcho bool
	// depth is the size of the matches so far.
	depth int
}

type heldLine struct {
	text   string
	number int
}

func (p *searchParser) Read(line *pipeline.Line) formats.Verdict {
	text := p.envelope.Open(line)
	if _, isBinary := binaryMatch(text); !isBinary && p.complaint(line, text) {
		return p.take(line)
	}
	switch found := p.reader.read(text); found.kind {
	case noHit:
		return p.pass(line)
	case divider:
		p.distance = 0
		p.before = p.before[:0]
	case binary:
		p.turnTo(found.path, line.Number)
		p.distance = 0
	case context:
		p.addContext(found, heldLine{text, line.Number})
	case match:
		p.addMatch(found, line.Number)
	}
	return p.take(line)
}

func (p *searchParser) turnTo(path string, number int) *searchedFile {
	if p.current == nil || p.current.path != path {
		p.finishFile()
		if p.current == nil || p.current.isKept {
			p.current = new(searchedFile)
		}
		*p.current = searchedFile{path: path, isKept: p.shelf.HasRoom(len(p.files))}
		p.fileCount++
		if p.current.isKept {
			p.current.path = strings.Clone(path)
			p.files = append(p.files, p.current)
		}
	}
	outline.Extend(&p.current.lines, outline.At(number))
	return p.current
}

func (p *searchParser) finishFile() {
	if file := p.current; file != nil {
		entry := outline.EntryAt(file.path, file.lines)
		entry.Sums[0] = int64(file.matches)
		if file.matches > 1 {
			entry.Note = "x" + strconv.Itoa(file.matches)
		}
		p.tree.Add(&entry)
	}
}

func (p *searchParser) addContext(found hit, line heldLine) {
	if p.distance > 0 && found.path == p.current.path {
		p.quote(p.turnTo(found.path, line.number), found, p.distance*contextDelay)
		p.distance++
		return
	}
	if len(p.before) == maxLeadingContext {
		p.before = append(p.before[:0], p.before[1:]...)
	}
	p.before = append(p.before, line)
}

func (p *searchParser) addMatch(found hit, number int) {
	file := p.turnTo(found.path, number)
	file.matches++
	p.matches++
	file.depth += len(found.place) + len("  : ")
	for i, line := range p.before {
		if earlier := p.reader.parse(line.text); earlier.path == found.path {
			p.quote(p.turnTo(found.path, line.number), earlier, (len(p.before)-i)*contextDelay)
		}
	}
	p.distance = 1
	p.before = p.before[:0]
	if !file.isKept || !p.shelf.Wants(file.depth) && file.matches > 1 {
		return
	}
	text := strings.TrimSpace(found.text)
	hash, delay := xxh3.HashString(text), 0
	if file.matches == 1 {
		delay = -file.depth
		file.isEcho = p.seen[hash]
	} else if p.seen[hash] {
		delay = repeatDelay
	}
	p.seen[hash] = true
	p.quote(file, found, delay)
	file.depth += outline.Size(text)
}

// quote keeps a line as grep prints it for one file. A match's Index counts
// from 1, and that of context is 0.
func (p *searchParser) quote(file *searchedFile, found hit, delay int) {
	quote := outline.Quote{Index: file.matches, Depth: file.depth + delay}
	if !file.isKept || !p.shelf.Wants(quote.Depth) {
		return
	}
	text, mark := strings.TrimSpace(pipeline.Clip(found.text, pipeline.MaxText)), ": "
	if found.kind == context {
		quote.Index = 0
		mark = "- "
		if text == "" {
			return
		}
	}
	quote.Text = found.place + mark + text
	p.shelf.Add(&file.Excerpt, quote)
}
