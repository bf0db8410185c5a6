package pipeline

import "math"

// MaxTokenText is the longest text that gets a token, which keeps tokens small.
// The work on a longer line is mostly for its bytes anyway.
const MaxTokenText = math.MaxUint8

// A Token is what a format can tell from the text of one line alone. It is one
// word, since a struct of bytes would take twice as long to hand on.
type Token uint64

// NoToken says that the format can tell nothing.
const NoToken Token = 0

// Where a token's parts are. Each but the last has eight bits.
const (
	kindShift = 8 * iota
	levelShift
	nameStartShift
	nameEndShift
	textLengthShift
	formatShift
)

// NewToken returns the token of a line in which a test's name stands at nameStart.
// Kind is the format's own number for the kind of line, from 1.
func NewToken(kind uint8, level Level, name string, nameStart int) Token {
	place := Token(nameStart)<<nameStartShift | Token(nameStart+len(name))<<nameEndShift
	return Token(kind)<<kindShift | Token(level)<<levelShift | place
}

// Kind returns the kind that was given to [NewToken].
func (t Token) Kind() uint8 { return uint8(t >> kindShift) }

// Level returns the level that was given to [NewToken].
func (t Token) Level() Level { return Level(t >> levelShift) }

// TokenName returns the name that was given to [NewToken].
func (l *Line) TokenName() string {
	return l.Text[uint8(l.Token>>nameStartShift):uint8(l.Token>>nameEndShift)]
}

// SetToken gives the line a token from the format at a position of the registry.
func (l *Line) SetToken(token Token, format int) {
	l.Token = token | Token(len(l.Text))<<textLengthShift | Token(format)<<formatShift
}

// HasToken reports whether the line has a token from that format. If the text has been cut or extended since, it has none.
func (l *Line) HasToken(format int) bool {
	isCurrent := int(uint8(l.Token>>textLengthShift)) == len(l.Text)
	return l.Token != NoToken && int(l.Token>>formatShift) == format && isCurrent
}
