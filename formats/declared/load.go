package declared

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// Load returns the format that a file declares. Path is for error messages, which give the line and the key.
func Load(path string, data []byte) (*formats.Format, error) {
	whole, err := decode(path, data)
	if err != nil {
		return nil, err
	}
	format := whole.format(func() *definition { return whole })
	if err := (formats.Registry{format}).Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return format, nil
}

// LoadLazily is [Load] for a file that is known to be good. It reads the rules when a sign is first seen.
func LoadLazily(path string, data []byte) (*formats.Format, error) {
	var first header
	top, _, _ := bytes.Cut(data, []byte("\n[["))
	if err := toml.Unmarshal(top, &first); err != nil {
		return nil, locate(path, err)
	}
	return first.format(sync.OnceValue(func() *definition { return must(decode(path, data)) })), nil
}

func decode(path string, data []byte) (*definition, error) {
	whole := &definition{}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(whole); err != nil {
		return nil, locate(path, err)
	}
	if err := whole.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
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
	return fmt.Errorf("%s:%d: %s: %s", path, row, strings.Join(fault.Key(), "."), strings.TrimPrefix(fault.Error(), "toml: "))
}

func (d *definition) check() error {
	if d.Otherwise.name != "" && d.Otherwise.takesLine() {
		return errors.New(`otherwise: must be "log" or "leave"`)
	}
	states := []string{firstState}
	for _, rule := range d.Rules {
		states = append(states, rule.Then)
	}
	for i, rule := range d.Rules {
		if rule.Match == nil {
			return fmt.Errorf("rule %d: match: is missing", i+1)
		}
		for _, state := range rule.In {
			if !slices.Contains(states, state) {
				return fmt.Errorf("rule %d: in: no rule leads to the state %q", i+1, state)
			}
		}
	}
	return nil
}

func (h *header) format(whole func() *definition) *formats.Format {
	return &formats.Format{
		Name: h.Name, Title: h.Title, About: h.About, Family: h.Family, Also: h.Also, Signs: h.signs(),
		Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
			return whole().opens(line.Text, formats.Ahead(ahead))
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

func (d *definition) opens(text string, ahead formats.Ahead) bool {
	if !d.mayOpenAt(text) {
		return false
	}
	if d.Within > 0 {
		ahead = ahead.Limit(d.Within)
	}
	return d.Confirm == nil || d.Confirm.matches(text) || ahead.Any(d.Confirm.matches)
}

func (d *definition) mayOpenAt(text string) bool {
	if d.Opens != nil {
		return d.Opens.matches(text)
	}
	for _, rule := range d.Rules {
		if rule.holdsIn(firstState) && rule.Match.matches(text) {
			return rule.Do.takesLine()
		}
	}
	return false
}
