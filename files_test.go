package pith_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
)

const (
	greenTests = "=== RUN   TestTotal\n--- PASS: TestTotal (0.00s)\nPASS\nok  \tshop/cart\t0.010s\n"
	redTests   = "=== RUN   TestTotal\n    cart_test.go:9: got 3, want 4\n--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\tshop/cart\t0.010s\n"
)

// filesOf takes names and texts in turn.
func filesOf(pairs ...string) (files []pith.File) {
	for pair := range slices.Chunk(pairs, 2) {
		files = append(files, pith.File{Name: pair[0], Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(pair[1])), nil }})
	}
	return files
}

func reduceFiles(t rapid.TB, options pith.Options, pairs ...string) *pith.Report {
	t.Helper()
	options.NoStore = options.Store == ""
	report, err := pith.ReduceFiles(context.Background(), filesOf(pairs...), options)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return report
}

func gzipOf(text string) string {
	var packed strings.Builder
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return packed.String()
}

func zipOf(pairs ...string) string {
	var packed strings.Builder
	writer := zip.NewWriter(&packed)
	for pair := range slices.Chunk(pairs, 2) {
		file, _ := writer.Create(pair[0])
		_, _ = io.WriteString(file, pair[1])
	}
	_ = writer.Close()
	return packed.String()
}

func orders(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "2026-05-04 10:00:00 INFO order %d shipped\n", i*7919)
	}
	return text.String()
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestTheCountsOfFilesAddUp(t *testing.T) {
	paths, _ := filepath.Glob("testdata/formats/*/*/input.txt")
	if len(paths) == 0 {
		t.Fatal("no recordings")
	}
	rapid.Check(t, func(t *rapid.T) {
		var pairs []string
		var passed, failed, skipped int
		var anyFailed, anyCutOff bool
		for i, path := range rapid.SliceOfN(rapid.SampledFrom(paths), 2, 3).Draw(t, "files") {
			text, _ := os.ReadFile(path)
			if rapid.Bool().Draw(t, "cut") {
				text = text[:rapid.IntRange(0, len(text)).Draw(t, "size")]
			}
			alone, err := pith.Reduce(t.Context(), bytes.NewReader(text), pith.Options{NoStore: true})
			if err != nil {
				t.Skip(err)
			}
			passed += alone.Counts.Passed
			failed += alone.Counts.Failed
			skipped += alone.Counts.Skipped
			anyFailed = anyFailed || alone.Failed()
			anyCutOff = anyCutOff || alone.CutOff
			pairs = append(pairs, fmt.Sprint("shard-", i), string(text))
		}
		all := reduceFiles(t, pith.Options{}, pairs...)
		got := fmt.Sprint(all.Counts.Passed, all.Counts.Failed, all.Counts.Skipped, all.Failed(), all.CutOff)
		if want := fmt.Sprint(passed, failed, skipped, anyFailed, anyCutOff); got != want || len(all.Text) > pith.DefaultBudget {
			t.Fatalf("got %s, want %s:\n%s", got, want, all.Text)
		}
	})
}

func TestSmallFilesHaveTheirCountsAdded(t *testing.T) {
	const suite = `<testsuite tests="1"><testcase name="total"/></testsuite>` + "\n"
	report := reduceFiles(t, pith.Options{}, "a.xml", suite, "b.xml", suite)
	if !strings.Contains(report.Text, "tests: 2 passed") {
		t.Errorf("no counts in %q", report.Text)
	}
}

