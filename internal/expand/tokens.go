package expand

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/pith/pith/internal/jsonscan"
)

// A tokenReader reads the tokens of a document, or of a series of them.
type tokenReader struct {
	ctx     context.Context
	text    *documentText
	series  bool
	scanner jsonscan.Scanner
	// isFed says that the scanner has a chunk with tokens left.
	isFed bool
	// err is why reading failed. Text that is no JSON only ends the tokens.
	err error
}

func newTokenReader(ctx context.Context, text *documentText, series bool) *tokenReader {
	return &tokenReader{ctx: ctx, text: text, series: series}
}

// next reports whether the scanner has another token.
func (r *tokenReader) next() bool {
	for r.isFed || r.feed() {
		if r.series && r.scanner.Done() {
			r.scanner.Again()
		}
		r.isFed = r.scanner.Next()
		if r.isFed {
			return true
		}
	}
	return false
}

func (r *tokenReader) feed() bool {
	if r.err != nil || r.scanner.Err != nil || !r.series && r.scanner.Done() {
		return false
	}
	chunk, err := r.text.next()
	if errors.Is(err, io.EOF) {
		return false
	}
	r.err = cmp.Or(err, context.Cause(r.ctx))
	if r.err != nil {
		return false
	}
	r.scanner.Feed(chunk, true)
	return true
}
