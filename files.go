package pith

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/pith/pith/internal/input"
)

// DefaultMaxUnpacked is the most bytes that the archives of one reduction unpack to.
const DefaultMaxUnpacked = 20_000_000_000

// A File is an input of [ReduceFiles]: a name for the report, and a function
// that opens it when its turn comes. Only one is open at a time.
type File = input.File

// Files returns the files at the given paths. A file that is named twice is there once.
func Files(paths ...string) []File {
	paths = input.Distinct(paths)
	files := make([]File, len(paths))
	for i, path := range paths {
		files[i] = File{Name: path, Open: func() (io.ReadCloser, error) { return os.Open(path) }}
	}
	return files
}

// ReduceFiles gives one report for several files, with their counts added and
// the file of each finding named. The stored original is their text, each under
// a line "==> NAME <==". With one file, it is [Reduce].
func ReduceFiles(ctx context.Context, files []File, options Options) (*Report, error) {
	if len(files) == 0 {
		return nil, &UsageError{errors.New("there is no file to read")}
	}
	if len(files) > 1 {
		options.files = files
		return Reduce(ctx, nil, options)
	}
	source, err := files[0].Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	return Reduce(ctx, source, options)
}
