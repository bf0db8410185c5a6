// Package tools holds the built-in formats that are declared in TOML.
package tools

import (
	"embed"
	"sync"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/declared"
)

//go:embed *.toml
var files embed.FS

// Formats returns them in the order of their files' names. The list is shared.
var Formats = sync.OnceValue(func() (all formats.Registry) {
	entries, _ := files.ReadDir(".") // Embedded files can always be read.
	for _, entry := range entries {
		format, err := declared.LoadLazily(files, entry.Name())
		if err != nil {
			panic(err)
		}
		all = append(all, format)
	}
	return all
})
