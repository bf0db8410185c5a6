package group

import (
	"github.com/zeebo/xxh3"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

const (
	// maxPlaces are listed of a diagnostic that is repeated.
	maxPlaces = 40
	// maxDiagnostics bounds the memory for noticing one that is printed twice.
	maxDiagnostics = 500_000
)

func hasPlace(record *pipeline.Record) bool { return record.Body != nil && record.Place.File != "" }

// isRepeat reports whether a tool is printing a diagnostic for the second time.
func (g *Grouper) isRepeat(record *pipeline.Record, key uint64) bool {
	if record.Role != pipeline.Diagnostic || !hasPlace(record) {
		return false
	}
	place := record.Place
	for _, part := range [...]uint64{xxh3.HashString(record.Text), xxh3.HashString(place.File), uint64(place.Line), uint64(place.Column)} {
		key = normalize.Mix(key, part)
	}
	if g.printed[key] {
		return true
	}
	if len(g.printed) < maxDiagnostics {
		g.printed[key] = true
	}
	return false
}

// count adds a failure, error, warning or match to its group.
func (g *Grouper) count(home *group, record *pipeline.Record) {
	home.Count++
	if record.Level == pipeline.Error && record.Role != pipeline.WrapUp {
		g.Errors++
	}
	if home.Bulk {
		return
	}
	if g.input() != nil {
		home.addInput(pipeline.FileCount{Index: len(g.summary.Inputs) - 1, Count: 1})
	}
	if hasPlace(record) {
		g.addPlace(home, record.Place)
	}
	if home.Count == 1 && g.varied < maxVaried && record.Level != pipeline.Fail {
		home.variety = &variety{}
		g.varied++
	}
	if home.variety != nil {
		home.variety.add(record, g.copy)
	}
}

func (g *Grouper) addPlace(home *group, place pipeline.Place) {
	file := g.fileOf(home, place)
	if file != nil {
		file.Count++
	}
	if len(home.Places) == maxPlaces {
		return
	}
	if file != nil {
		place.File = file.First.File
	} else {
		place.File = g.copyName(place.File)
	}
	home.Places = append(home.Places, place)
}

// fileOf returns the group's entry for the file of a place, or nil if there is no room for one.
func (g *Grouper) fileOf(home *group, place pipeline.Place) *pipeline.File {
	if file := home.files[place.File]; file != nil {
		return file
	}
	// A group's first file is free, since the groups are bounded already.
	if len(home.files) > 0 && g.levels[home.Level].files >= MaxKinds {
		home.MoreIdentities = g.options.Identify
		return nil
	}
	if home.files == nil {
		home.files = map[string]*pipeline.File{}
	}
	name := pipeline.Copy(place.File)
	place.File = g.copyName(name)
	file := home.files[name]
	if file == nil { // A very long name is known by its cut form.
		file = &pipeline.File{First: place}
		home.files[name] = file
		home.Files = append(home.Files, file)
		g.levels[home.Level].files++
	}
	return file
}
