package route

import "github.com/pith/pith/pipeline"

// A lineKind says in what form a line is offered. One that is longer than
// pipeline.PieceSize comes in pieces, which only some formats take.
type lineKind uint8

const (
	shortLine lineKind = iota
	onePiece
	// joinedPieces has the first piece's text and the span of all.
	joinedPieces
)

func isPiece(line *pipeline.Line) bool { return line.Continued || line.Unfinished }

// routePiece offers a piece to the formats that take pieces. If none does, the
// others get the line after its last piece.
func (r *router) routePiece(piece *pipeline.Line) (decided bool) {
	if !r.longLine.isJoining() {
		decided = r.routeAs(piece, onePiece)
		if !decided || piece.Claimed {
			return decided
		}
	}
	whole := r.longLine.add(piece)
	if whole == nil {
		return true
	}
	// Nothing waits for what follows a line of this size.
	atEnd := r.ahead.atEnd
	r.ahead.lines = nil
	r.ahead.atEnd = true
	r.routeAs(whole, joinedPieces)
	r.ahead.atEnd = atEnd
	return true
}

// A pieceJoiner makes one line of pieces, with the first one's text and the span of all.
type pieceJoiner struct{ line pipeline.Line }

func (j *pieceJoiner) isJoining() bool { return j.line.Unfinished }

// add returns the line once it is complete, and nil until then.
func (j *pieceJoiner) add(piece *pipeline.Line) *pipeline.Line {
	if !j.isJoining() {
		j.line = *piece
		j.line.Detach()
	}
	j.line.Span.End = piece.Span.End
	j.line.Kept = j.line.Kept || piece.Kept
	j.line.Unfinished = piece.Unfinished
	if j.isJoining() {
		return nil
	}
	return &j.line
}
