package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/pith/pith/formats/scan"
)

// LacksGoTest reports whether a package is known to have no function for a test
// or, if that is a subtest, for the test around it.
func (t *Tree) LacksGoTest(importPath, test string) bool {
	functions, isRead := t.testFunctions[importPath]
	if !isRead {
		functions = t.readTestFunctions(t.packageDir(importPath))
		t.testFunctions[importPath] = functions
	}
	// A name may go on with a subtest, a benchmark's cores or a namesake's number.
	if end := strings.IndexAny(test, "/- "); end >= 0 {
		test = test[:end]
	}
	return functions != nil && !functions[test]
}

// readTestFunctions returns nil unless it can read every test file in dir.
func (t *Tree) readTestFunctions(dir string) map[string]bool {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil
	}
	functions := map[string]bool{}
	for _, entry := range entries {
		isIgnoredByGo := scan.HasPrefix(entry.Name(), "_", ".")
		if isIgnoredByGo || !strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		text := t.text(filepath.Join(dir, entry.Name()))
		file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if err != nil {
			return nil
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil {
				functions[function.Name.Name] = true
			}
		}
	}
	return functions
}
