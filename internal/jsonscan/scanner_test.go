package jsonscan

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

// tokens scans text in chunks of the given size, and reports whether it is one value.
func tokens(text string, size int) (all []Token, valid bool) {
	var scanner Scanner
	for rest := text + " "; rest != "" && scanner.Err == nil; rest = rest[min(size, len(rest)):] {
		scanner.Feed(rest[:min(size, len(rest))], true)
		for scanner.Next() {
			all = append(all, scanner.Token)
		}
		if scanner.Done() {
			return all, strings.Trim(text[scanner.Stop:], " \t\r\n") == ""
		}
	}
	return all, false
}

// FuzzScanner holds the scanner to jsontext's grammar, in any chunking.
func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -2.5e+3, true, false, null, {}], "b\u00e9\n": "x\\\"y"}`, `[1,]`, `{"a":1,}`, `{"a"}`, `[01]`, `[1.]`, `[1e]`, `[-]`,
		`["\x"]`, `["\u12g4"]`, "[\"a\tb\"]", `[}`, `]`, `,`, `[1 2]`, `{1:2}`, `[tru]`, `[] x`, `"alone"`,
		`["` + strings.Repeat(`é\\\u00e9x`, 900) + `", 1]`,
	} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(6))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		whole, valid := tokens(text, len(text)+1)
		want := jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		hasExtension := strings.Contains(text, "NaN") || strings.Contains(text, "Infinity")
		mayBeTooLong := !valid && len(text) >= maxKept
		if valid != want && !hasExtension && !mayBeTooLong {
			t.Fatalf("valid: %v, want %v", valid, want)
		}
		if split, splitValid := tokens(text, int(size)+1); splitValid != valid || !slices.Equal(split, whole) {
			t.Fatalf("in chunks of %d: %v\nwhole: %v", size+1, split, whole)
		}
		for _, token := range whole {
			if !strings.HasPrefix(text[token.Start:token.Stop], strings.TrimSuffix(token.Text, `"`)) {
				t.Fatalf("%+v is not at its offsets", token)
			}
		}
	})
}

func TestALongStringIsNotHeld(t *testing.T) {
	const chunk, chunks = 64 << 10, 40
	var scanner Scanner
	scanner.Feed(`"`, true)
	for range chunks {
		scanner.Next()
		scanner.Feed(strings.Repeat("x", chunk), true)
		if len(scanner.text) > 2*chunk {
			t.Fatalf("%d bytes are held", len(scanner.text))
		}
	}
	scanner.Next()
	scanner.Feed(`"`, false)
	if !scanner.Next() || scanner.Start != 0 || scanner.Stop != chunk*chunks+2 || len(scanner.Text) != maxKept+1 {
		t.Errorf("got %d bytes for %d to %d", len(scanner.Text), scanner.Start, scanner.Stop)
	}
}

func TestDepth(t *testing.T) {
	for depth, want := range map[int]error{maxDepth: nil, maxDepth + 1: ErrTooDeep} {
		var scanner Scanner
		scanner.Feed(strings.Repeat("[", depth), false)
		for scanner.Next() {
			continue
		}
		if !errors.Is(scanner.Err, want) {
			t.Errorf("at depth %d: %v, want %v", depth, scanner.Err, want)
		}
	}
}
