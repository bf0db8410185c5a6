// Package php reads PHPUnit.
package php

import "github.com/pith/pith/formats"

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{phpunit} }
