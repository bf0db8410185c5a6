package formats

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// Families returns those that a format may belong to.
func Families() []pipeline.Family {
	return []pipeline.Family{pipeline.Tests, pipeline.Build, pipeline.Logs, pipeline.Content}
}

// Validate reports the first format that could never work, and how to repair it.
func (r Registry) Validate() error {
	for i, format := range r {
		if format == nil {
			return fmt.Errorf("format %d of the registry is nil: remove it, or set it before the registry is built", i+1)
		}
		if format.Name == "" {
			return fmt.Errorf("format %d of the registry has no Name: give it the word that -format should take", i+1)
		}
		if err := format.validate(); err != nil {
			return fmt.Errorf("format %q: %w", format.Name, err)
		}
	}
	return nil
}

func (f *Format) validate() error {
	switch {
	case f.New == nil:
		return errors.New("its New is nil: set it to a function that returns the parser")
	case len(f.Signs) == 0:
		return errors.New("it has no Signs, so it would never be offered a line: add one, such as formats.Prefixes(\"CHECK \")")
	case !isFamily(f.Family):
		return unknownFamily("Family", f.Family)
	case !isFamily(f.Also):
		return unknownFamily("Also", f.Also)
	}
	for i, sign := range f.Signs {
		if err := sign.Validate(); err != nil {
			return fmt.Errorf("sign %d: %w", i+1, err)
		}
	}
	for i, line := range f.Glue {
		if err := line.validate(); err != nil {
			return fmt.Errorf("glued line %d: %w", i+1, err)
		}
	}
	return nil
}

func isFamily(family pipeline.Family) bool {
	return family == "" || slices.Contains(Families(), family)
}

func unknownFamily(field string, family pipeline.Family) error {
	return fmt.Errorf("its %s %q is not a family: use one of %q, or leave it empty", field, family, Families())
}

// Validate reports why the sign could never match.
func (s Sign) Validate() error {
	fields := 0
	for _, isSet := range []bool{s.Prefix != "", s.Suffix != "", s.Contains != "", s.Place, s.Leading} {
		if isSet {
			fields++
		}
	}
	switch {
	case fields == 0:
		return errors.New("it is empty: set one of Prefix, Suffix, Contains, Place and Leading")
	case fields > 1:
		return errors.New("it sets several fields: make a sign of each, or keep one and test the rest in Opens")
	case s.Prefix != "" && scan.Unindent(s.Prefix) == "":
		return errors.New("its Prefix is only indentation, which is skipped: give the text that follows")
	case len(s.Contains) > signReach:
		return fmt.Errorf("its Contains is longer than the %d bytes that are searched: shorten it", signReach)
	}
	return validateTexts(s.Prefix+s.Contains, s.Suffix)
}

func (l *GluedLine) validate() error {
	switch {
	case l.Start == "":
		return errors.New("it has no Start: give the text that the tool's line starts with")
	case l.Indent < 0:
		return errors.New("its Indent is negative: give the spaces in one level of indentation, or 0")
	}
	return validateTexts(l.Start, l.Suffix)
}

// validateTexts refuses what the strip stage takes off every line.
func validateTexts(text, suffix string) error {
	switch {
	case strings.ContainsAny(text+suffix, "\r\n\x1b"):
		return errors.New("it holds a line end or a terminal escape, which no line does: remove it")
	case pipeline.Unpad(suffix) != suffix:
		return errors.New("its Suffix ends in white space, which no line does: remove it")
	}
	return nil
}
