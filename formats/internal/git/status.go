package git

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// maxRemarks is how many lines about the branch, or a merge or rebase, are kept.
const maxRemarks = 20

var status = &formats.Format{
	Name:   "git-status",
	Title:  "git status",
	Family: pipeline.Content,
	About:  "git status, long, short and porcelain: files by state and directory; unmerged ones are errors",
	Signs:  append(formats.Prefixes(slices.Concat(statusOpenings(), []string{"?? ", "M ", "A ", "D "})...), formats.Sign{Leading: true}),
	Opens:  opensStatus,
	New:    func(out *formats.Output) formats.Parser { return &statusParser{out: out} },
}

func statusOpenings() []string {
	return []string{"On branch ", "HEAD detached ", "Not currently on any branch", "interactive rebase in progress", "rebase in progress"}
}

// An area is a part of git status. They are shown in this order.
type area uint8

const (
	noArea area = iota
	unmerged
	staged
	unstaged
	untracked
	ignored
)

func (a area) String() string {
	return [...]string{"", "unmerged", "staged", "not staged", "untracked", "ignored"}[a]
}

func areaOf(heading string) area {
	at := slices.Index([]string{"Unmerged paths:", "Changes to be committed:", "Changes not staged for commit:", "Untracked files:", "Ignored files:"}, heading)
	return area(at + 1)
}

// A standing is how a file stands in one area.
type standing struct {
	area area
	// action is one of git's own words: "modified", "both added".
	action string
}

func opensStatus(line *pipeline.Line, ahead iter.Seq[string]) bool {
	if !scan.HasPrefix(line.Text, statusOpenings()...) {
		return opensShortStatus(line, ahead)
	}
	// A clean tree's status is no content, and stays with the log.
	next, _ := formats.Ahead(ahead).Limit(maxRemarks + 1).Find(endsRemarks)
	return areaOf(next) != noArea
}

func endsRemarks(text string) bool {
	isUnindented := text != "" && text[0] != ' '
	return areaOf(text) != noArea || isUnindented && !isRemark(text)
}

// isRemark knows the lines of the long form that are outside of its lists.
func isRemark(text string) bool {
	return scan.HasPrefix(text, statusOpenings()...) || scan.HasPrefix(text, "Your branch ", "and have ", "You have unmerged paths", "You are ",
		"All conflicts fixed", "No commits yet", "Initial commit", "Last command", "Next command", "No commands ", "Your stash currently",
		"Cherry-pick currently", "Revert currently", "The current patch is empty", "Untracked files not listed")
}

type statusParser struct {
	out      *formats.Output
	envelope outline.Envelope
	lines    pipeline.LineRange
	isLong   bool
	// area is the list that the long form is in.
	area    area
	remarks []string
	groups  []*statusGroup
	// rows are the untracked or ignored files that may yet turn out to be in columns.
	rows []pipeline.Line
}

// A statusGroup is the files of one standing.
type statusGroup struct {
	standing
	tree  *outline.Tree
	lines pipeline.LineRange
}

func (p *statusParser) Read(line *pipeline.Line) formats.Verdict {
	text := p.envelope.Open(line)
	if p.lines.First == 0 {
		p.isLong = scan.HasPrefix(text, statusOpenings()...)
	}
	read := p.readShort
	if p.isLong {
		read = p.readLong
	}
	verdict := formats.Pass
	if !isNotice(text) {
		verdict = read(line, text)
	}
	if verdict == formats.Take {
		outline.Extend(&p.lines, outline.At(line.Number))
	}
	return verdict
}

func (p *statusParser) readLong(line *pipeline.Line, text string) formats.Verdict {
	trimmed := scan.Unindent(text)
	switch {
	case text == "":
		p.addRows()
		p.area = noArea
	case areaOf(text) != noArea:
		p.addRows()
		p.area = areaOf(text)
	case strings.HasPrefix(text, "  (") && strings.HasSuffix(text, ")"):
	case scan.HasPrefix(text, "no changes added to commit", "nothing added to commit", "nothing to commit"):
		return formats.TakeLast
	case p.area != noArea && scan.HasPrefix(text, "\t", "        "):
		return p.readListed(line, trimmed)
	case len(p.groups)+len(p.rows) > 0 && scan.HasPrefix(text, statusOpenings()...):
		return formats.Leave
	case isRemark(text), len(p.groups) == 0 && p.area == noArea && trimmed != text:
		p.remark(text)
	default:
		return formats.Leave
	}
	return formats.Take
}

