package stages

import (
	"github.com/zeebo/xxh3"

	"github.com/pith/pith/pipeline"
)

// isRepeat reports whether a tool is printing a diagnostic for the second time.
func (g *grouper) isRepeat(record *pipeline.Record, key uint64) bool {
	if record.Role != pipeline.Diagnostic || record.Body == nil || record.Place.File == "" {
		return false
	}
	place := record.Place
	key = mix(mix(key, xxh3.HashString(record.Text)), xxh3.HashString(place.File))
	key = mix(mix(key, uint64(place.Line)), uint64(place.Column))
	repeat := g.diagnostics[key]
	if len(g.diagnostics) < maxDiagnostics {
		g.diagnostics[key] = true
	}
	return repeat
}

// count adds a failure, error, warning or match to its group.
func (g *grouper) count(home *group, record *pipeline.Record) {
	if home.Count++; record.Level == pipeline.Error && record.Role != pipeline.WrapUp {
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
		home.MoreIdentities, isNew = true, false
	}
	if !isNew && len(home.Places) >= maxPlaces {
		return
	}
	file := pipeline.Copy(place.File)
	if place.File = g.mask(file); len(home.Places) < maxPlaces {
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
