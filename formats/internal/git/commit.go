package git

import (
	"mime"
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// shortHash is how much of a commit's name is shown.
	shortHash     = 10
	messageIndent = "    "
)

// A commit is a set of changed files. That of a bare diff has no hash.
type commit struct {
	hash, refs, author, date, subject string
	// message is the lines after the subject, of messageLines in all.
	message      outline.Excerpt
	messageLines int
	messageBytes int
	lines        pipeline.LineRange
	isKept       bool

	totals
	// entries are the first of its files.
	entries []*file
	// form is how its files are listed, until they come as patches.
	form summaryForm
}

// totals sum up changed files.
type totals struct {
	tally
	files int
}

func isCommitLine(text string) bool {
	rest, ok := strings.CutPrefix(text, "commit ")
	if ok {
		_, rest, ok = cutHash(rest)
	}
	return ok && (rest == "" || rest[0] == '(')
}

// isMailLine knows the first line of git format-patch by its fixed date.
func isMailLine(text string) bool {
	return strings.HasPrefix(text, "From ") && strings.HasSuffix(text, " Mon Sep 17 00:00:00 2001")
}

// readField takes a line of a commit's or a mail's header.
func (c *commit) readField(text string) bool {
	name, value, _ := strings.Cut(text, " ")
	value = scan.Unindent(value)
	switch name {
	case "Author:", "From:", "author":
		if c.isKept {
			c.author, _, _ = strings.Cut(value, " <")
			c.author = pipeline.Copy(strings.Trim(decodeWords(c.author), `"`))
		}
	case "Date:", "AuthorDate:":
		if c.isKept {
			c.date = pipeline.Copy(dayOf(value))
		}
	case "Subject:":
		c.continueSubject(value)
	case "Merge:", "Commit:", "CommitDate:", "Reflog:", "Reflog", "gpg:", "gpgsig", "tree", "parent", "committer":
	default:
		return false
	}
	return true
}

func (c *commit) continueSubject(text string) {
	if c.isKept {
		c.subject = pipeline.Copy(words.Join(" ", c.subject, scan.Unindent(text)))
	}
}

// decodeWords decodes the "=?UTF-8?q?...?=" of a mail's header.
func decodeWords(text string) string {
	if !strings.Contains(text, "=?") {
		return text
	}
	decoded, err := new(mime.WordDecoder).DecodeHeader(text)
	if err != nil {
		return text
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(decoded, "?")), " ")
}

// dayOf drops the weekday, the time and the zone from any of git's forms of a date.
func dayOf(date string) string {
	var kept []string
	for i, word := range strings.Fields(date) {
		isWeekday := i == 0 && scan.HasPrefix(word, "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
		if scan.Shaped(word, "9999-99-99T") {
			word = word[:len("9999-99-99")]
		}
		if !isWeekday && !scan.Shaped(word, "99:99") && word[0] != '+' && word[0] != '-' {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}

// say takes a line of the message.
func (c *commit) say(text string, shelf *outline.Shelf) {
	text = pipeline.Unpad(text)
	if text == "" || !c.isKept {
		return
	}
	if c.subject == "" {
		c.subject = pipeline.Copy(text)
		return
	}
	if shelf.Wants(c.messageBytes) {
		shelf.Add(&c.message, outline.Quote{Text: messageIndent + pipeline.Clip(text, pipeline.MaxText), Depth: c.messageBytes})
	}
	c.messageLines++
	c.messageBytes += outline.Size(text) + len(messageIndent)
}
