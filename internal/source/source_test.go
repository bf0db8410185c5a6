package source

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/pith/pith/pipeline"
)

func TestALineIsKnownWhereverItMoves(t *testing.T) {
	const code = "func TestA() {\n\tt.Fatal(err)\n\tt.Fatal(err)\n}\nfunc TestB() {\n\tt.Fatal(err)\n}\n"
	at := func(text string, line int) uint64 {
		dir := t.TempDir()
		files := fstest.MapFS{"go.mod": {Data: []byte("module shop\n")}, "cart/a_test.go": {Data: []byte(text)}}
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		return In(dir).Fingerprint("shop/cart", pipeline.Place{File: "a_test.go", Line: line})
	}
	first := at(code, 2)
	if first == 0 || at("// A comment.\n"+code, 3) != first {
		t.Error("a shifted line is not recognised")
	}
	if at(code, 3) == first || at(code, 6) == first {
		t.Error("another line with the same text is taken for it")
	}
	if at(code, 99) != 0 {
		t.Error("a line past the end has a fingerprint")
	}
}

func TestAGoTestIsLackingOnlyIfItsPackageCanBeRead(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{
		"go.mod":          {Data: []byte("module shop\n")},
		"cart/a_test.go":  {Data: []byte("package cart\nfunc TestTax() {}\n/*\nfunc TestOld() {}\n*/\n")},
		"cart/_b_test.go": {Data: []byte("package cart\nfunc TestOff() {}\n")},
		"pay/a_test.go":   {Data: []byte("package pay\nfunc (")},
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	tree := In(dir)
	for _, c := range []struct {
		importPath, test string
		want             bool
	}{
		{"shop/cart", "TestTax", false},
		{"shop/cart", "TestTax/eur", false},
		{"shop/cart", "TestTax #2", false},
		{"shop/cart", "TestTa", true},
		{"shop/cart", "TestOld/eur", true},
		{"shop/cart", "TestOff", true},
		{"shop/pay", "TestTax", false},
		{"shop/elsewhere", "TestTax", false},
		{"other/cart", "TestOld", false},
	} {
		if got := tree.LacksGoTest(c.importPath, c.test); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
