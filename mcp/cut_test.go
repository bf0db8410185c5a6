package mcp

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/pith/pith"
)

func TestExpandGivesTheStoredPartOfACutOriginal(t *testing.T) {
	t.Setenv("PITH_STORE_SIZE", "10MB")
	t.Setenv("PITH_STORE", t.TempDir())
	var input strings.Builder
	input.WriteString("ERROR first\n")
	for input.Len() < 12_000_000 {
		input.WriteString("INFO " + rand.Text() + rand.Text() + rand.Text() + "\n")
	}
	report, err := pith.Reduce(t.Context(), strings.NewReader(input.String()+"ERROR last\n"), pith.Options{})
	if err != nil {
		t.Fatal(err)
	}
	blocks, err := expandPage(t.Context(), &page{}, report.Ref+":error", pith.ExpandOptions{})
	if err != nil || blocks[0] != "ERROR first\n" || !strings.Contains(blocks[len(blocks)-1], "cannot be expanded") {
		t.Errorf("%q, %v", blocks, err)
	}
}
