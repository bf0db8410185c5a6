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
	isFollowed := g.followsNewFile(home, place.File)
	isListed := len(home.Places) < maxPlaces
	if !isFollowed && !isListed {
		return
	}
	file := pipeline.Copy(place.File)
	place.File = g.options.Rewrite(file)
	if isListed {
		home.Places = append(home.Places, place)
	}
	if isFollowed {
		if home.files == nil {
			home.files = map[string]pipeline.Place{}
		}
		home.files[file] = place
		g.levels[home.Level].files++
	}
}

// followsNewFile reports whether a history is to follow the group in one more file.
func (g *Grouper) followsNewFile(home *group, file string) bool {
	if _, known := home.files[file]; known || !g.options.Identify {
		return false
	}
	// A group's first file is free, since the groups are bounded already.
	if len(home.files) > 0 && g.levels[home.Level].files >= MaxKinds {
		home.MoreIdentities = true
		return false
	}
	return true
}
