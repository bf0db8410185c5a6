package outline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/internal/property"
	"github.com/pith/pith/pipeline"
)

func (d *directory) each(visit func(*directory)) {
	visit(d)
	for _, sub := range d.dirs {
		sub.each(visit)
	}
}

func TestADirectorysCountIsExactOrMarked(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		paths, width := make([]string, rapid.IntRange(1, 1500).Draw(t, "paths")), rapid.IntRange(1, 40).Draw(t, "width")
		below := map[string]int{"": len(paths)}
		for i := range paths {
			for range random.IntN(4) {
				paths[i] += fmt.Sprintf("d%d/", random.IntN(width))
				below[paths[i]]++
			}
			paths[i] += fmt.Sprintf("f%d.go", i)
		}
		sorted := rapid.Bool().Draw(t, "sorted")
		if sorted {
			slices.Sort(paths)
		}
		tree := NewTree(rapid.IntRange(200, 2000).Draw(t, "budget"), "file")
		for i, path := range paths {
			tree.Add(new(EntryAt(path, At(i+1))))
		}
		tree.finish().each(func(dir *directory) {
			marked := (&layout{Tree: tree}).isInexact(dir)
			isCountRight := dir.count == below[dir.path] || marked && dir.count < below[dir.path]
			if marked && sorted || !isCountRight {
				t.Fatalf("%q has %d of %d entries, marked as inexact: %v", dir.path, dir.count, below[dir.path], marked)
			}
			if first, last := paths[dir.lines.First-1], paths[dir.lines.Last-1]; !strings.HasPrefix(first, dir.path) || !strings.HasPrefix(last, dir.path) {
				t.Fatalf("the lines of %q reach from %s to %s", dir.path, first, last)
			}
		})
	})
}

func size(node *pipeline.Node) int {
	total := len(node.Text)
	for _, child := range node.Children {
		total += size(child)
	}
	return total
}

func TestATreeStaysSmall(t *testing.T) {
	const budget, paths = 1000, 200_000
	for name, path := range map[string]func(int) string{
		"flat":  func(i int) string { return fmt.Sprintf("f%d.x%d", i, i) },
		"wide":  func(i int) string { return fmt.Sprintf("d%d/f.go", i) },
		"bushy": func(i int) string { return strings.Join(strings.Split(fmt.Sprintf("%06d", i), ""), "/") },
		"mixed": func(i int) string { return fmt.Sprintf("a%d/b%d/f%d", i%97, i%89, i) },
	} {
		tree := NewTree(budget, "file")
		for i := range paths {
			tree.Add(new(EntryAt(path(i), At(i+1))))
		}
		held := 0
		tree.finish().each(func(dir *directory) { held += 1 + len(dir.files) })
		var queue Queue
		node := tree.Node(&queue)
		queue.Rank(budget, 1, 600)
		prune(node)
		if held > 20*budget || size(node) > 3*budget {
			t.Errorf("%s: %d names are held, and the outline has %d bytes", name, held, size(node))
		}
	}
}