func (p *statusParser) remark(text string) {
	if len(p.remarks) < maxRemarks {
		p.remarks = append(p.remarks, pipeline.Copy(text))
	}
}

func (p *statusParser) readListed(line *pipeline.Line, text string) formats.Verdict {
	if p.area >= untracked {
		if len(p.rows) == maxRows {
			p.addRows()
		}
		p.rows = append(p.rows, pipeline.Line{Text: strings.Clone(text), Number: line.Number})
		return formats.Take
	}
	words := []string{
		"modified", "new file", "deleted", "renamed", "copied", "typechange", "both modified", "both added",
		"both deleted", "added by us", "added by them", "deleted by us", "deleted by them",
	}
	action, path, _ := strings.Cut(text, ":")
	at := slices.Index(words, action)
	path = scan.Unindent(path)
	if at < 0 || path == "" {
		return formats.Leave
	}
	old, path := cutRename(path, action == "renamed" || action == "copied")
	p.add(line, standing{p.area, words[at]}, old, path)
	return formats.Take
}

func (p *statusParser) addRows() {
	if len(p.rows) == 0 {
		return
	}
	texts := make([]string, len(p.rows))
	for i := range p.rows {
		texts[i] = p.rows[i].Text
	}
	for i, names := range splitColumns(texts) {
		for _, name := range names {
			p.add(&p.rows[i], standing{area: p.area}, "", name)
		}
	}
	p.rows = p.rows[:0]
}

func cutRename(text string, isRename bool) (old, path string) {
	if !isRename {
		return "", text
	}
	if old, path, ok := strings.Cut(text, " -> "); ok {
		return old, path
	}
	return "", text
}

func (p *statusParser) add(line *pipeline.Line, s standing, old, path string) {
	at := slices.IndexFunc(p.groups, func(g *statusGroup) bool { return g.standing == s })
	if at < 0 {
		at = len(p.groups)
		p.groups = append(p.groups, &statusGroup{standing: s, tree: newFileTree(p.out.Budget)})
	}
	entry := outline.EntryAt(unquote(path), outline.At(line.Number))
	if old != "" {
		entry.Note = "(from " + unquote(old) + ")"
	}
	p.groups[at].tree.Add(&entry)
	outline.Extend(&p.groups[at].lines, entry.Lines)
	if s.area == unmerged {
		record := pipeline.Record{Role: pipeline.Item, Level: pipeline.Error, Text: s.action + ": " + unquote(path)}
		record.Cover(line)
		p.out.Emit(&record)
	}
}

func (p *statusParser) Close() {
	p.addRows()
	var (
		nodes  []*pipeline.Node
		counts [ignored + 1]int
	)
	for i, remark := range p.remarks {
		nodes = append(nodes, outline.Line(remark))
		nodes[i].Rank = 2 + i
	}
	slices.SortStableFunc(p.groups, func(a, b *statusGroup) int { return cmp.Compare(a.area, b.area) })
	for _, group := range p.groups {
		count, _ := group.tree.Count()
		counts[group.area] += count
		// Each group has a queue, so a thousand untracked files crowd out no other.
		var names outline.Queue
		text := words.Join(", ", group.area.String(), group.action) + " (" + words.Number(count) + ")"
		title := outline.Title(text, group.lines, group.tree.Node(&names))
		title.WithChildren = false
		title.Rank = 1
		nodes = append(nodes, title)
		names.Rank(p.out.Budget, 2, [...]int{unmerged: 20, staged: 200, unstaged: 200, untracked: 400, ignored: 660}[group.area])
	}
	var parts []string
	for a, count := range counts {
		if count > 0 {
			parts = append(parts, words.Number(count)+" "+area(a).String())
		}
	}
	outline.Emit(p.out, strings.Join(parts, ", "), nodes...)
}
