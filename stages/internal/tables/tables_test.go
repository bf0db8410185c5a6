package tables

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/pipeline"
)

func read(lines []string) []pipeline.Table {
	reader := New(100, func(text string) string { return text })
	for i, line := range lines {
		reader.Add([]pipeline.Line{{Text: line, Number: i + 1}})
	}
	return reader.Finish()
}

var samples = []struct {
	header, usual string
	odd           []string
}{
	{
		"NAME       READY   STATUS     RESTARTS     AGE",
		"web-%04d   1/1     Running    0            3d", []string{
			"web-a      0/1     Init:0/1   0            3d",
			"web-b      1/1     Running    7 (2m ago)   5m",
		},
	},
	{
		"CONTAINER ID   STATUS                   PORTS    NAMES",
		"ab%04d         Up 2 hours                        web", []string{
			"ab1            Up 3 days (unhealthy)             web",
			"ab2            Exited (1) 2 days ago             web",
		},
	},
	{
		"Filesystem  Size  Used Use%% Mounted on",
		"/dev/d%04d   20G    2G  10%% /mnt/a", []string{
			"/dev/e       20G   19G  97% /mnt/b",
		},
	},
	{
		"USER    PID %%CPU COMMAND",
		"root   %4d  0.1 /bin/sleep 5", []string{
			"root      7 98.0 /bin/sleep 6",
		},
	},
}

func TestOddRowsAreFoundInALongTable(t *testing.T) {
	const usual = 5000
	for _, sample := range samples {
		lines := []string{strings.ReplaceAll(sample.header, "%%", "%")}
		for i := range usual {
			lines = append(lines, fmt.Sprintf(sample.usual, i+1))
		}
		tables := read(slices.Insert(lines, usual/2, sample.odd...))
		if len(tables) != 1 || tables[0].Rows() != usual+len(sample.odd) {
			t.Fatalf("%s: not one table of all rows", sample.header)
		}
		var got []string
		for _, row := range tables[0].Odd {
			got = append(got, row.Text)
		}
		slices.Sort(got)
		if !slices.Equal(got, sample.odd) {
			t.Errorf("got %q, want %q", got, sample.odd)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.header, sample.usual, sample.odd[0])
	}
	f.Fuzz(func(t *testing.T, header, usual, odd string) {
		for _, table := range read(slices.Concat([]string{header}, slices.Repeat([]string{usual}, minRows), []string{odd})) {
			if len(table.Odd)+len(table.Usual) != table.Rows() {
				t.Errorf("rows are lost or doubled in %+v", table)
			}
		}
	})
}
