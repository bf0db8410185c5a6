package pipeline

// A Table is a header with aligned rows below it.
type Table struct {
	Header Quote
	// Lines are the header and the rows.
	Lines LineRange
	// Odd are rows that are unlike the rest, the most telling first. MoreOdd says
	// that there were too many to keep.
	Odd     []Quote
	MoreOdd bool
	// Usual are the first of the other rows.
	Usual []Quote
	// Tallies count the values of the columns that hold a few different words.
	Tallies []Variation
}

// Rows returns how many rows the table has.
func (t *Table) Rows() int { return t.Lines.Last - t.Lines.First }
