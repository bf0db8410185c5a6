package declared_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/declared"
	"github.com/pith/pith/formats/formattest"
)

const (
	top     = "name = 'x'\nprefixes = ['A']\n"
	anyRule = "[[rule]]\nmatch = '.'\n"
)

func TestABadFileIsAnErrorWithItsLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		top + "colour = 1\n":                        "x.toml:3: colour: ",
		top + "within = 'far'\n":                    "x.toml:3: within: must be of type int",
		top + "within = -1\n" + anyRule:             "x.toml:3: within: ",
		top + "family = 'lint'\n" + anyRule:         "x.toml:3: family: ",
		top + "suffixes = ['a ']\n" + anyRule:       "x.toml:3: suffixes: ",
		top + "title = \"a\\nb\"\n" + anyRule:       "x.toml:3: title: ",
		top + "otherwise = 'pass'\n" + anyRule:      "x.toml:3: otherwise: ",
		top + "opens = {}\n" + anyRule:              "x.toml:3: opens: ",
		top + "[[rule]]\nmatch = '('\n":             "x.toml:4: rule.match: ",
		top + anyRule + "or = ['a', '(']\n":         "x.toml:5: rule.or: bad pattern",
		top + "confirm = '['\n" + anyRule:           "x.toml:3: confirm: bad pattern",
		top + anyRule + "do = 'dance'\n":            "x.toml:5: rule.do: ",
		top + anyRule + "[[rule]]\ndo = 'pass'\n":   "x.toml:5: rule.match: ",
		top + anyRule + anyRule + "in = ['q']\n":    "x.toml:7: rule.in: ",
		top + anyRule + "[[sample]]\npassed = 1\n":  "x.toml:5: sample.text: ",
		top + "rule = [\n{match='a'},\n{do='log'}]": "x.toml:5: rule.match: ",
		top + strings.Repeat(anyRule, 201):          "x.toml:404: rule.match: a format may have at most 200",
		top + strings.Repeat("#\n", 1<<18):          "x.toml: a format's file may have at most",
		"\nname = 'logs'\n":                         "x.toml:2: name: ",
		"name = 'x'\n" + anyRule:                    "x.toml:1: prefixes: ",
	} {
		if _, err := declared.Parse("x.toml", []byte(text), declared.Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFileFromWindowsLoads(t *testing.T) {
	crlf := strings.ReplaceAll(runnerRules, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{crlf, "\ufeff" + crlf, wide} {
		if got := findings(t, text, "SUITE s\nDONE 9 1 2\n"); got != "6 3" {
			t.Errorf("%.10q: got %s", text, got)
		}
	}
}

func TestAFolderIsBounded(t *testing.T) {
	dir := t.TempDir()
	for i := range 101 {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".toml")), []byte(top+anyRule), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := declared.ReadFolder(dir, declared.Options{}); err == nil || !strings.Contains(err.Error(), "at most 100") {
		t.Errorf("got %v", err)
	}
}

func manual(t testing.TB) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/declared-formats.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

func manualExamples(t testing.TB) (examples []string) {
	t.Helper()
	for _, match := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(manual(t), -1) {
		examples = append(examples, match[1])
	}
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	return examples
}

func TestTheManualsExamplesWork(t *testing.T) {
	for _, example := range manualExamples(t) {
		for _, untrusted := range []bool{false, true} {
			file, err := declared.Parse("example.toml", []byte(example), declared.Options{Untrusted: untrusted})
			if err != nil {
				t.Fatal(err)
			}
			sample := file.Samples[0]
			options := pith.Options{Formats: []*formats.Format{file.Format}, Exit: sample.Exit, NoStore: true}
			formattest.Conform(t, file.Format.Name, []byte(sample.Text), options)
			counts := formattest.Reduce(t, []byte(sample.Text), options).Counts
			for want, got := range map[*int]int{sample.Passed: counts.Passed, sample.Failed: counts.Failed, sample.Errors: counts.Errors, sample.Warnings: counts.Warnings} {
				if want != nil && got != *want {
					t.Errorf("%s: the counts are %+v", file.Format.Name, counts)
				}
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range append(manualExamples(f), runnerRules, linterRules, top+anyRule+"in = ['q']") {
		f.Add([]byte(text), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, untrusted bool) {
		file, err := declared.Parse("x.toml", data, declared.Options{Untrusted: untrusted})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "x.toml:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		if err := (formats.Registry{file.Format}).Validate(); err != nil {
			t.Fatalf("the file loads, but its format is refused: %v", err)
		}
	})
}
