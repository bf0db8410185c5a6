package tools

import (
	"testing"

	"github.com/pith/pith/formats/declared"
)

func TestEveryFileLoadsInFull(t *testing.T) {
	entries, err := files.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		data, err := files.ReadFile(entry.Name())
		if err != nil {
			t.Fatal(err)
		}
		if _, err := declared.Parse(entry.Name(), data, declared.Options{}); err != nil {
			t.Error(err)
		}
	}
}
