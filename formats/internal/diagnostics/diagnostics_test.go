package diagnostics_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/pipeline"
)

// findings lists the diagnostics of an input, each with its detail.
func findings(t *testing.T, input string) (found []string) {
	t.Helper()
	for _, group := range formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}).Groups {
		if group.Role == pipeline.Diagnostic {
			text := group.Level.String() + " " + group.Name()
			for _, quote := range group.Detail.Quotes {
				text += " | " + quote.Text
			}
			found = append(found, text)
		}
	}
	return found
}

func TestMessages(t *testing.T) {
	for name, test := range map[string]struct{ input, want string }{
		"MSVC behind a node's number": {
			`  1>C:\src (old)\area.cpp(12,5): error C2065: 'n': undeclared identifier [C:\src\geom.vcxproj]` + "\n  geom.vcxproj -> geom.exe\n",
			`error C:\src (old)\area.cpp:12:5: error C2065: 'n': undeclared identifier`,
		},
		"MSVC behind a time of day": {
			"08:01:02    3>area.cpp(4): warning C4100: 'n': unreferenced parameter\n08:01:03 cart.go:9: error: no stock\n",
			"warn area.cpp:4: warning C4100: 'n': unreferenced parameter",
		},
		"protolint": {
			"[shop/cart.proto:3:1] Field names must be in lower case\n",
			"error shop/cart.proto:3:1: Field names must be in lower case",
		},
		"Microsoft's linker": {
			"main.obj : error LNK2019: unresolved external symbol area\n",
			"error main.obj: error LNK2019: unresolved external symbol area",
		},
		"Apple's linker": {
			"Undefined symbols for architecture arm64:\n  \"_area\", referenced from:\n      _main in main.o\nld: symbol(s) not found for architecture arm64\n",
			`error Undefined symbols for architecture arm64: | "_area", referenced from: | _main in main.o`,
		},
		"an old ld": {
			"main.o: In function `main':\nmain.c:(.text+0x3d): undefined reference to `area'\n",
			"error main.c: undefined reference to `area'",
		},
		"kotlinc": {
			"e: file:///src/Cart.kt:3:5 Unresolved reference: total\n",
			"error /src/Cart.kt:3:5: Unresolved reference: total",
		},
		"an old kotlinc": {
			"w: /src/Cart.kt: (3, 5): Variable 'n' is never used\n",
			"warn /src/Cart.kt:3:5: Variable 'n' is never used",
		},
		"a problem matcher's prefix": {
			"##[error]cart/cart.go:3:5: undefined: total\n",
			"error cart/cart.go:3:5: undefined: total",
		},
		"a drive letter": {
			`C:\src\area.c:3:5: warning: unused variable 'n'` + "\n",
			`warn C:\src\area.c:3:5: warning: unused variable 'n'`,
		},
		"source quoted under a use of a template": {
			"/usr/include/c++/14/bits/ops.h: In instantiation of 'bool less(T, T)':\nsort.cpp:8:14:   required from here\n    8 |     std::sort(a, b);\n      |     ^\n" +
				"/usr/include/c++/14/bits/ops.h:45:23: error: no match for 'operator<'\n",
			"error sort.cpp:8:14: error: no match for 'operator<' (in /usr/include/c++/14/bits/ops.h:45:23) | 8 |     std::sort(a, b);",
		},
		"a message on the next line": {
			"src/Cart.hs:3:5: error:\n    Variable not in scope: total\n",
			"error src/Cart.hs:3:5: error: Variable not in scope: total",
		},
		"pylint's conventions": {
			"************* Module cart\ncart.py:1:0: C0114: Missing module docstring (missing-module-docstring)\n",
			"warn cart.py:1: C0114: Missing module docstring (missing-module-docstring)",
		},
		"RuboCop": {
			"Gemfile:1:1: C: Style/StringLiterals: Prefer single quotes.\nsource \"x\"\n       ^^^\n",
			`warn Gemfile:1:1: C: Style/StringLiterals: Prefer single quotes. | source "x"`,
		},
		"RuboCop's warning":                   {"a.rb:1:1: W: Lint/Void: Unused.\n", "warn a.rb:1:1: W: Lint/Void: Unused."},
		"RuboCop's error":                     {"a.rb:1:1: E: Lint/Syntax: unexpected token\n", "error a.rb:1:1: E: Lint/Syntax: unexpected token"},
		"MSBuild without a code":              {"EXEC : warning : old package [C:\\ci.proj]\n", "warn EXEC: warning : old package"},
		"MSVC's command line":                 {"cl : Command line error D8021 : invalid argument\n", "error cl: Command line error D8021 : invalid argument"},
		"a space before MSVC's line":          {"a.c (10): error C2065: undeclared\n", "error a.c:10: error C2065: undeclared"},
		"vet without a column":                {"cart.go:31: unreachable code\n", "error cart.go:31: unreachable code"},
		"no column under a package's heading": {"# shop/cart\ncart.go:31: odd total\n", "error cart.go:31: odd total"},
		"a notebook in ruff's grouped format": {"a.ipynb:\n  cell 2:3:5 F821 Undefined name\n", "error a.ipynb:3:5: F821 Undefined name"},
		"a linter that knows no column": {
			"cart.go:12: The line is 130 characters long (lll)\n",
			"error cart.go:12: The line is 130 characters long (lll)",
		},
		"an indented line of the build after a caret": {
			"area.c:3:5: warning: unused variable 'n'\n    int n;\n        ^\n  CC      poly.o\n",
			"warn area.c:3:5: warning: unused variable 'n' | int n;",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := findings(t, test.input); !slices.Equal(got, []string{test.want}) {
				t.Errorf("got %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestLookalikesAreNotClaimed(t *testing.T) {
	for _, input := range []string{
		"cart.go:12:\treturn errors.New(\"error: empty\")",
		"cart.go:12:5:\treturn nil",
		"cart.py:12:5:    raise ValueError(name)",
		"cart.go:3:2: * a comment",
		"build.log:3:area.c:5:9: error: no member",
		"main.go:12: error: dial tcp: connection refused",
		"main.go:12: E1234 listening on :8080",
		"app.py:12: DeprecationWarning: old",
		"cart.rb:3:in `total': undefined method",
		"cart.rb:3: warning: method redefined",
		"    at total (cart.js:3:5)",
		"\t/src/cart.go:12 +0x1d",
		"./cart.go:8:6: can inline total",
		"2026-05-04T10:00:01: error: disk full",
		"db.example.com:5432: error: connection refused",
		"cart.py: error: unrecognized arguments: -x",
		"src/cart.ts(9,7): error TS2322: Type 'string' is not assignable",
		"# Usage\n\nRun it.",
		"E501 is the code for a long line",
		"FAILED: three of the uploads\nretrying\ndone",
		"world: hello",
		"main.go:12: listening on :8080",
		"cart.py:\n  10:30 started",
	} {
		report := formattest.Reduce(t, []byte(input+"\n"), pith.Options{NoStore: true})
		if slices.Contains(report.Document().Formats, "diagnostics") {
			t.Errorf("%q was claimed", input)
		}
	}
}

func TestWhatFollowsAMessageIsNotLost(t *testing.T) {
	for _, next := range []string{"ERROR upload refused", "--- FAIL: TestTotal (0.00s)", "Traceback (most recent call last):"} {
		input := "area.c:3:5: warning: unused variable 'n'\n" + next + "\n"
		if counts := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}).Counts; counts.Warnings != 1 || counts.Errors+counts.Failed != 1 {
			t.Errorf("before %q: %+v", next, counts)
		}
	}
}

func TestALongBackTraceKeepsItsError(t *testing.T) {
	input := strings.Repeat("sort.cpp:8:14:   required from 'void f()'\n    8 | f();\n", 2000) + "/usr/include/ops.h:45:23: error: too deep\n"
	if got := findings(t, input); len(got) != 1 || !strings.HasPrefix(got[0], "error sort.cpp:8:14: error: too deep") {
		t.Errorf("got %.200q", got)
	}
}

func TestRuffGroupsByFile(t *testing.T) {
	input := "a.py:\n   1:8  F401 [*] `os` imported but unused\n  12:12 F821 Undefined name `n`\n\npkg/b.py:\n  1:5 invalid-syntax: Expected a name\n\nFound 3 errors.\n"
	want := []string{"error a.py:1:8: F401 [*] `os` imported but unused", "error a.py:12:12: F821 Undefined name `n`", "error pkg/b.py:1:5: invalid-syntax: Expected a name"}
	if got := findings(t, input); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
