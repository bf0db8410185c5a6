package figures

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/pipeline"
)

// read gives each line a batch of its own.
func read(text string) pipeline.Figures {
	reader := New(func(text string) string { return text })
	for i, line := range strings.Split(text, "\n") {
		reader.Add([]pipeline.Line{{Text: line, Number: i + 1}})
	}
	return reader.Finish()
}

var samples = []struct {
	tool, text string
	want       []string
}{
	{"go bench", "pkg: shop\nBenchmarkSum-2 \t 10\t 30 ns/op\t 8 B/op\nBenchmarkSum-2 \t 10\t 10 ns/op\t 8 B/op", []string{"BenchmarkSum-2: 20 ns/op, 8 B/op"}},
	{"libtest", "test sum ... bench:       1,234.5 ns/iter (+/- 12) = 80 MB/s", []string{"sum: 1234.5 ns/iter, 80 MB/s"}},
	{
		"criterion", "fib 20                  time:   [1.0 µs 1.5 µs 2.0 µs]\nparse/a long name of a case\n                        time:   [1 ms 2 ms 3 ms]",
		[]string{"fib 20: 1500 ns", "parse/a long name of a case: 2e+06 ns"},
	},
	{
		"pytest-benchmark", "Name (time in us)   Min   Mean   OPS (Kops/s)  Rounds\n------\ntest_sum[a b]   1.5 (1.0)   1,002.0 (>1000.0)   9.1 (1.0)   7\n------\n\nLegend:",
		[]string{"test_sum[a b]: 1.002e+06 ns mean, 1500 ns min"},
	},
	{
		"JMH", "Benchmark  (size)  Mode  Cnt  Score   Error  Units\nCart.sum  10  avgt  5  2.5 ± 0.1  us/op\nCart.add  10  thrpt     7.0   ops/s",
		[]string{"Cart.sum size=10 avgt: 2500 ns/op", "Cart.add size=10 thrpt: 7 ops/s"},
	},
	{
		"Google Benchmark", "Benchmark   Time   CPU   Iterations\n-----\nBM_Sum/8   12.5 ns   12.0 ns   5000 items=3/s\nBM_Sum_BigO  1.5 N  1.5 N\nBM_Add   1 us   2 us   9",
		[]string{"BM_Sum/8: 12.5 ns, 12 ns CPU", "BM_Add: 1000 ns, 2000 ns CPU"},
	},
	{"hyperfine", "Benchmark 1: ls -l\n  Time (mean ± σ):       4.5 ms ±   1.1 ms    [User: 0.8 ms, System: 0.4 ms]", []string{"ls -l: 4.5e+06 ns"}},
	{
		"go cover", "coverage: 13.0% of statements\nok  \tshop/a\t0.1s\tcoverage: 13.0% of statements\n\tshop/b\t\tcoverage: 0.0% of statements\ncoverage: 5.0% of statements\nFAIL\tshop/c\t0.1s",
		[]string{"shop/a: 13 % of statements", "shop/b: 0 % of statements", "shop/c: 5 % of statements"},
	},
	{"go tool cover", "shop/a.go:3:\tSum\t\t50.0%\ntotal:\t\t(statements)\t75.0%", []string{"shop/a.go Sum: 50 % of statements", "total: 75 % of statements"}},
	{
		"Istanbul", "File   | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s\n---|---\n src | 1 | 2 | 3 | 4 |\n  a.js | 5 | 6 | 7 | 8 | 3-4",
		[]string{"src: 1 % stmts, 2 % branch, 3 % funcs, 4 % lines", "src/a.js: 5 % stmts, 6 % branch, 7 % funcs, 8 % lines"},
	},
	{
		"Istanbul's summary", "==== Coverage summary ====\nStatements   : 50% ( 1/2 )\nBranches     : Unknown% ( 0/0 )\nFunctions    : 100% ( 1/1 )\nLines        : 75% ( 3/4 ), 1 ignored\n====",
		[]string{"All files: 50 % stmts, 100 % funcs, 75 % lines"},
	},
	{"coverage.py", "Name   Stmts   Miss  Cover   Missing\n-----\na.py  10  2  80%   3, 7-9\n-----\nTOTAL  10  2  80%", []string{"a.py: 80 %", "TOTAL: 80 %"}},
	{"prose", "Benchmarks ran 3 times today\nName of the file\ndisk is at 80%", nil},
}

func TestFiguresHaveNamesAndComparableValues(t *testing.T) {
	for _, sample := range samples {
		var got []string
		for _, figure := range read(sample.text).List {
			var measures []string
			for _, measure := range figure.Measures {
				measures = append(measures, fmt.Sprintf("%g %s", measure.Mean, measure.Unit))
			}
			got = append(got, figure.Name+": "+strings.Join(measures, ", "))
		}
		if !slices.Equal(got, sample.want) {
			t.Errorf("%s: got %q, want %q", sample.tool, got, sample.want)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, figure := range read(text).List {
			if len(figure.Measures) == 0 || figure.Measures[0].Low.Value > figure.Measures[0].High.Value {
				t.Errorf("no range in %+v", figure)
			}
		}
	})
}
