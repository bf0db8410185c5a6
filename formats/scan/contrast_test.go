package scan_test

import (
	"strings"
	"testing"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

func contrasted(text string) string {
	var (
		contrast scan.Contrast
		detail   pipeline.Detail
		kept     strings.Builder
	)
	for row := range strings.SplitSeq(text, "\n") {
		contrast.Add(&detail, pipeline.Quote{Text: row})
	}
	for _, quote := range detail.Quotes {
		kept.WriteString(quote.Text + "\n")
	}
	return kept.String()
}

func TestContrastKeepsALateDifference(t *testing.T) {
	same := strings.Repeat("some words ", 500)
	for _, shape := range []string{
		"expected: \"ONE\"\nactual  : \"TWO\"",
		"- ONE\n? ^\n+ TWO",
		"assert 'ONE' == 'TWO'",
		`a_test.go:3: got "ONE", want "TWO"`,
		"expected: <ONE> but was: <TWO>",
	} {
		got := contrasted(strings.NewReplacer("ONE", same+"tea "+same, "TWO", same+"milk "+same).Replace(shape))
		if !strings.Contains(got, "words tea") || !strings.Contains(got, "words milk") {
			t.Errorf("%q lost its difference:\n%s", shape, got)
		}
	}
}

func TestContrastKeepsThePassageThatLacksAPart(t *testing.T) {
	filler := strings.Repeat("some words ", 500)
	got := contrasted(`Error: "` + filler + "a pot of tea " + filler + `" does not contain "a pot of milk"`)
	if !strings.Contains(got, "a pot of tea") || !strings.Contains(got, "a pot of milk") {
		t.Errorf("the difference is lost:\n%s", got)
	}
}

func TestContrastKeepsASecretWithItsName(t *testing.T) {
	for _, name := range []string{"Bearer ", `password": "`, "Cookie: " + strings.Repeat("a=b; ", 30)} {
		for gap := range 60 {
			same := strings.Repeat("some words ", 60) + name + "hunter2hunter2hunter2 " + strings.Repeat("x", gap)
			got := contrasted("- " + same + " tea\n+ " + same + " milk")
			if strings.Count(got, "hunter2hunter2hunter2") != strings.Count(got, name+"hunter2") {
				t.Fatalf("a secret lost its name %q:\n%s", name, got)
			}
		}
	}
}

func FuzzContrast(f *testing.F) {
	f.Add("got '", "', want '", "\n+ ")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		same := strings.Repeat("some words ", 50)
		for row := range strings.Lines(contrasted(first + same + second + same + third + same)) {
			if len(row) > pipeline.MaxText+len("\n") {
				t.Errorf("a line has %d bytes", len(row))
			}
		}
	})
}
