package action

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/pipeline"
)

func checkout(t *testing.T, files ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, file := range append(files, ".git/HEAD") {
		name, text, _ := strings.Cut(file, " = ")
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatalf("cannot write %s", path)
		}
	}
	return root
}

func failedTest(name, scope string, detail ...string) *pipeline.Group {
	group := &pipeline.Group{Role: pipeline.Test, Level: pipeline.Fail, Text: name, Scope: scope}
	for _, line := range detail {
		group.Detail.Add(pipeline.Quote{Text: line})
	}
	return group
}

func TestPlaces(t *testing.T) {
	root := checkout(t,
		"go.mod = module example.com/shop", "a_test.go", "cart/a_test.go", "cart/cart.go", "tools/go.mod = module example.com/tools/v2 // why", "tools/a_test.go",
		"web/src/cart.test.ts", "web/src/(admin)/page.tsx", "web/node_modules/lib/index.js", "admin/src/cart.test.ts", "tests/test_cart.py", "my docs/gen.py",
		"core/src/test/java/com/shop/cart/CartTest.java", "core/src/test/java/com/shop/tax/CartTest.java", "crates/tax/src/lib.rs", "Shop/Cart.cs")
	outside := checkout(t, "cart/cart.go")
	laned := failedTest("adds", "", "at src/cart.test.ts:4:9")
	laned.Lane = "admin test"
	for _, c := range []struct {
		dir   string
		group *pipeline.Group
		want  string
	}{
		{".", failedTest("TestA", "example.com/shop/cart", "a_test.go:7: no"), "cart/a_test.go:7"},
		{"cart", failedTest("TestA", "example.com/shop", "a_test.go:7: no"), "a_test.go:7"},
		{".", failedTest("TestA", "example.com/tools/v2", "a_test.go:7: no"), "tools/a_test.go:7"},
		{".", failedTest("TestA", "example.com/shop/cart", "panic: no", "\t"+filepath.Join(root, "cart/cart.go")+":12 +0x1d"), "cart/cart.go:12"},
		{".", failedTest("TestA", "", "example.com/shop/cart/cart.go:12 +0x1d"), "cart/cart.go:12"},
		{".", failedTest("TestA", "", filepath.Join(outside, "cart/cart.go")+":12", "../x/cart.go:1", "dial example.com:443"), ""},
		{"web", failedTest("adds", "", "at f (node_modules/lib/index.js:1:1)", "at Object.<anonymous> (src/cart.test.ts:4:9)"), "web/src/cart.test.ts:4:9"},
		{"web", failedTest("adds", "", "at Page (src/(admin)/page.tsx:2:3)"), "web/src/(admin)/page.tsx:2:3"},
		{"web", failedTest("adds", "", "src/cart.test.ts(9,7): error TS2322"), "web/src/cart.test.ts:9"},
		{"web", failedTest("adds", "src/cart.test.ts", "timed out"), "web/src/cart.test.ts"},
		{".", failedTest("adds", "", "at src/cart.test.ts:4:9"), ""},
		{".", laned, "admin/src/cart.test.ts:4:9"},
		{".", failedTest("test_a", "", `File "/app/tests/test_cart.py", line 12, in test_a`), "tests/test_cart.py:12"},
		{".", failedTest("test_a", "", `File "my docs/gen.py", line 3, in <module>`), "my docs/gen.py:3"},
		{".", failedTest("tests/test_cart.py::test_a", "", "assert 1 == 2"), "tests/test_cart.py"},
		{".", failedTest("adds", "core", "at com.shop.tax.CartTest.adds(CartTest.java:31)"), "core/src/test/java/com/shop/tax/CartTest.java:31"},
		{".", failedTest("rates", "", "thread 'rates' panicked at src/lib.rs:8:5:"), "crates/tax/src/lib.rs:8:5"},
		{".", failedTest("Adds", "", `at Shop.Cart.Add() in Q:\a\shop\Shop\Cart.cs:line 5`), "Shop/Cart.cs:5"},
	} {
		got := ""
		if places := newWorkspace(root, filepath.Join(root, c.dir)).placesOf(c.group); len(places) > 0 {
			got = places[0].String()
		}
		if got != c.want {
			t.Errorf("%+v: got %q, want %q", c.group.Detail.Quotes, got, c.want)
		}
	}
}

func TestPathsStartAtTheRepository(t *testing.T) {
	job := t.TempDir()
	if err := os.Rename(checkout(t, "a.c", "lib/.git/HEAD", "lib/b.c"), filepath.Join(job, "shop")); err != nil {
		t.Fatal(err)
	}
	shop := filepath.Join(job, "shop")
	if got := newWorkspace(job, shop).direct("a.c", ""); got != "a.c" {
		t.Errorf("in a folder of the workspace: got %q", got)
	}
	if got := newWorkspace(shop, filepath.Join(shop, "lib")).direct("b.c", ""); got != "lib/b.c" {
		t.Errorf("in a submodule: got %q", got)
	}
}

func TestWhatIsAnnotated(t *testing.T) {
	root := checkout(t, "a.c")
	diagnostic := func(level pipeline.Level, text, file string, places int) *pipeline.Group {
		group := &pipeline.Group{Role: pipeline.Diagnostic, Level: level, Text: text}
		for line := range places {
			group.Places = append(group.Places, pipeline.Place{File: file, Line: line + 1})
		}
		return group
	}
	logged := &pipeline.Group{Level: pipeline.Error, Text: "logged"}
	fresh := diagnostic(pipeline.Error, "fresh", "a.c", 1)
	fresh.Standing.New = true
	for name, c := range map[string]struct {
		exit   int
		groups []*pipeline.Group
		want   string
	}{
		"a passing run": {0, []*pipeline.Group{logged, diagnostic(pipeline.Warn, "unused", "a.c", 1), diagnostic(pipeline.Warn, "foreign", "b.c", 1)}, "warning unused 1"},
		"no place":      {1, []*pipeline.Group{logged}, "error logged 0"},
		"too many": {1, []*pipeline.Group{logged, diagnostic(pipeline.Error, "many", "a.c", 30), failedTest("TestA", ""), fresh},
			"error fresh 1, error many 1, error failed 0, error many 2, error many 3, error many 4, error many 5, error many 6, error many 7, error many 8"},
	} {
		var got []string
		for _, a := range annotationsOf(&pipeline.Summary{Groups: c.groups, Exit: &pipeline.Exit{Code: c.exit}}, newWorkspace(root, root)) {
			got = append(got, fmt.Sprint(a.level, " ", a.message, " ", a.place.Line))
		}
		if !slices.Equal(got, strings.Split(c.want, ", ")) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func FuzzMentions(f *testing.F) {
	f.Add(`at f (a/(b)/c.ts:1:2) File "d e.py", line 3 g.ts(4,5)`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, m := range mentionsIn(line) {
			if m.File == "" || m.Line < 0 {
				t.Errorf("got %+v", m)
			}
		}
	})
}
