package history

import (
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/internal/selection"
	"github.com/pith/pith/pipeline"
)

// A Site is where a test failed. Each field is 0 if it is not known.
type Site struct {
	// Source is a hash of the line and its function in the working tree.
	Source uint64 `json:"source,string,omitempty"`
	// Printed is a hash of the code and the function that the runner printed.
	Printed uint64 `json:"printed,string,omitempty"`
	// File is a hash of the file's name.
	File uint64 `json:"file,string,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (c *comparison) selectionOf(tool string) selection.Selection {
	if _, isRead := c.selections[tool]; !isRead {
		if c.selections == nil {
			c.selections = map[string]selection.Selection{}
		}
		c.selections[tool] = c.history.origin.Selection.For(tool)
	}
	return c.selections[tool]
}

func (c *comparison) siteOf(test *pipeline.Group) Site {
	reading := failure.Read(test)
	place := reading.Place
	if place.Line == 0 {
		return Site{}
	}
	site := Site{File: xxh3.HashString(path.Base(place.File)), Line: place.Line}
	if printed := reading.Code() + reading.Function(); printed != "" {
		site.Printed = xxh3.HashString(printed)
	}
	if sources := c.history.origin.Sources; sources != nil {
		site.Source = sources.Fingerprint(test.Scope, place)
		if caller := reading.PlaceInTests(); site.Source != 0 && caller != place {
			site.Source ^= sources.Fingerprint(test.Scope, caller) >> 1
		}
	}
	return site
}

// hasChanged is failsDifferently, unless the options of the two commands may be all that differs.
func (c *comparison) hasChanged(old, now *Trouble) bool {
	return old.Selection.PrintsLike(now.Selection) && c.failsDifferently(old, now)
}

// failsDifferently reports whether a trouble fails in another way than it last did.
// What an older history did not record is not compared.
func (c *comparison) failsDifferently(old, now *Trouble) bool {
	hasNewCode := slices.ContainsFunc(now.Codes, func(code string) bool { return !slices.Contains(old.Codes, code) })
	hasNewValue := old.Values != 0 && old.Values != now.Values
	saysOtherwise := now.Message != old.Message || hasNewValue
	return saysOtherwise || hasNewCode && len(old.Codes) > 0 || c.hasMoved(old.Site, now.Site)
}

// hasMoved tells another assertion from one whose line has shifted, by the best
// that both runs know. If only the line number is known, it has shifted when
// another failure in the file has moved as far.
func (c *comparison) hasMoved(old, now Site) bool {
	switch {
	case old.Line == 0 || now.Line == 0:
		return false
	case old.File != now.File:
		return true
	case old.Source != 0 && now.Source != 0:
		return old.Source != now.Source
	case old.Printed != 0 && now.Printed != 0:
		return old.Printed != now.Printed
	}
	return old.Line != now.Line && len(c.shifts()[shift{now.File, now.Line - old.Line}]) < 2
}

type shift struct {
	file  uint64
	lines int
}

// shifts returns, for each distance that failures have moved in a file, the lines that they are at now.
func (c *comparison) shifts() map[shift]map[int]bool {
	if c.shifted != nil {
		return c.shifted
	}
	c.shifted = map[shift]map[int]bool{}
	for _, now := range c.occurrences {
		old := c.known[now.Key]
		if old == nil || old.Site.File != now.Site.File {
			continue
		}
		moved := shift{now.Site.File, now.Site.Line - old.Site.Line}
		if c.shifted[moved] == nil {
			c.shifted[moved] = map[int]bool{}
		}
		c.shifted[moved][now.Site.Line] = true
	}
	return c.shifted
}
