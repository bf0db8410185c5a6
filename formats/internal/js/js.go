// Package js reads JavaScript's test runners, compilers, linters and package managers.
package js

import (
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/eslint"
	"github.com/pith/pith/formats/internal/js/jest"
	"github.com/pith/pith/formats/internal/js/mocha"
	"github.com/pith/pith/formats/internal/js/nodetest"
	"github.com/pith/pith/formats/internal/js/npm"
	"github.com/pith/pith/formats/internal/js/tsc"
	"github.com/pith/pith/formats/internal/js/vitest"
)

// Formats returns the formats of the packages below this one.
func Formats() formats.Registry {
	return formats.Registry{
		vitest.Format, jest.Format, nodetest.Spec, nodetest.TAP, mocha.Format,
		tsc.Format, eslint.Format, npm.Format, npm.PNPM, npm.Yarn,
	}
}
