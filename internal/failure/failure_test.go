package failure

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pith/pith/pipeline"
)

func read(message string) *Reading {
	var test pipeline.Group
	for line := range strings.SplitSeq(message, "\n") {
		test.Detail.Add(pipeline.Quote{Text: line})
	}
	return Read(&test)
}

func TestDifference(t *testing.T) {
	for _, c := range []struct{ message, left, right string }{
		{"Expected: \"a (env: ENV)\"\nReceived: \"a (env: undefined)\"", "ENV", "undefined"},
		{`cart_test.go:9: Label() = "5 ¤", want "5 €"`, "€", "¤"},
		{`expected: "-h\tshow help", got: "-h show help"`, `\t`, " "},
		{"- one red door, one red gate\n+ one blue door, one blue gate", "red", "blue"},
		{"Expected equality of these values: sum() Which is: -4 vs 4.0 Which is: 4", "-", ""},
		{`Error: "a cannot be used with b" does not contain "cannot be set with b"`, "set", "used"},
		{"expected:<north gate> but was:<south gate>", "north", "south"},
	} {
		comparisons := read(c.message).Comparisons
		if len(comparisons) == 0 {
			t.Errorf("%q: no comparison", c.message)
		} else if d := comparisons[0].Difference(); d.Left != c.left || d.Right != c.right {
			t.Errorf("%q: differs in %q and %q, want %q and %q", c.message, d.Left, d.Right, c.left, c.right)
		}
	}
}

func TestGist(t *testing.T) {
	filler := strings.Repeat("queue: []\n", 9)
	for message, want := range map[string]string{
		"a_test.go:1: saved the cart\na_test.go:9: sum is 4":      "a_test.go:9: sum is 4",
		"a_test.go:1: cannot save\na_test.go:9: sum is 4":         "a_test.go:1: cannot save a_test.go:9: sum is 4",
		"The job ended.\n" + filler + "error: no disk\n" + filler: "The job ended. error: no disk",
	} {
		r := read(message)
		if got := r.Join(r.Gist); got != want {
			t.Errorf("the gist of %q is %q, want %q", message, got, want)
		}
	}
}

func TestLongValuesAreCutAroundTheirDifference(t *testing.T) {
	const width = 120
	padding := strings.Repeat("käse=1&", 50)
	values := strings.NewReplacer("A", `"`+padding+"north"+padding+`"`, "B", `"`+padding+"south"+padding+`"`)
	for _, form := range []string{"Expected: A\nReceived: B", "- A\n+ B", "assert A == B", "got A, want B", "left: A\nright: B"} {
		r, shown := read(values.Replace(form)), ""
		for _, line := range r.Gist {
			shown += r.Cut(line, width)
		}
		if !strings.Contains(shown, "north") || !strings.Contains(shown, "south") || len(shown) > width*len(r.Gist) {
			t.Errorf("%q is cut to %q", form, shown)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Expected: \"abcdefgh\"\nReceived: \"abcdefgi\"", 12)
	f.Add("assert 'abcde\\n' in 'é abcde\\t'\n- a\n+ b\n +  where 1 = <Result KeyError(0)>", 20)
	f.Fuzz(func(t *testing.T, message string, width int) {
		r := read(message)
		for _, c := range r.Comparisons {
			if d := c.Difference(); !strings.HasPrefix(c.Left.Text, d.Before+d.Left) {
				t.Fatalf("%+v is not in %+v", d, c)
			}
		}
		for line := range r.Quotes {
			if cut := r.Cut(line, int(uint8(width))); utf8.ValidString(message) && !utf8.ValidString(cut) {
				t.Fatalf("cut within a character: %q", cut)
			}
		}
	})
}
