// Package builtin lists the formats that come with pith.
package builtin

import (
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/ctest"
	"github.com/pith/pith/formats/internal/curl"
	"github.com/pith/pith/formats/internal/diagnostics"
	"github.com/pith/pith/formats/internal/git"
	"github.com/pith/pith/formats/internal/golang"
	"github.com/pith/pith/formats/internal/js"
	"github.com/pith/pith/formats/internal/jsondoc"
	"github.com/pith/pith/formats/internal/jvm"
	"github.com/pith/pith/formats/internal/listing"
	"github.com/pith/pith/formats/internal/php"
	"github.com/pith/pith/formats/internal/python"
	"github.com/pith/pith/formats/internal/reports"
	"github.com/pith/pith/formats/internal/ruby"
	"github.com/pith/pith/formats/internal/rust"
	"github.com/pith/pith/formats/internal/terraform"
	"github.com/pith/pith/formats/internal/tools"
)

// Formats returns a new registry of the standard formats. Those with the more
// particular openings come first.
func Formats() formats.Registry {
	return slices.Concat(
		curl.Formats(),
		tools.Formats(),
		golang.Formats(),
		python.Formats(),
		rust.Formats(),
		terraform.Formats(),
		js.Formats(),
		jvm.Formats(),
		ruby.Formats(),
		php.Formats(),
		ctest.Formats(),
		reports.Formats(),
		jsondoc.Formats(),
		git.Formats(),
		listing.Formats(),
		diagnostics.Formats(),
	)
}
