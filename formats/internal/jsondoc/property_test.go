package jsondoc_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/internal/property"
)

// awkward texts are those that quoting, pointers or masking could get wrong.
var awkward = []string{
	"", "id", "name", "value", "error", "errors", "a/b", "~1", "a b", "50%", "%41", "3", "1-2", "…", "x]", `q"`, `\`, "$(x)", "é\n\t\x00",
	"password", "token", "x-next-token", "Authorization", "api-key", "cookie", "cookie: a=b=", "Bearer abcdefghijklmnop1234",
	"https://bob:hunter22@example.com/", "ghp_abcdefghij0123456789abcd", strings.Repeat(`long "text" `, 500),
}

func drawValue(t *rapid.T, text *strings.Builder, depth int) {
	word := func() string {
		return jsonscan.Quote(rapid.OneOf(rapid.SampledFrom(awkward), rapid.String()).Draw(t, "text"))
	}
	kind := rapid.IntRange(0, 5).Draw(t, "kind")
	switch {
	case depth == 0:
		kind %= 2
	case depth > 4 || text.Len() > 40_000:
		kind = 2 + kind%4
	}
	switch kind {
	case 0, 1:
		text.WriteByte("[{"[kind])
		for i := range rapid.IntRange(0, 8).Draw(t, "children") {
			var child strings.Builder
			if kind == 1 {
				child.WriteString(word() + ":")
			}
			drawValue(t, &child, depth+1)
			copies := 1
			if child.Len() < 200 {
				copies = rapid.SampledFrom([]int{1, 1, 1, 3, 60}).Draw(t, "copies")
			}
			text.WriteString(strings.Repeat(","+child.String(), copies)[1-min(i, 1):])
		}
		text.WriteByte("]}"[kind])
	case 2:
		text.WriteString(rapid.SampledFrom([]string{"null", "true", "false", "0", "-1.5e+30", "12345678901234567890123"}).Draw(t, "scalar"))
	default:
		text.WriteString(word())
	}
}

// drawInput returns a document, or a series of them, as a tool or a CI job might print it.
func drawInput(t *rapid.T) []byte {
	var input bytes.Buffer
	pretty := rapid.Bool().Draw(t, "pretty")
	for n := rapid.SampledFrom([]int{1, 1, 4}).Draw(t, "documents"); n > 0; n-- {
		var text strings.Builder
		text.WriteString(`{"padding":"` + strings.Repeat("x ", 300) + `","data":`)
		drawValue(t, &text, 0)
		text.WriteString("}\n")
		if !pretty {
			input.WriteString(text.String())
			break
		}
		if err := json.Indent(&input, []byte(text.String()), "", "  "); err != nil {
			t.Fatal(err)
		}
	}
	wrap := rapid.SampledFrom([]string{"%s\n", "%s\r\n", "\x1b[32m%s\x1b[0m\n", "2026-05-04T10:00:00.123Z %s\n", "web-1  | %s\n"}).Draw(t, "wrap")
	var wrapped []byte
	for line := range strings.Lines(input.String()) {
		wrapped = fmt.Appendf(wrapped, wrap, strings.TrimSuffix(line, "\n"))
	}
	return wrapped
}

func TestOutlinesAndTheirReferencesAreJSON(t *testing.T) {
	store := t.TempDir()
	property.Check(t, func(rt *rapid.T) {
		options := pith.Options{Store: store, NoStore: rapid.Bool().Draw(rt, "no store"), Budget: rapid.IntRange(pith.MinBudget, 3000).Draw(rt, "budget")}
		report, err := pith.Reduce(t.Context(), bytes.NewReader(drawInput(rt)), options)
		if err != nil {
			rt.Fatal(err)
		}
		if report.Transcript.Fits {
			return
		}
		outline := outlineOf(report.Text)
		if len(report.Text) > options.Budget || !json.Valid([]byte(outline)) {
			rt.Fatalf("over the budget, or not JSON:\n%s", report.Text)
		}
		for _, match := range regexp.MustCompile(`\[ref (`+report.Ref+`:[^\]]*)\]`).FindAllStringSubmatch(outline, -1) {
			var value bytes.Buffer
			if err := pith.Expand(t.Context(), &value, match[1], pith.ExpandOptions{Store: store}); err != nil || !json.Valid(value.Bytes()) {
				rt.Fatalf("%s gives %q, %v", match[1], value.Bytes(), err)
			}
			if strings.ContainsAny(match[1], " \"'`$&|;<>()*?!\\{}[#") {
				rt.Fatalf("%s is not safe in a shell", match[1])
			}
		}
	})
}

// outlineOf returns what follows a report's header and status lines, without the note on secrets.
func outlineOf(report string) string {
	report = strings.TrimSuffix(report, "[pith] secrets are masked as ***\n")
	return report[regexp.MustCompile(`(?m)^[{[](?:[^p]|$)|\z`).FindStringIndex(report)[0]:]
}
