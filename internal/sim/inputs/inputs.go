// Package inputs makes large inputs of every format, for benchmarks.
package inputs

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
)

// An Input is a kind of generated output.
type Input struct {
	// Name is a format's name, and after a slash, what is special about the input.
	Name string
	// generate writes until the page is full, and then ends the output properly.
	generate func(p *page)
}

// All returns every kind of input.
func All() []Input {
	return slices.Concat(
		logInputs(),
		testInputs(),
		rustInputs(),
		jsInputs(),
		nativeInputs(),
		documentInputs(),
		contentInputs(),
	)
}

// Write writes a little over size bytes. One seed always gives the same ones.
func (in Input) Write(w io.Writer, size int, seed uint64) error {
	p := &page{Rand: rand.New(rand.NewPCG(seed, 0)), w: bufio.NewWriterSize(w, 1<<16), left: size}
	in.generate(p)
	return p.w.Flush()
}

// Bytes returns what Write writes.
func (in Input) Bytes(size int, seed uint64) []byte {
	var buffer bytes.Buffer
	_ = in.Write(&buffer, size, seed) // A buffer does not fail.
	return buffer.Bytes()
}

// A page takes a generator's output.
type page struct {
	*rand.Rand
	w    *bufio.Writer
	left int
}

// more reports whether the page has room.
func (p *page) more() bool { return p.left > 0 }

func (p *page) printf(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }

func (p *page) Write(data []byte) (int, error) {
	n, err := p.w.Write(data)
	p.left -= n
	if err != nil {
		p.left = 0 // Flush reports it.
	}
	return n, err
}

// oneIn is true once in n calls, on average.
func (p *page) oneIn(n int) bool { return p.IntN(n) == 0 }

func (p *page) pick(choices ...string) string { return choices[p.IntN(len(choices))] }

// noun returns a word of a shop's vocabulary.
func (p *page) noun() string {
	return p.pick("order", "cart", "stock", "price", "refund", "invoice", "coupon", "parcel", "shelf", "account", "receipt", "supplier")
}

// word returns random letters, which no masking folds.
func (p *page) word() string {
	letters := make([]byte, 5+p.IntN(5))
	for i := range letters {
		letters[i] = byte('a' + p.IntN(26))
	}
	return string(letters)
}