func TestEachFindingNamesItsFile(t *testing.T) {
	const refused, full = "10:00:01 ERROR connection refused\n", "10:00:02 ERROR the disk is full\n"
	options := pith.Options{Store: t.TempDir(), Budget: 1500}
	report := reduceFiles(t, options, "a.log", orders(50)+refused+refused+"no line end", "b.log", "\xff\xfeo\x00k\x00\n\x00",
		"c\n.log", gzipOf(orders(50)+refused+full), "linux.txt", redTests, "mac.txt", redTests)
	wantAll(t, report.Text, "5 files", "2 failed; 4 errors", "in a.log x2, c?.log", "[c?.log] 10:00:02 ERROR the disk", "(linux.txt, shop/cart)", "(mac.txt, shop/cart)")
	expand := pith.ExpandOptions{Store: options.Store}
	if got := expanded(t, report.Ref+":error", expand); got != refused+refused+refused+full {
		t.Errorf("the errors expand to %q", got)
	}
	wantAll(t, expanded(t, report.Ref, expand), "no line end\n==> b.log <==\nok\n==> c?.log <==\n")
}

func TestLongPathsDoNotHideTheNamesOfFiles(t *testing.T) {
	log := orders(200) + "10:00:01 ERROR connection refused\n"
	for _, depth := range []int{9, 20} {
		long := strings.Repeat("outputs/", depth)
		for _, budget := range []int{1024, 4096} {
			options := pith.Options{Budget: budget}
			wantAll(t, reduceFiles(t, options, long+"x.log", log, long+"y.log", log, long+"z.log", orders(9)).Text, "outputs/{x.log, y.log}\n")
			wantAll(t, reduceFiles(t, options, "linux/"+long+"x.log", log, "mac/"+long+"y.log", log).Text, "in linux/", "/x.log, mac/", "/y.log\n")
			wantAll(t, reduceFiles(t, options, long+"x.log", log, long+"y.log", orders(9)).Text, "/x.log] 10:00:01 ERROR")
		}
	}
}

func TestAnOverlongPathKeepsItsEnd(t *testing.T) {
	log, long := orders(200)+"10:00:01 ERROR connection refused\n", strings.Repeat("é/", 900)
	wantAll(t, reduceFiles(t, pith.Options{}, long+"x.log", log, long+"y.log", log).Text, "{x.log, y.log}\n")
}

