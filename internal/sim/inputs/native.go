package inputs

import "strings"

func nativeInputs() []Input {
	return []Input{{"diagnostics", gccBuild}, {"diagnostics/lint", lintFindings}}
}

func gccBuild(p *page) {
	for p.more() {
		file := "src/" + p.noun() + "/" + p.noun() + "_" + p.noun()
		p.printf("gcc -std=c17 -O2 -Wall -Wextra -Iinclude -MMD -MF build/%[1]s.d -c -o build/%[1]s.o %[1]s.c\n", file)
		for p.oneIn(2) {
			name, line := p.noun()+"_"+p.noun(), 1+p.IntN(900)
			p.printf("%s.c: In function ‘%s_%s’:\n", file, p.noun(), p.word())
			if p.oneIn(500) {
				p.printf("%s.c:%d:9: error: ‘%s’ undeclared (first use in this function)\n", file, line, name)
			} else {
				p.printf("%s.c:%d:9: warning: unused variable ‘%s’ [-Wunused-variable]\n", file, line, name)
			}
			p.printf("%5d |     int %s = %s(%d);\n      |         ^%s\n", line, name, p.word(), p.IntN(100), strings.Repeat("~", len(name)-1))
		}
	}
	p.printf("make: Target 'all' not remade because of errors.\n")
}

func lintFindings(p *page) {
	found := 0
	for p.more() {
		file := "shop/" + p.noun() + "/" + p.word() + ".py"
		for line := 1 + p.IntN(40); !p.oneIn(8); line += 1 + p.IntN(40) {
			p.printf("%s:%d:%d: ", file, line, 1+p.IntN(60))
			found++
			switch p.IntN(3) {
			case 0:
				p.printf("E501 Line too long (%d > 88)\n", 89+p.IntN(60))
			case 1:
				p.printf("F401 [*] `shop.%s.%s` imported but unused\n", p.noun(), p.noun())
			default:
				p.printf("F841 Local variable `%s_%s` is assigned to but never used\n", p.noun(), p.noun())
			}
		}
	}
	p.printf("Found %d errors.\n", found)
}
