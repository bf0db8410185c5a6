// Package terraform reads the diagnostics and plans of Terraform and OpenTofu.
package terraform

import "github.com/pith/pith/formats"

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{diagnostics, plans} }
