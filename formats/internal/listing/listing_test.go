package listing_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

// lines writes count lines, with # replaced by the number of each.
func lines(count int, pattern string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1)) + "\n")
	}
	return text.String()
}

// expect checks the formats that read input, its errors, and what its reduced form shows.
func expect(t *testing.T, input, formats string, errors int, shows ...string) {
	t.Helper()
	report := formattest.Promises(t, []byte(input), pith.Options{NoStore: true})
	text := formattest.Reduced(t, report)
	got := fmt.Sprint(strings.Join(report.Document().Formats, " "), ", ", report.Counts.Errors)
	if want := fmt.Sprint(formats, ", ", errors); got != want {
		t.Errorf("formats and errors are %q, want %q, of:\n%.300s", got, want, input)
	}
	for _, part := range shows {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestLongListsInAnyLocale(t *testing.T) {
	for _, middle := range []string{
		"1 dev dev 2024 Jan  2 08:28", "1 dev dev 2024 Nov  3  2019", "1 dev dev 2024  3. Nov 2019 ", "1 dev dev 2024  2 janv. 08:28",
		"1 dev dev 2024  2 de gen.  08:28", "1 dev dev 2024  2.\u00a0led 08.28", "1 dev dev 2024  3.11.  2019", "1 dev dev 2024  2. 1. 08:28",
		"1 dev dev 2024 2019 nov    3", "1 dev dev 2024 2019년 11월  3일", "1 dev dev 2024 2019年11月 3日", "1 dev dev 2024  1月 2日 08:28",
		"1 dev dev 2024 08:28  2 Thg 1 ", "1 dev dev 2024 01-02 08:28", "1 dev dev 2024 2019-11-03 ", "1 dev dev 2024 2026-05-04 10:00",
		"1 dev dev 2024 2026-05-04 10:00:00.000000000 +0200", "1 dev staff 2024 May  4 10:00:00 2026",
		"1 1000 1000 2024  3 nov.   2019", "1 2024 Nov  3  2019", "1 dev 2024  3 nov.   2019", "1 dev domain users 2024 Nov  3  2019",
	} {
		expect(t, "insgesamt 1,2M\n"+lines(2, "-rw-r--r--. "+middle+" 1999 draft #.txt"), "listing", 0,
			"2 files, 0 directories, 4.0 kB", "largest: 1999 draft 1.txt 2024B, 1999 draft 2.txt 2024B\n")
	}
}

func TestListings(t *testing.T) {
	files := lines(20, "src/f#.go")
	t.Run("find", func(t *testing.T) {
		expect(t, ".\n./error\n./error/ERROR: a.txt\n"+lines(200, "./my docs/a #.md"), "listing", 0, "203 entries", "my docs/ (200)", "200 .md")
	})
	t.Run("names like lanes", func(t *testing.T) {
		expect(t, files+"[id] x.tsx\na | b.txt\n", "listing", 0, "[id] x.tsx, a | b.txt")
	})
	t.Run("padded lines", func(t *testing.T) { expect(t, lines(20, "src/f#.go  "), "listing", 0, "20 .go") })
	t.Run("a title", func(t *testing.T) { expect(t, "These are the files:\n\n"+files, "logs listing", 0, "20 entries") })
	t.Run("Windows", func(t *testing.T) { expect(t, lines(99, `C:\dev\src\f#.cs`), "listing", 0, `C:\dev\src\ 99 entries`) })
	t.Run("complaints in any language, folded when many", func(t *testing.T) {
		expect(t, lines(30, "find: ‘./d#x’: Keine Berechtigung")+files, "listing", 30, "‘./d1x’", "x25 find: (further paths): Keine Berechtigung")
	})
	t.Run("a rare name among many", func(t *testing.T) {
		expect(t, lines(5000, "./a/p#.jpg")+"./a/keys.pem\n", "listing", 0, "keys.pem")
	})
	t.Run("a large directory among many", func(t *testing.T) {
		expect(t, lines(5000, "./d#/a.c")+lines(4000, "./big/f#.c"), "listing", 0, "big/ (4,000)")
	})
	t.Run("sources after a flood", func(t *testing.T) {
		expect(t, lines(9000, "./node_modules/p#/lib/index.js")+lines(9, "./src/api/h#.ts"), "listing", 0, "./src/api/: h1.ts", "h9.ts")
	})
	t.Run("ls -R", func(t *testing.T) {
		expect(t, ".:\nMakefile\nmy docs\n\n./my docs:\n"+lines(200, "a #.md"), "listing", 0, "202 entries", "  Makefile, my docs/ (200)\n")
	})
	t.Run("ls -lt keeps dates", func(t *testing.T) {
		expect(t, lines(60, "-rw-r--r-- 1 a a 5 May  4 10:00 z#.c\n-rw-r--r-- 1 a a 5 May  3 09:00 a#.c"), "listing", 0, "z1.c 5B May  4 10:00, a1.c 5B May  3 09:00")
	})
	t.Run("tree", func(t *testing.T) {
		expect(t, "[4.0K]  .\n|-- [4.0K]  a b\n|   `-- [2.0M]  c.tar\n`-- [4.0K]  d  [error opening dir]\n\n3 directories, 1 file\n", "listing", 1,
			"3 directories, 1 file", "largest: ./a b/c.tar 2.0M", "./d: error opening dir")
	})
	t.Run("du", func(t *testing.T) {
		expect(t, "1,5G\tmy videos\n512M\tsrc\n", "listing", 0, "2.0 GiB in all", "largest: my videos 1,5G, src 512M")
		expect(t, "8\t./a/b\n12\t./a\n16\t.\n", "listing", 0, "16 in all")
	})
	t.Run("what follows is not swallowed", func(t *testing.T) {
		many := lines(500, "./src/f#.go")
		expect(t, many+"ERROR: upload failed\n", "listing logs", 1, "500 entries")
		expect(t, many+"Killed\n", "listing logs", 1, "500 entries", "Killed")
	})
}

func TestWhatIsNoListing(t *testing.T) {
	for _, input := range []string{
		lines(50, "word#"), lines(50, "example.com/shop/pkg#"), lines(50, "@scope/pkg#"), lines(50, "https://example.com/a#.html"),
		lines(50, "host#.example.com"), lines(50, "// see a/b#.go"), lines(50, "Compiling src/a#.c"), lines(50, "/usr/bin/cc -c a#.c -o a#.o"),
		lines(50, "src/a#.js 12ms"), lines(50, "2026/05/04 10:00:00 saved out/a#.txt"), lines(50, "#\titem#"), lines(50, "/api/health"),
		"shop@1.0.0\n" + lines(50, "├── pkg#@1.2.3"), "shop\n" + lines(50, "├── crate# v1.2.3"), "Shopping:\n" + lines(50, "item#"),
		lines(20, "src/f#.go") + lines(50, "Then some prose follows, line #."),
	} {
		expect(t, input, "logs", 0)
	}
}

func TestSearches(t *testing.T) {
	t.Run("context goes to its match's file", func(t *testing.T) {
		expect(t, "a-1-b.go-6-x := y.go:3:z\na-1-b.go:7:\treturn error\n--\nbin/run-2-it-1-set -e\nbin/run-2-it:2:ERROR=1\n", "grep", 0,
			"2 matches in 2 files", "a-1-b.go (1 match)\n  6- x := y.go:3:z\n  7: return error\n", "bin/run-2-it (1 match)\n  1- set -e\n  2: ERROR=1\n")
	})
	t.Run("context that quotes a place", func(t *testing.T) {
		expect(t, "z.txt:1:x\n--\na.txt-4-b.go:5:2: not used\na.txt:5:x\n", "grep", 0, "a.txt (1 match)\n  4- b.go:5:2: not used\n")
	})
	t.Run("headings and columns", func(t *testing.T) {
		expect(t, "my src/a.go\n3:1:panic(err)\n4-}\n--\n9:2:\tpanic(1)\n\n2026-notes.md\n1:1:panic: x\n", "grep", 0, "3 matches in 2 files", "9:2: panic(1)", "2026-notes.md:1:1: panic: x")
	})
	t.Run("no numbers", func(t *testing.T) {
		expect(t, lines(3, "src/a#.py-try:\nsrc/a#.py:    raise Error\n--")+"Makefile:error:\n", "grep", 0, "4 matches in 4 files", "src/a1.py (1 match)\n  - try:\n  raise Error\n")
	})
	t.Run("no numbers, but in the names", func(t *testing.T) {
		expect(t, lines(5, "src/a-#-b.txt-at 10:20\nsrc/a-#-b.txt:found\nsrc/a-#-b.txt-b:3:c\n--"), "grep", 0, "5 matches in 5 files", "src/a-1-b.txt (1 match)")
	})
	t.Run("statistics", func(t *testing.T) {
		expect(t, lines(5, "a.go:#:x")+"\n5 matches\n5 matched lines\n1 files contained matches\n9 files searched\n0.007138 seconds\n", "grep", 0, "5 matches in 1 file")
	})
	t.Run("one file", func(t *testing.T) {
		expect(t, lines(900, "#:\tlog.Error(err)"), "grep", 0, "900 matches\n", "more matches")
	})
	t.Run("binary files and complaints", func(t *testing.T) {
		expect(t, "grep: a.bin: binary file matches\ngrep: keys: Permission denied\nBinary file b.bin matches\n"+lines(2, "a.c:#:x"), "grep", 1,
			"2 matches in 3 files", "a.bin (binary file matches)")
	})
	t.Run("files by directory when they are many", func(t *testing.T) {
		expect(t, lines(2000, "src/a/f#.go:1:x\nsrc/a/f#.go:2:y")+"docs/a.md:1:x\n", "grep", 0, "4,001 matches in 2,001 files", "src/a/ (2,000, 4,000 matches)", "docs/a.md")
	})
	t.Run("a compiler's error after it", func(t *testing.T) {
		expect(t, lines(500, "a.c:#:x")+"b.c:3:1: error: expected ';'\n", "grep diagnostics", 1, "500 matches in 1 file")
	})
	t.Run("matches that quote a diagnostic", func(t *testing.T) {
		expect(t, lines(9, "docs/a.md:#:main.c:3:1: error: expected ';'\ndocs/a.md:#:error: no")+"b.go:1:\t\"x: error: y\"\nb.go:2: * warning: z\n", "grep", 0, "20 matches")
	})
}

func TestWhatIsNoSearch(t *testing.T) {
	for _, input := range []string{
		lines(50, "main.go:#: listening"), lines(50, "app.rb:#:in `call'"), lines(50, "INFO:root:step #"), lines(50, "10:00:0# started"),
		lines(50, "a#.txt: OK"), lines(50, "a#.txt:3"), lines(50, "tests/test_a.py::test_#"), lines(50, "user#:x:1000:1000::/home:/bin/sh"),
		lines(50, "#: a numbered item"), lines(50, "org.example.g#:core:jar"), lines(50, "user#@example.com:admin"), lines(20, "a#.c:    C source\nlong#.c: C source"),
	} {
		report := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true})
		if len(report.Outlines) > 0 {
			t.Errorf("read as %v:\n%.200s", report.Document().Formats, input)
		}
	}
}
