package figures

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// nanoseconds gives the length of each unit of time. Tools write both the micro sign and the Greek mu.
var nanoseconds = map[string]float64{"ps": 1e-3, "ns": 1, "us": 1e3, "\u00b5s": 1e3, "\u03bcs": 1e3, "ms": 1e6, "s": 1e9}

// parseNumber reads a plain number, which may have commas between its thousands.
func parseNumber(text string) (value float64, ok bool) {
	if !scan.IsDigit(scan.At(text, 0)) {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	return value, err == nil
}

func isNumber(text string) bool {
	_, ok := parseNumber(text)
	return ok
}

// measure adds a number with its unit to a figure. It ignores what is no number.
func measure(figure *pipeline.Figure, number, unit string) {
	value, ok := parseNumber(number)
	if !ok {
		return
	}
	reading := pipeline.Reading{Value: value, Number: number, Suffix: " " + unit}
	if strings.HasPrefix(unit, "%") {
		reading.Suffix = unit
	}
	end := strings.IndexAny(unit+" ", "/ ")
	if scale, isTime := nanoseconds[unit[:end]]; isTime {
		reading.Value *= scale
		unit = "ns" + unit[end:]
	}
	figure.Measures = append(figure.Measures, pipeline.Measure{Unit: unit, Low: reading})
}

func addReading(figure *pipeline.Figure, unit string, reading pipeline.Reading) {
	at := slices.IndexFunc(figure.Measures, func(m pipeline.Measure) bool { return m.Unit == unit })
	if at < 0 {
		if len(figure.Measures) < maxMeasures {
			figure.Measures = append(figure.Measures, pipeline.Measure{Unit: unit, Low: reading, High: reading, Mean: reading.Value, Runs: 1})
		}
		return
	}
	known := &figure.Measures[at]
	known.Runs++
	known.Mean += (reading.Value - known.Mean) / float64(known.Runs)
	if reading.Value < known.Low.Value {
		known.Low = reading
	}
	if reading.Value > known.High.Value {
		known.High = reading
	}
}

func isRule(text string) bool { return text != "" && strings.Trim(text, "-|") == "" }
