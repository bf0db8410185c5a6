package group

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
	"github.com/pith/pith/stages/internal/templates"
)

const (
	// maxVaried is how many groups are watched for varying values.
	maxVaried = 5000
	// A part of a message with more than fewValues is an ID or a measurement,
	// and is not listed. A status or error code may have up to fewCodes.
	fewValues = 5
	fewCodes  = 16
	// maxSample is kept of the first line with each value.
	maxSample = 600
	// A value is rare, and gets its own line, if the usual one is so many times as frequent.
	rareValue = 10
	rareCode  = 4

	portLabel = "port"
)

// A variety counts the values that the numbers of one group's message take.
type variety struct {
	numbers []variation
	lanes   variation
}

type variation struct {
	pipeline.Variation
	tooMany bool
	// inAddress says that the values are the ports at the end of an address.
	inAddress bool
}

func (v *variety) add(record *pipeline.Record, keep func(string) string) {
	var sample pipeline.Quote
	for i, number := range record.Numbers {
		if int(number.End) > len(record.Text) {
			break // A custom stage has cut the text since it was fingerprinted.
		}
		if i == len(v.numbers) {
			v.numbers = append(v.numbers, newVariation(record.Text, number))
		}
		if v.numbers[i].tooMany {
			continue
		}
		if v.numbers[i].inAddress {
			number = portAt(record.Text, number)
		}
		before, value := record.Text[:number.Start], record.Text[number.Start:number.End]
		if added := v.numbers[i].add(value, 1); added != nil {
			if sample.Line == 0 {
				sample = pipeline.Quote{Text: keep(pipeline.Clip(record.Text, maxSample)), Line: record.Line}
			}
			added.Sample = sample
			// A number that redaction removed is part of a secret.
			if lead := before[max(len(before)-len(v.numbers[i].Label)-2, 0):]; !strings.Contains(sample.Text, lead+value) {
				v.numbers[i].giveUp()
			}
		}
	}
	if record.Lane != "" {
		v.lanes.add(record.Lane, 1)
	}
}

func newVariation(text string, number pipeline.Number) variation {
	if port := portAt(text, number); port.End > port.Start {
		return variation{Variation: pipeline.Variation{Label: portLabel}, inAddress: true}
	}
	before := text[:number.Start]
	label := normalize.LabelOf(before)
	code := normalize.IsCode(text, int(number.Start), int(number.End))
	return variation{Variation: pipeline.Variation{Label: strings.Clone(label), Code: code}}
}

// portAt returns the port that a variable ends in, or an empty number.
func portAt(text string, variable pipeline.Number) pipeline.Number {
	first := int(variable.Start)
	_, end := normalize.NextVariable(text, first)
	if slash := strings.IndexByte(text[first:end], '/'); slash >= 0 {
		end = first + slash // A path follows.
	}
	start := scan.SkipBack(text, first, func(c byte) bool { return !strings.ContainsRune(" \t\"'(=@>", rune(c)) })
	address := text[start:end]
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if end > math.MaxUint16 {
		return pipeline.Number{}
	}
	return pipeline.Number{Start: uint16(end - len(templates.PortOf(address))), End: uint16(end)}
}

// add counts a value, and returns it if it is new.
func (v *variation) add(text string, count int) *pipeline.Value {
	for i := range v.Values {
		if v.Values[i].Text == text {
			v.Values[i].Count += count
			return nil
		}
	}
	limit := fewValues
	if v.Code {
		limit = fewCodes
	}
	if v.tooMany || text == "" || len(v.Values) == limit {
		v.giveUp()
		return nil
	}
	v.Values = append(v.Values, pipeline.Value{Text: strings.Clone(text), Count: count})
	return &v.Values[len(v.Values)-1]
}

func (v *variation) giveUp() {
	v.tooMany = true
	v.Values = nil
}

func byCount(a, b pipeline.Value) int { return cmp.Compare(b.Count, a.Count) }

// keepCodes forgets the numbers that cannot be matched up with another group's,
// which are all but codes and ports.
func (v *variety) keepCodes() {
	v.numbers = slices.DeleteFunc(v.numbers, func(number variation) bool { return !number.Code && number.Label != portLabel })
	v.lanes.giveUp()
}

// addCodes adds the codes and ports of a group that is merged into v's. What
// that group has not counted cannot be listed.
func (v *variety) addCodes(other *variety) {
	if other == nil {
		v.numbers = nil
		return
	}
	other.keepCodes()
	for i := range v.numbers {
		ours := &v.numbers[i]
		if i >= len(other.numbers) || other.numbers[i].tooMany {
			ours.giveUp()
			continue
		}
		for _, value := range other.numbers[i].Values {
			if added := ours.add(value.Text, value.Count); added != nil {
				added.Sample = value.Sample
			}
		}
	}
}

// finishVariety lists what varied, and keeps the samples of rare values only.
func (g *group) finishVariety() {
	if g.variety == nil {
		return
	}
	g.variety.lanes.Label = "in"
	for _, variation := range append(g.variety.numbers, g.variety.lanes) {
		values := variation.Values
		if len(values) < 2 {
			continue
		}
		slices.SortStableFunc(values, byCount)
		// The group's own line should be the usual one.
		isOneLine := len(g.Detail.Quotes) == 0 && len(g.Places) == 0
		if usual := values[0].Sample; variation.Code && isOneLine && usual.Line != g.First {
			g.Text = usual.Text
			g.Heading = usual
		}
		rarity := rareValue
		if variation.Code {
			rarity = rareCode
		}
		for i := range values {
			if values[i].Count*rarity > values[0].Count || values[i].Sample.Line == g.Heading.Line {
				values[i].Sample = pipeline.Quote{}
			}
		}
		g.Variety = append(g.Variety, variation.Variation)
	}
}

// codes returns the status and error codes that the group's records had.
func (g *group) codes() []string {
	if g.variety == nil {
		return nil
	}
	var codes []string
	for _, variation := range g.variety.numbers {
		for _, value := range variation.Values {
			if variation.Code {
				codes = append(codes, value.Text)
			}
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
