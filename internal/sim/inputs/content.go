package inputs

import (
	"fmt"
	"strings"
)

func contentInputs() []Input {
	return []Input{
		{"diff", eachLine(gitCommit)},
		{"diff/one-commit", eachLine(func(p *page) { p.patch(p.sourcePath()) })},
		{"git-status", eachFile(func(p *page, dir, name string, _ bool) { p.printf("%s %s%s\n", p.pick(" M", "A ", "??"), dir, name) })},
		{"listing", eachFile(func(p *page, dir, name string, first bool) {
			if first {
				p.printf("./%s\n", strings.TrimSuffix(dir, "/"))
			}
			p.printf("./%s%s\n", dir, name)
		})},
		{"listing/unordered", eachLine(func(p *page) { p.printf("%s\n", p.sourcePath()) })},
		{"listing/ls", eachFile(func(p *page, dir, name string, first bool) {
			if first {
				p.printf("\n./%s:\ntotal %d\n", strings.TrimSuffix(dir, "/"), p.IntN(900))
			}
			p.printf("-rw-r--r-- 1 dev dev %6d May %2d %02d:%02d %s\n", p.IntN(90000), 1+p.IntN(28), p.IntN(24), p.IntN(60), name)
		})},
		{"listing/du", eachFile(func(p *page, dir, name string, _ bool) { p.printf("%dK\t./%s%s\n", 4+4*p.IntN(20), dir, name) })},
		{"grep", eachFile(func(p *page, dir, name string, _ bool) {
			for line := 1 + p.IntN(50); line < 150; line += 1 + p.IntN(60) {
				p.printf("%s%s:%d:%s\n", dir, name, line, p.code())
			}
		})},
	}
}

// eachFile walks a tree of source files. First is set for the first of a directory.
func eachFile(write func(p *page, dir, name string, first bool)) func(*page) {
	const depth = 4
	var walk func(p *page, dir string, levels int)
	walk = func(p *page, dir string, levels int) {
		for i := range 1 + p.IntN(20) {
			write(p, dir, p.fileName(), i == 0)
		}
		for n := p.IntN(2*levels + 1); n > 0 && p.more(); n-- {
			walk(p, dir+p.word()+"/", levels-1)
		}
	}
	return eachLine(func(p *page) { walk(p, p.word()+"/", depth) })
}

func (p *page) fileName() string {
	return p.noun() + "_" + p.word() + p.pick(".go", ".go", ".ts", ".md", ".json")
}

func (p *page) sourcePath() string {
	return p.noun() + "/" + p.noun() + "/" + p.noun() + "/" + p.fileName()
}

func (p *page) code() string {
	switch p.IntN(4) {
	case 0:
		return "\t}"
	case 1:
		return fmt.Sprintf("\tif err := %s.Save(ctx, %s); err != nil {", p.noun(), p.word())
	case 2:
		return fmt.Sprintf("\t\treturn fmt.Errorf(\"error reading %s %%d: %%w\", id, err)", p.noun())
	}
	return fmt.Sprintf("\t%s := %s(%s, %d)", p.word(), p.noun(), p.noun(), p.IntN(1000))
}

func gitCommit(p *page) {
	p.printf("commit %016x%016x%08x\nAuthor: dev <dev@example.test>\nDate:   Mon May 4 10:%02d:00 2026 +0000\n\n", p.Uint64(), p.Uint64(), p.Uint32(), p.IntN(60))
	p.printf("    Fix the %s of a %s\n    \n    It failed with an error for a %s.\n\n", p.noun(), p.noun(), p.noun())
	for range 1 + p.IntN(5) {
		p.patch(p.sourcePath())
	}
	p.printf("\n")
}

func (p *page) patch(path string) {
	const context = 3
	p.printf("diff --git a/%[1]s b/%[1]s\nindex %07[2]x..%07[3]x 100644\n--- a/%[1]s\n+++ b/%[1]s\n", path, p.IntN(1<<28), p.IntN(1<<28))
	for line := 1 + p.IntN(100); line < 300; line += 30 + p.IntN(200) {
		removed, added := p.IntN(5), 1+p.IntN(12)
		p.printf("@@ -%d,%d +%d,%d @@ func %s() {\n", line, removed+2*context, line, added+2*context, p.word())
		for i, count := range [...]int{context, removed, added, context} {
			for range count {
				p.printf("%c%s\n", " -+ "[i], p.code())
			}
		}
	}
}
