package formats

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

// Auto is the name that selects every format.
const Auto = "auto"

// A Registry lists formats in the order in which they are offered a line.
// Logs, which reads whatever they leave, is not in it.
type Registry []*Format

// With returns a registry that tries formats before those of r. One with the
// name of a format in r replaces it. Untrusted ones come last, and replace none.
func (r Registry) With(formats ...*Format) Registry {
	var trusted, untrusted Registry
	for _, format := range formats {
		if format != nil && format.Untrusted {
			untrusted = append(untrusted, format)
		} else {
			trusted = append(trusted, format)
		}
	}
	rest := slices.DeleteFunc(slices.Clone(r), func(old *Format) bool {
		return slices.ContainsFunc(trusted, func(format *Format) bool {
			// A nil format stays, for Validate to report.
			return format != nil && old != nil && format.Name == old.Name
		})
	})
	return slices.Concat(trusted, rest, untrusted)
}

// Select returns the formats that a name stands for: Auto, a family or one
// format. It reports false for an unknown name.
func (r Registry) Select(name string) (Registry, bool) {
	if name == Auto {
		return r, true
	}
	selected := Registry{}
	for _, format := range r {
		if format.answersTo(name) {
			selected = append(selected, format)
		}
	}
	return selected, len(selected) > 0 || name == string(pipeline.Logs)
}

func (f *Format) answersTo(name string) bool {
	inFamily := string(f.Tool().Family) == name || f.Also != "" && string(f.Also) == name
	return f.Name == name || inFamily
}

// Tool returns what records and reports call the format.
func (f *Format) Tool() *pipeline.Tool {
	tool := &pipeline.Tool{Name: f.Name, Title: f.Title, Family: f.Family, Untrusted: f.Untrusted, File: f.File}
	if tool.Title == "" {
		tool.Title = f.Name + " output"
	}
	if tool.Family == "" {
		tool.Family = pipeline.Build
	}
	return tool
}
