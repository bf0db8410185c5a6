package stages

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/pipeline"
)

// isRepeat reports whether a tool is printing a diagnostic for the second time.
func (g *grouper) isRepeat(record *pipeline.Record, key uint64) bool {
	if record.Role != pipeline.Diagnostic || record.Body == nil || record.Place.File == "" {
		return false
	}
	place := record.Place
	key = mix(mix(mix(key, xxh3.HashString(record.Text)), uint64(place.Line)), uint64(place.Column))
	return g.printed.add(xxh3.HashString(place.File), key)
}

// A printed is the set of the diagnostics so far. Tools print them file by
// file, so a file's first ones stand together, where one look finds them all.
type printed struct {
	keys   []uint64
	byFile map[uint64]keyRange
	others map[uint64]bool
}

type keyRange struct{ from, to int32 }

func newPrinted() printed { return printed{byFile: map[uint64]keyRange{}, others: map[uint64]bool{}} }

func (p *printed) add(file, key uint64) (known bool) {
	const maxTogether = 64
	end := int32(len(p.keys))
	first, isOld := p.byFile[file]
	if !isOld {
		first = keyRange{end, end}
	}
	joins := first.to == end && first.to-first.from < maxTogether
	known = slices.Contains(p.keys[first.from:first.to], key) || !joins && p.others[mix(file, key)]
	switch {
	case known || len(p.keys)+len(p.others) == maxDiagnostics:
	case joins:
		first.to++
		p.keys = append(p.keys, key)
		p.byFile[file] = first
	default:
		p.others[mix(file, key)] = true
	}
	return known
}

// count adds a failure, error, warning or match to its group.
func (g *grouper) count(home *group, record *pipeline.Record) {
	home.Count++
	if record.Level == pipeline.Error && record.Role != pipeline.WrapUp {
		g.progress.Errors++
	}
	if home.Bulk {
		return
	}
	if record.Body != nil && record.Place.File != "" {
		g.place(home, record.Place)
	}
	if home.Count == 1 && g.varied < maxVaried && record.Level != pipeline.Fail {
		home.variety = &variety{}
		g.varied++
	}
	if home.variety != nil {
		home.variety.add(record, g.copy)
	}
}

func (g *grouper) place(home *group, place pipeline.Place) {
	_, known := home.files[place.File]
	isNew := !known && g.options.Roll
	// A group's first file is free, since the groups are bounded already.
	if isNew && len(home.files) > 0 && g.filed[home.Level] >= MaxKinds {
		home.MoreIdentities = true
		isNew = false
	}
	if !isNew && len(home.Places) >= maxPlaces {
		return
	}
	file := pipeline.Copy(place.File)
	place.File = g.mask(file)
	if len(home.Places) < maxPlaces {
		home.Places = append(home.Places, place)
	}
	if isNew {
		g.filed[home.Level]++
		if home.files == nil {
			home.files = map[string]pipeline.Place{}
		}
		home.files[file] = place
	}
}
