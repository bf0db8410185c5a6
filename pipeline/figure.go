package pipeline

// Figures are the results of benchmarks and of coverage in an input.
type Figures struct {
	// List is in input order.
	List []Figure
	// Dropped counts, for each kind, the results past the limit of List.
	Dropped [FigureKinds]int
	// Lines are the lines that state figures, with their headers, in input order.
	Lines []LineRange
}

// A FigureKind says what a figure measures.
type FigureKind uint8

// The kinds.
const (
	Benchmark FigureKind = iota
	Coverage
	// FigureKinds is how many kinds there are.
	FigureKinds
)

// A Figure is what was measured of one benchmark, package or file. Its Kind,
// Lane, Scope and Name identify it from one run to the next.
type Figure struct {
	Kind FigureKind
	// Scope is a benchmark's package, if the tool names it.
	Lane, Scope, Name string
	// Total says that the figure sums up the others.
	Total bool
	// Measures start with the main one.
	Measures []Measure
	// Runs is how often the input states the figure.
	Runs int
	// Note is the tool's remark on the last run, such as the lines that no test reached.
	Note string
	// Changed says that the last run had other values, or none.
	Changed bool
	// Lines reach from the first run to the last.
	Lines LineRange
}

// A Measure is one quantity of a figure, over all its runs.
type Measure struct {
	// Unit is that of the values, and is unique within the figure: "ns/op", "% branch".
	// A time is in nanoseconds, whatever unit the tool chose.
	Unit      string
	Low, High Reading
	// Mean is that of the Runs that state this measure.
	Mean float64
	Runs int
	// Was is the last run's value, if that was another.
	Was string
}

// String writes the value as the tool did, or the range of several runs.
func (m Measure) String() string {
	low, high := m.Low, m.High
	switch {
	case low == high:
		return low.Number + low.Suffix
	case low.Suffix == high.Suffix:
		return low.Number + " to " + high.Number + high.Suffix
	}
	return low.Number + low.Suffix + " to " + high.Number + high.Suffix
}

// A Reading is one measured value.
type Reading struct {
	// Value is in the Unit of the measure.
	Value float64
	// Number and Suffix are for showing it as the tool did: "1.25" and " µs".
	Number, Suffix string
}