func TestAFileThatIsNamedTwiceCountsOnce(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for _, name := range []string{"linux.txt", "mac.txt"} {
		if err := os.WriteFile(name, []byte(redTests), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	paths := []string{"linux.txt", "mac.txt", "linux.txt", "./mac.txt", filepath.Join(dir, "linux.txt")}
	if os.Symlink("mac.txt", "latest.txt") == nil {
		paths = append(paths, "latest.txt")
	}
	report, err := pith.ReduceFiles(t.Context(), pith.Files(paths...), pith.Options{Store: t.TempDir()})
	if err != nil || report.Counts.Failed != 2 {
		t.Errorf("want 2 failures: %v, %+v", err, report)
	}
}

func TestManyFailuresAndExcerptsNameTheirFiles(t *testing.T) {
	var pairs []string
	for i := range 300 {
		pairs = append(pairs, fmt.Sprint("shard-", i), orders(9)+redTests)
	}
	wantAll(t, reduceFiles(t, pith.Options{Budget: 600}, pairs...).Text, "300 failed", "in shard-0, shard-1, ", ", other files x")
	wantAll(t, reduceFiles(t, pith.Options{View: pith.ViewExcerpt}, pairs...).Text, "==> shard-2 <==\n")
}

func TestALaterFileHidesNothing(t *testing.T) {
	for name, first := range map[string]string{
		"a failed job":     orders(90) + "$ make\nno rule for the target\nERROR: Job failed: exit code 1\n",
		"a kill":           greenTests + orders(90) + "Killed\n",
		"an open document": `<?xml version="1.0"?>` + "\n" + `<testsuite name="cart" tests="2"><testcase name="a"/><testcase name="b"><![CDATA[`,
	} {
		report := reduceFiles(t, pith.Options{Budget: 1000}, "first", first, "second", orders(90)+greenTests+"Job succeeded\n")
		if !report.Failed() || report.Passed || report.Counts.Passed == 0 || !strings.Contains(report.Text, "first") {
			t.Errorf("%s:\n%s", name, report.Text)
		}
	}
	if report := reduceFiles(t, pith.Options{}, "app.log", "ERROR out of disk\n", "tests", greenTests); report.Counts.Errors != 1 {
		t.Errorf("another file's tests excuse the error: %+v", report.Counts)
	}
	const wrapUp = "make: *** [all] Error 2\n"
	if report := reduceFiles(t, pith.Options{}, "a", redTests+wrapUp, "b", wrapUp); report.Counts.Errors != 1 {
		t.Errorf("a wrap-up is an error where nothing explains it: %+v", report.Counts)
	}
	if report := reduceFiles(t, pith.Options{}, "a", "==> b <==\n", "c", ""); len(report.Inputs) != 2 {
		t.Errorf("a line is taken for a heading: %v", report.Inputs)
	}
}

func TestGzipReadsAsThePlainText(t *testing.T) {
	text, options := orders(9000)+redTests, pith.Options{Store: t.TempDir()}
	packed := iotest.OneByteReader(strings.NewReader(gzipOf(text[:999]) + gzipOf(text[999:])))
	report, err := pith.Reduce(t.Context(), packed, options)
	if want := reduceFiles(t, options, "", text).Text; err != nil || report.Text != want {
		t.Fatalf("%v: got %v, want %s", err, report, want)
	}
}

func TestADamagedArchiveIsNeverGreen(t *testing.T) {
	text := greenTests + orders(3000)
	gzipped, zipped := gzipOf(text), zipOf("a.txt", greenTests, "b.txt", text)
	for name, test := range map[string]struct {
		packed string
		passed int
	}{
		"a cut gzip":       {gzipped[:len(gzipped)/2], 1},
		"a wrong checksum": {gzipped[:len(gzipped)-8] + "12345678", 1},
		"only a header":    {gzipped[:5], 0},
		"a cut zip":        {zipped[:len(zipped)/2], 2},
	} {
		report := reduceFiles(t, pith.Options{}, "", test.packed)
		if report.Passed || report.Counts.Passed != test.passed || !strings.Contains(report.Text, "cut off") || len(report.Notices) == 0 {
			t.Errorf("%s: %q\n%s", name, report.Notices, report.Text)
		}
	}
	broken := errors.New("the connection broke")
	_, err := pith.Reduce(t.Context(), io.MultiReader(strings.NewReader(gzipped[:500]), iotest.ErrReader(broken)), pith.Options{NoStore: true})
	if !errors.Is(err, broken) {
		t.Errorf("a failed read gives %v", err)
	}
}

func TestAZipOfJobsCountsEachOnce(t *testing.T) {
	const failedStep = "##[group]Run go test\n##[endgroup]\n" + redTests + "##[error]Process completed with exit code 1.\n"
	report := reduceFiles(t, pith.Options{Budget: 900}, "", zipOf(
		"0_ci _ test.txt", orders(40)+failedStep, "ci  test/1_Set up job.txt", orders(40), "ci  test/2_Run go test.txt", failedStep,
		"ci  test/system.txt", "Waiting for a runner\n", "-2147483648_ci _ test.txt", failedStep,
		"race/10_Test.txt", greenTests, "race/1_Set up job.txt", orders(3),
		"shot.png", strings.Repeat("\x01\x02", 99),
	))
	wantAll(t, report.Text, "2 files", "1 passed, 1 failed", "failed: 0_ci _ test.txt (go test)")
	wantAll(t, strings.Join(report.Notices, "\n"), "1 binary file")
}

func TestUnpackingHasALimit(t *testing.T) {
	text := orders(1000)
	zipped := zipOf("a", text, "b", text)
	for _, packed := range []string{gzipOf(text + text), zipped, zipped[:len(zipped)-30], zipOf("a.gz", gzipOf(text+text))} {
		_, err := pith.Reduce(t.Context(), strings.NewReader(packed), pith.Options{NoStore: true, MaxUnpacked: int64(len(text)) + 99})
		if !errors.Is(err, formats.ErrLimit) {
			t.Errorf("%.4q gives %v", packed, err)
		}
	}
}

func TestALogMayStartWithNULs(t *testing.T) {
	hole, options := strings.Repeat("\x00", 700_000), pith.Options{Store: t.TempDir()}
	report := reduceFiles(t, options, "", hole+"ERROR out of disk\n")
	expand := pith.ExpandOptions{Store: options.Store}
	if report.Text != "ERROR out of disk\n" || expanded(t, report.Ref+":error", expand) != report.Text || expanded(t, report.Ref, expand) != hole+report.Text {
		t.Errorf("got %q", report.Text)
	}
	for _, binary := range []string{hole, hole + strings.Repeat("\x01\x02a", 99), hole + "CD001" + hole, zipOf("a.png", "\x01\x02\x03\x04")} {
		if _, err := pith.Reduce(t.Context(), strings.NewReader(binary), options); !errors.Is(err, pith.ErrBinary) {
			t.Errorf("%d bytes give %v", len(binary), err)
		}
	}
}

func TestOtherEncodings(t *testing.T) {
	const latin = "Gr\xf6\xdfe \xfcberschritten\n"
	for text, warns := range map[string]bool{
		latin: true, "caf\xc3": false, orders(99) + "\xff\xfe\xfd\x80\n": false, strings.Repeat("größer \xff\n", 50): false,
	} {
		report, err := pith.Reduce(t.Context(), iotest.OneByteReader(strings.NewReader(text)), pith.Options{NoStore: true})
		if err != nil || strings.Contains(strings.Join(report.Notices, ""), "-encoding NAME") != warns {
			t.Errorf("%.30q: %v, %v", text, err, report)
		}
	}
	if report := reduceFiles(t, pith.Options{Encoding: "windows-1252"}, "", gzipOf(latin)); report.Text != "Größe überschritten\n" || len(report.Notices) > 0 {
		t.Errorf("got %q, %q", report.Text, report.Notices)
	}
	if err := (pith.Options{Encoding: "klingon"}).Validate(); !errors.As(err, new(*pith.UsageError)) {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestEncodingsGoByTheirCommonNames(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"cp1252", "\x80", "€"},
		{"utf8", "€", "€"},
		{"SJIS", "\x93\xfa", "日"},
		{"latin1", "\xf6", "ö"},
		{"gbk", "\xd6\xd0", "中"},
		{"cp850", "\x9b", "ø"},
		{"cp437", "\x9b", "¢"},
	} {
		if report := reduceFiles(t, pith.Options{Encoding: c.name}, "", c.text+"\n"); report.Text != c.want+"\n" {
			t.Errorf("%s gives %q, want %q", c.name, report.Text, c.want)
		}
	}
	if err := (pith.Options{Encoding: "iso-2022-kr"}).Validate(); err == nil {
		t.Error("an encoding without a decoder is accepted")
	}
}

func TestForeignTextIsNoticedAfterALongStart(t *testing.T) {
	text := strings.Repeat("INFO the order was shipped\n", 100_000) + strings.Repeat("ERROR Gr\xf6\xdfe \xfcberschritten\n", 5)
	report := reduceFiles(t, pith.Options{}, "", text)
	if !strings.Contains(strings.Join(report.Notices, ""), "-encoding NAME") {
		t.Errorf("the notices are %q", report.Notices)
	}
}

func TestAWatchModeStartsOverOnlyInItsFile(t *testing.T) {
	const (
		broken = "10:00:00 - Starting compilation in watch mode...\n\nsrc/a.ts(3,7): error TS2304: Cannot find name 'rate'.\n\n" +
			"10:00:01 - Found 1 error. Watching for file changes.\n"
		repaired = broken + "\n10:00:09 - File change detected. Starting incremental compilation...\n\n10:00:10 - Found 0 errors. Watching for file changes.\n"
	)
	for _, texts := range [][2]string{{broken, repaired}, {repaired, broken}} {
		if report := reduceFiles(t, pith.Options{}, "a", texts[0], "b", texts[1]); report.Counts.Errors != 1 {
			t.Errorf("%d errors:\n%s", report.Counts.Errors, report.Text)
		}
	}
}
