package declared

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// LoadLazily returns the format of a file that is known to be good. Unlike
// [Parse], it checks nothing, and reads the rules only once a line needs them.
func LoadLazily(files fs.FS, path string) (*formats.Format, error) {
	top, err := readTop(files, path)
	if err != nil {
		return nil, err
	}
	var first header
	if err := toml.Unmarshal(top, &first); err != nil {
		return nil, locate(path, err)
	}
	whole := func() *definition { return must(decode(path, must(fs.ReadFile(files, path)))) }
	return first.format(sync.OnceValue(whole)), nil
}

// topStep is enough for the header of most files.
const topStep = 512

// readTop returns what stands before a file's first rule, and reads little more.
func readTop(files fs.FS, path string) ([]byte, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var data []byte
	for {
		data = slices.Grow(data, topStep)
		n, err := file.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		top, _, found := bytes.Cut(data, []byte("\n[["))
		if found || errors.Is(err, io.EOF) {
			return top, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func decode(path string, data []byte) (*definition, error) {
	whole := &definition{}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(whole); err != nil {
		return nil, locate(path, err)
	}
	return whole, nil
}

// locate puts the file, the line and the key before a decoder's error.
func locate(path string, err error) error {
	fault, isLocated := errors.AsType[*toml.DecodeError](err)
	if !isLocated {
		return fmt.Errorf("%s: %w", path, err)
	}
	row, _ := fault.Position()
	message := strings.TrimPrefix(fault.Error(), "toml: ")
	if _, wanted, isWrongType := strings.Cut(message, " of type "); isWrongType && strings.HasPrefix(message, "cannot decode") {
		message = "must be of type " + wanted // The rest names our Go types.
	}
	if key := fault.Key(); len(key) > 0 {
		message = strings.Join(key, ".") + ": " + message
	}
	return fmt.Errorf("%s:%d: %s", path, row, message)
}

func (h *header) format(whole func() *definition) *formats.Format {
	return &formats.Format{
		Name: h.Name, Title: h.Title, About: h.About, Family: h.Family, Also: h.Also, Signs: h.signs(),
		Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
			return h.mayOpenAt(line.Text, whole) && whole().confirms(line.Text, formats.Ahead(ahead))
		},
		Resumes: func(text string) bool {
			resumes := whole().Resumes
			return resumes != nil && resumes.matches(text)
		},
		New: func(out *formats.Output) formats.Parser { return newParser(whole(), out) },
	}
}

func (h *header) signs() []formats.Sign {
	signs := formats.Prefixes(h.Prefixes...)
	for _, text := range h.Suffixes {
		signs = append(signs, formats.Sign{Suffix: text})
	}
	for _, text := range h.Contains {
		signs = append(signs, formats.Sign{Contains: text})
	}
	if h.Place {
		signs = append(signs, formats.Sign{Place: true})
	}
	if h.Leading {
		signs = append(signs, formats.Sign{Leading: true})
	}
	return signs
}

func (d *definition) confirms(text string, ahead formats.Ahead) bool {
	if d.Within > 0 {
		ahead = ahead.Limit(d.Within)
	}
	if d.Banner != nil {
		ahead = ahead.Until(d.Banner.matches)
	}
	return d.Confirm == nil || d.Confirm.matches(text) || ahead.Any(d.Confirm.matches)
}

func (h *header) mayOpenAt(text string, whole func() *definition) bool {
	if h.Opens != nil {
		return h.Opens.matches(text)
	}
	for _, rule := range whole().Rules {
		if rule.holdsIn(firstState) && rule.matches(text) {
			return rule.Do.takesLine()
		}
	}
	return false
}
