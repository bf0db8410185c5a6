package figures

import (
	"slices"
	"strings"

	"github.com/pith/pith/internal/lazy"
	"github.com/pith/pith/pipeline"
)

var (
	libtestLine     = lazy.Regexp(`^test (.+?) +\.\.\. bench: +(\S+) (\S+/iter) \((\+/- \S+)\)(?: = (\d+) (MB/s))?`)
	criterionLine   = lazy.Regexp(`^(.*?) *time: +\[\S+ \S+ (\S+) (\S+) \S+ \S+\]$`)
	hyperfineHeader = lazy.Regexp(`^Benchmark #?\d+: (.+)`)
	hyperfineTime   = lazy.Regexp(`^ +Time \((?:mean ± σ|abs ≡)\): +(\S+) (\S+)(?: ± +(\S+ \S+))?`)
	googleRow       = lazy.Regexp(`^(\S.*?) +(\S+) ([num]?s|%) +(\S+) ([num]?s|%) +\d+(?: +(.*))?$`)
	// googleAside is a row of a benchmark's complexity, or of one that did not run.
	googleAside = lazy.Regexp(`^\S+(?:_BigO|_RMS| +ERROR OCCURRED:| +SKIPPED:) `)
	// pytestRatio is how a value compares with the best of its column: "(1.52)", "(>1000.0)".
	pytestRatio = lazy.Regexp(` \((?:>?[\d.,]+|inf)\)`)
)

func benchmark(name string) *pipeline.Figure {
	return &pipeline.Figure{Kind: pipeline.Benchmark, Name: name}
}

// goBenchmark reads a name, a count of iterations, and pairs of a value and its unit.
func goBenchmark(text, pkg string) *pipeline.Figure {
	fields := strings.Fields(text)
	if len(fields) < 4 || len(fields)%2 != 0 || !isNumber(fields[1]) {
		return nil
	}
	figure := benchmark(fields[0])
	figure.Scope = pkg
	for pair := range slices.Chunk(fields[2:], 2) {
		if !isNumber(pair[0]) {
			return nil
		}
		measure(figure, pair[0], pair[1])
	}
	return figure
}

func libtestBenchmark(text string) *pipeline.Figure {
	match := libtestLine().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	figure := benchmark(match[1])
	figure.Note = match[4]
	measure(figure, match[2], match[3])
	measure(figure, match[5], match[6])
	return figure
}

// criterion reads the estimate between two bounds. A long name stands on the line before.
func criterion(text, previous string) *pipeline.Figure {
	if !strings.Contains(text, "time:   [") {
		return nil
	}
	match := criterionLine().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	figure := benchmark(match[1])
	if figure.Name == "" {
		figure.Name = previous
	}
	measure(figure, match[2], match[3])
	return figure
}

// openBenchmarks tells apart the tools whose header starts with "Benchmark".
func openBenchmarks(header string) block {
	if match := hyperfineHeader().FindStringSubmatch(header); match != nil {
		return hyperfine(strings.Clone(match[1]))
	}
	columns := strings.Fields(strings.Clone(header))
	if mode := slices.Index(columns, "Mode"); mode > 0 && slices.Contains(columns, "Score") {
		return jmh(columns[1:mode])
	}
	if slices.Contains(columns, "CPU") && slices.Contains(columns, "Iterations") {
		return googleBenchmark
	}
	return nil
}

func hyperfine(command string) block {
	return func(text string) (*pipeline.Figure, bool) {
		match := hyperfineTime().FindStringSubmatch(text)
		if match == nil {
			return nil, strings.HasPrefix(text, "  Range (min")
		}
		figure := benchmark(command)
		measure(figure, match[1], match[2])
		if match[3] != "" {
			figure.Note = "± " + match[3]
		}
		return figure, true
	}
}

// jmh reads a name, the parameters, the mode, a count, the score, its error and
// the unit. One iteration has neither count nor error.
func jmh(parameters []string) block {
	modes := []string{"thrpt", "avgt", "sample", "ss"}
	return func(text string) (*pipeline.Figure, bool) {
		fields := strings.Fields(text)
		mode := slices.IndexFunc(fields, func(field string) bool { return slices.Contains(modes, field) })
		if mode < 1 || len(fields) < mode+3 {
			return nil, false
		}
		figure := benchmark(fields[0])
		for i, value := range fields[1:mode] {
			if i < len(parameters) {
				value = strings.Trim(parameters[i], "()") + "=" + value
			}
			figure.Name += " " + value
		}
		figure.Name += " " + fields[mode]
		unit := len(fields) - 1
		score := unit - 1
		switch fields[score-1] {
		case "±", "?": // A console that lacks the sign prints a question mark.
			figure.Note = "± " + fields[score]
			score -= 2
		case "≈":
			return figure, true
		}
		measure(figure, fields[score], fields[unit])
		return figure, true
	}
}

func googleBenchmark(text string) (*pipeline.Figure, bool) {
	match := googleRow().FindStringSubmatch(text)
	if match == nil {
		return nil, isRule(text) || googleAside().MatchString(text)
	}
	figure := benchmark(match[1])
	figure.Note = match[6]
	measure(figure, match[2], match[3])
	measure(figure, match[4], match[5]+" CPU")
	return figure, true
}

// openPytestBenchmark reads a header such as "Name (time in us)  Min  Max  Mean".
func openPytestBenchmark(header string) block {
	unit, rest, _ := strings.Cut(strings.TrimPrefix(strings.Clone(header), "Name (time in "), ")")
	// The column of operations has its unit in brackets: "OPS (Kops/s)".
	columns := slices.DeleteFunc(strings.Fields(rest), func(word string) bool { return word[0] == '(' })
	return func(text string) (*pipeline.Figure, bool) {
		fields := strings.Fields(pytestRatio().ReplaceAllString(text, ""))
		first := len(fields) - len(columns)
		if first < 1 || len(columns) == 0 || !isNumber(fields[first]) {
			return nil, isRule(text)
		}
		figure := benchmark(strings.Join(fields[:first], " "))
		for _, column := range []string{"Median", "Mean", "Min"} {
			if at := slices.Index(columns, column); at >= 0 {
				measure(figure, fields[first+at], unit+" "+strings.ToLower(column))
			}
		}
		return figure, true
	}
}
