package expand

import (
	"bufio"
	"strings"
	"testing"
)

func TestAWalkReadsNoFurtherThanItsLastMatch(t *testing.T) {
	const document = "{\"a\": [\n1,\n2,\n3\n],\n\"b\": 4,\n\"c\": 5\n}\n"
	for selectors, want := range map[string]string{"/a/0": "2,", "/a/0-1": "3", "/a/1-": `"b": 4,`, "/a": `"b": 4,`, "/b /a/0": `"c": 5`} {
		var targets []*target
		for selector := range strings.FieldsSeq(selectors) {
			targets = append(targets, &newLocation(parsePointer(selector)).target)
		}
		lines := bufio.NewScanner(strings.NewReader(document))
		if err := follow(t.Context(), &documentText{chunks: lines}, false, targets); err != nil {
			t.Fatal(err)
		}
		lines.Scan()
		if got := lines.Text(); got != want {
			t.Errorf("after %s, the next line is %q; want %q", selectors, got, want)
		}
	}
}
