package pattern_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"pgregory.net/rapid"

	"github.com/pith/pith/internal/pattern"
	"github.com/pith/pith/internal/property"
)

func TestMatch(t *testing.T) {
	long := strings.Repeat("user ", 20_000)
	for _, c := range []struct {
		source, text string
		want         bool
	}{
		{`[[:digit:]]+`, "a5", true}, {`(?P<n>a)b`, "ab", true}, {`(?<!no )error`, "no error", false}, {`(\w+) \1`, "the the", true},
		{`\<cart\>`, "a cart.", true}, {`\b{start}art`, "a cart", false}, {`\\<`, `\<`, true}, {`[\<]`, "<", true},
		{`user.*denied`, long, false}, {`user.*denied`, long + "denied", true},
	} {
		compiled, err := pattern.Compile(c.source)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := compiled.Match(c.text); got != c.want || err != nil {
			t.Errorf("%s on %.20q: %v, %v", c.source, c.text, got, err)
		}
	}
}

func TestMatchAgreesWithTheStandardEngine(t *testing.T) {
	words := rapid.SampledFrom([]string{"ab", "ask", "Ask", "b", "é", "sk", "a\u017f\u212a", " "})
	property.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.OneOf(words, rapid.SampledFrom([]string{"|", "(ab|ba)", "(sk)?", "(as)+", ".*", "[ab]"})), 1, 6)
		source := rapid.SampledFrom([]string{"", "(?i)"}).Draw(t, "flags") + strings.Join(parts.Draw(t, "pattern"), "")
		// At this length the linear engine decides, so only the filters are on trial.
		text := strings.Repeat("-", 3000) + strings.Join(rapid.SliceOfN(words, 0, 6).Draw(t, "text"), "")
		compiled, _ := pattern.Compile(source)
		if got, _ := compiled.Match(text); got != regexp.MustCompile(source).MatchString(text) {
			t.Fatalf("%s on %q: %v", source, text[3000:], got)
		}
	})
}

func TestCompileRefusesWhatWouldSilentlyMiss(t *testing.T) {
	for _, source := range []string{`(`, `[a-z&&[^b]]`} {
		if _, err := pattern.Compile(source); err == nil {
			t.Errorf("%s compiled", source)
		}
	}
}

func TestARunawayIsAnError(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the limit")
	}
	compiled, _ := pattern.Compile(`^(\w+\s?)+$`)
	for _, text := range []string{strings.Repeat("a", 90) + "!a", "harmless"} {
		if _, err := compiled.Match(text); !errors.Is(err, pattern.ErrRunaway) {
			t.Errorf("%.10q: %v", text, err)
		}
	}
}

func FuzzFilters(f *testing.F) {
	f.Add(`(?i)time(d )?out|\bpanic\b`, "Timed out")
	f.Add(`ab{2,3}[c-e]?f+`, "abbf")
	f.Fuzz(func(t *testing.T, source, text string) {
		standard, err := regexp.Compile(source)
		compiled, ours := pattern.Compile(source)
		// Classes such as \w and \b are Unicode here, as in ripgrep.
		if err != nil || ours != nil || strings.ContainsAny(source, `\[`) || !utf8.ValidString(text) {
			return
		}
		text = strings.Repeat("-", 3000) + text
		if got, _ := compiled.Match(text); got != standard.MatchString(text) {
			t.Errorf("%s on %q: %v", source, text[3000:], got)
		}
	})
}

func FuzzAnchoredPatterns(f *testing.F) {
	f.Add(` *(ok|not ok)? x+ ?`, "  ok xx")
	f.Add(`(?i)a{0,2}( b|.)c*`, " B")
	f.Fuzz(func(t *testing.T, source, text string) {
		source = "^(?:" + source + ")$"
		standard, err := regexp.Compile(source)
		compiled, ours := pattern.Compile(source)
		if err != nil || ours != nil || strings.ContainsAny(source+text, "\\[\n") || !utf8.ValidString(text) {
			return
		}
		if got, _ := compiled.Match(text); got != standard.MatchString(text) {
			t.Errorf("%s on %q: %v", source, text, got)
		}
	})
}

func TestCaptureAgreesWithTheEngineAlone(t *testing.T) {
	words := []string{"ab", "b", "é", " ", "(", "\xff"}
	pieces := []string{"ab", "b", "é", " ", `\(?=`, "[(?=]", "|", ".*", "(?=ab)", "(?!b)", "(?<=b)", "(?<! é)", "(?<n>.+)", "(?<n>b)?", "\ufffd"}
	property.Check(t, func(t *rapid.T) {
		source := rapid.SampledFrom([]string{"", "^"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pattern"), "") +
			rapid.SampledFrom([]string{"", "$"}).Draw(t, "end")
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 5).Draw(t, "text"), "")
		match, _ := regexp2.MustCompile(source, regexp2.RE2).FindStringMatch(text)
		var want, got string
		if match != nil && match.GroupByName("n") != nil {
			at, size := match.GroupByName("n").ByteRange()
			want = text[at : at+size]
		}
		compiled, _ := pattern.Compile(source)
		var subject pattern.Subject
		subject.Reset(text)
		matched, err := compiled.Capture(&subject, func(_, value string) { got = value })
		if err != nil || matched != (match != nil) || got != want {
			t.Fatalf("%s on %q: %v, %q, %v; want %q", source, text, matched, got, err, want)
		}
	})
}
