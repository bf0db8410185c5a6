package trace_test

import (
	"strings"
	"testing"

	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

func clues(text string) string {
	var (
		record pipeline.Record
		folder trace.Folder
		found  []string
	)
	record.Body = &pipeline.Body{}
	folder.Text(&record, text, pipeline.Context)
	for _, quote := range record.Detail.Quotes {
		if quote.Weight == pipeline.Clue {
			found = append(found, strings.TrimSpace(quote.Text))
		}
	}
	return strings.Join(found, "\n")
}

func TestAPythonTraceWithoutOwnFramesKeepsItsInnermost(t *testing.T) {
	got := clues(`Traceback (most recent call last):
  File "/venv/site-packages/shop/main.py", line 3, in run
    load()
  File "/venv/site-packages/shop/rates.py", line 9, in load
    RATES["eur"]
KeyError: 'eur'`)
	if want := "File \"/venv/site-packages/shop/rates.py\", line 9, in load\nRATES[\"eur\"]"; got != want {
		t.Errorf("the clues are:\n%s", got)
	}
}

func TestFramesAboveAGoPanicAreNoClues(t *testing.T) {
	got := clues("goroutine 7 [running]:\nexample.com/shop.Guard()\n\t/home/dev/shop/guard.go:8 +0x1\npanic({0x1, 0x2})\n\t/usr/local/go/src/runtime/panic.go:792 +0x1\n" +
		"example.com/shop.Total()\n\t/home/dev/shop/cart.go:12 +0x1\n")
	if got != "at shop.Total (/home/dev/shop/cart.go:12)" {
		t.Errorf("the clues are:\n%s", got)
	}
}
