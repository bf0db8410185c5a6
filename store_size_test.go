package pith_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/pith/pith"
)

const (
	smallStore = 10_000_000
	// linesPastLimit make a dense log that compresses to more than one original of a small store.
	linesPastLimit = 300_000
)

func useSmallStore(t *testing.T) pith.Options {
	t.Helper()
	t.Setenv("PITH_STORE_SIZE", strconv.Itoa(smallStore))
	return pith.Options{Store: t.TempDir()}
}

func sizeOf(t *testing.T, dir string) (size int64) {
	t.Helper()
	err := filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return size
}

// lastStoredLine reads it from the report's one notice.
func lastStoredLine(t *testing.T, report *pith.Report) int {
	t.Helper()
	match := regexp.MustCompile(`^the store .* lines after L(\d+) cannot be expanded[^\n]*$`).FindStringSubmatch(strings.Join(report.Notices, "\n"))
	if match == nil {
		t.Fatalf("the notices are %q", report.Notices)
	}
	last, _ := strconv.Atoi(match[1])
	return last
}

func TestPastTheLimitOnlyTheStartExpands(t *testing.T) {
	options := useSmallStore(t)
	const first = "ERROR the first order failed\n"
	input := first + "WARN slow\n" + denseLog(linesPastLimit)
	report := reduceAnyhow(t, []byte(input), options)
	if !strings.Contains(report.Text, "the card was declined") {
		t.Errorf("the report is:\n%s", report.Text)
	}
	last := lastStoredLine(t, report)
	lines := strings.SplitAfter(input, "\n")
	for _, c := range []struct {
		selector string
		tail     int
		want     string
		isCut    bool
	}{
		{selector: "warn", want: "WARN slow\n"},
		{selector: "warn", tail: 1, want: "WARN slow\n"},
		{selector: fmt.Sprintf("L%d", last), want: lines[last-1]},
		{selector: fmt.Sprintf("L%d-%d", last, last+1), want: lines[last-1], isCut: true},
		{selector: fmt.Sprintf("L%d", last+1), isCut: true},
		{selector: "error", want: first, isCut: true},
		{selector: "info", want: strings.Join(lines[2:last], ""), isCut: true},
		{want: strings.Join(lines[:last], ""), isCut: true},
		{tail: 3, isCut: true},
	} {
		var out bytes.Buffer
		err := pith.Expand(t.Context(), &out, report.Ref+":"+c.selector, pith.ExpandOptions{Store: options.Store, Tail: c.tail})
		saysCut := errors.Is(err, pith.ErrNothingThere) && err.Error() == report.Notices[0]
		if out.String() != c.want || saysCut != c.isCut || (err != nil) != c.isCut {
			t.Errorf("%q with tail %d gave %d bytes, want %d: %v", c.selector, c.tail, out.Len(), len(c.want), err)
		}
	}
}

func TestAPointerPastTheLimitSaysSo(t *testing.T) {
	options := useSmallStore(t)
	input := `{"first":1,"log":["` + strings.ReplaceAll(denseLog(linesPastLimit), "\n", `","`) + `"],"last":2}`
	report := reduceAnyhow(t, []byte(input), options)
	if got := expanded(t, report.Ref+":/first", pith.ExpandOptions{Store: options.Store}); got != "1" {
		t.Errorf("/first is %q", got)
	}
	for _, pointer := range []string{"/log", "/last"} {
		err := pith.Expand(t.Context(), new(bytes.Buffer), report.Ref+":"+pointer, pith.ExpandOptions{Store: options.Store})
		if err == nil || !strings.Contains(err.Error(), "the rest cannot be expanded") {
			t.Errorf("%s: %v", pointer, err)
		}
	}
}

func TestRunsBackToBackStayWithinTheStoresSize(t *testing.T) {
	options := useSmallStore(t)
	for _, c := range []struct{ runs, lines int }{{3, linesPastLimit / 2}, {80, 400}} {
		log := denseLog(c.lines)
		for run := range c.runs {
			input := strconv.Itoa(run) + log
			report := reduceAnyhow(t, []byte(input), options)
			if size := sizeOf(t, options.Store); size > smallStore || len(report.Notices) > 0 {
				t.Fatalf("run %d leaves %d bytes: %q", run, size, report.Notices)
			}
			if expanded(t, report.Ref, pith.ExpandOptions{Store: options.Store}) != input {
				t.Fatalf("run %d does not expand", run)
			}
		}
	}
}

func TestRunsAtOnceStayWithinTheStoresSize(t *testing.T) {
	options := useSmallStore(t)
	log := denseLog(linesPastLimit / 2)
	var runs sync.WaitGroup
	for run := range 4 {
		runs.Go(func() {
			report, err := pith.Reduce(t.Context(), strings.NewReader(strconv.Itoa(run)+log), options)
			if err != nil || !strings.Contains(report.Text, "the card was declined") {
				t.Errorf("run %d: %+v, %v", run, report, err)
			}
		})
	}
	runs.Wait()
	if size := sizeOf(t, options.Store); size > smallStore {
		t.Errorf("the runs leave %d bytes", size)
	}
}

func TestAKilledRunsRoomIsTakenBack(t *testing.T) {
	options := useSmallStore(t)
	reduceAnyhow(t, []byte(denseLog(400)), options)
	if err := os.WriteFile(filepath.Join(options.Store, "originals", "pith-1.spool"), make([]byte, smallStore), 0o600); err != nil {
		t.Fatal(err)
	}
	report := reduceAnyhow(t, []byte(denseLog(20_000)), options)
	if left := filesIn(t, options.Store, "*.spool"); len(left) > 0 || len(report.Notices) > 0 {
		t.Errorf("left behind: %v; the notices are %q", left, report.Notices)
	}
}

func TestABadStoreSizeIsRefused(t *testing.T) {
	for _, size := range []string{"large", "1kB", "-5MB"} {
		t.Setenv("PITH_STORE_SIZE", size)
		_, err := pith.Reduce(t.Context(), strings.NewReader("text"), pith.Options{Store: t.TempDir()})
		if err == nil || !strings.Contains(err.Error(), "PITH_STORE_SIZE") {
			t.Errorf("%s: %v", size, err)
		}
	}
}
