package pipeline

// MaxTokenText is the longest text that gets a token, which keeps tokens small.
// The work on a longer line is mostly for its bytes anyway.
const MaxTokenText = 1<<offsetBits - 1

// A Token is what a format can tell from the text of one line alone. It is one
// word, since a struct of bytes would take twice as long to hand on.
type Token uint64

// NoToken says that the format can tell nothing.
const NoToken Token = 0

// The widths of a token's parts, and where they are. The format has the rest.
const (
	kindBits, levelBits, offsetBits = 8, 4, 12

	levelShift      = kindBits
	nameStartShift  = levelShift + levelBits
	nameEndShift    = nameStartShift + offsetBits
	textLengthShift = nameEndShift + offsetBits
	formatShift     = textLengthShift + offsetBits
)

// NewToken returns the token of a line in which a test's name stands at nameStart.
// Kind is the format's own number for the kind of line, from 1.
func NewToken(kind uint8, level Level, name string, nameStart int) Token {
	place := Token(nameStart)<<nameStartShift | Token(nameStart+len(name))<<nameEndShift
	return Token(kind) | Token(level)<<levelShift | place
}

// Kind returns the kind that was given to [NewToken].
func (t Token) Kind() uint8 { return uint8(t) }

// Level returns the level that was given to [NewToken].
func (t Token) Level() Level { return Level(t>>levelShift) & (1<<levelBits - 1) }

// Name returns where in the line's text the name stands that was given to [NewToken].
func (t Token) Name() (start, end int) { return t.offset(nameStartShift), t.offset(nameEndShift) }

func (t Token) offset(shift int) int { return int(t >> shift & MaxTokenText) }

// TokenName returns that name.
func (l *Line) TokenName() string {
	start, end := l.Token.Name()
	return l.Text[start:end]
}

// SetToken gives the line a token from the format at a position of the registry.
func (l *Line) SetToken(token Token, format int) {
	l.Token = token | Token(len(l.Text))<<textLengthShift | Token(format)<<formatShift
}

// HasToken reports whether the line has a token from that format. If the text has been cut or extended since, it has none.
func (l *Line) HasToken(format int) bool {
	isCurrent := l.Token.offset(textLengthShift) == len(l.Text)
	return l.Token != NoToken && int(l.Token>>formatShift) == format && isCurrent
}
