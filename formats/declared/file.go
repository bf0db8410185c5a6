package declared

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// Every command reads a folder's files, so they are bounded. Each limit is
// several times what a real tool needs.
const (
	maxFileBytes = 256 << 10
	maxFiles     = 100
	maxRules     = 200
	maxSigns     = 50
)

// RepositoryFolder is where a repository keeps its formats.
const RepositoryFolder = ".pith/formats"

// Options say how a file is loaded.
type Options struct {
	// Untrusted is for a file that comes from other people, as a repository's does.
	Untrusted bool
	// Trace, if set, is told of each rule that matches a line.
	Trace func(Step)
}

// A File is what one TOML file declares.
type File struct {
	Path    string
	Format  *formats.Format
	Samples []Sample
}

// A Sample is output of the tool, with the counts that its report must have. A nil count is not checked.
type Sample struct {
	Text     string `toml:"text"`
	Exit     *int   `toml:"exit"`
	Passed   *int   `toml:"passed"`
	Failed   *int   `toml:"failed"`
	Skipped  *int   `toml:"skipped"`
	Errors   *int   `toml:"errors"`
	Warnings *int   `toml:"warnings"`
}

// ReadFolder loads the .toml files of a folder, in the order of their names. A missing folder has none.
func ReadFolder(dir string, options Options) ([]*File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// Editors keep their locks and copies in hidden files.
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return filepath.Ext(entry.Name()) != ".toml" || strings.HasPrefix(entry.Name(), ".")
	})
	if len(entries) > maxFiles {
		return nil, fmt.Errorf("%s: a folder may hold at most %d formats", dir, maxFiles)
	}
	var files []*File
	for _, entry := range entries {
		file, err := ReadFile(filepath.Join(dir, entry.Name()), options)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// ReadFile loads one file.
func ReadFile(path string, options Options) (*File, error) {
	if !isOneLine(filepath.Base(path)) {
		return nil, fmt.Errorf("%q: a format's file has no control characters in its name", path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: is not a regular file", path) // Opening a pipe would wait for ever.
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, data, options)
}

// Parse loads a file's bytes, which are UTF-8 or start with a byte order mark.
// An error gives the path, the line and the key.
func Parse(path string, data []byte, options Options) (*File, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s: a format's file may have at most %d bytes", path, maxFileBytes)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	whole, err := decode(path, data)
	if err != nil {
		return nil, err
	}
	if fault := whole.check(); fault != nil {
		return nil, fault.locate(path, data)
	}
	format := whole.format(func() *definition { return whole })
	if options.Untrusted {
		if fault := whole.distrust(); fault != nil {
			return nil, fault.locate(path, data)
		}
		format.Untrusted = true
		format.File = RepositoryFolder + "/" + filepath.Base(path)
		format.Title = format.Tool().Title + pipeline.Parenthesize(format.File)
	}
	format.New = func(out *formats.Output) formats.Parser {
		parser := newParser(whole, out)
		parser.trace = options.Trace
		if options.Untrusted {
			return newGuard(parser)
		}
		return parser
	}
	return &File{Path: path, Format: format, Samples: whole.Samples}, nil
}
