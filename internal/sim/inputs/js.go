package inputs

func jsInputs() []Input {
	return []Input{{"tsc", tscPlain}, {"eslint", eslintStylish}, {"npm", npmInstalls}}
}

func tscPlain(p *page) {
	for file := 0; p.more(); file++ {
		for line := 1; line < 200; line += 1 + p.IntN(40) {
			p.printf("src/%s/p%d.ts(%d,%d): error ", p.noun(), file, line, 1+p.IntN(60))
			if p.oneIn(3) {
				p.printf("TS2322: Type '%s' is not assignable to type '%s'.\n  Types of property 'id' are incompatible.\n", p.noun(), p.noun())
			} else {
				p.printf("TS7006: Parameter '%s' implicitly has an 'any' type.\n", p.noun())
			}
		}
	}
}

func eslintStylish(p *page) {
	errors, warnings := 0, 0
	for file := 0; p.more(); file++ {
		p.printf("\n/home/dev/shop/src/%s/p%d.js\n", p.noun(), file)
		for line := 1; line < 200; line += 1 + p.IntN(40) {
			p.printf("  %3d:%-2d  ", line, 1+p.IntN(60))
			if p.oneIn(3) {
				warnings++
				p.printf("warning  %-50s  no-console\n", "Unexpected console statement")
			} else {
				errors++
				p.printf("error    %-50s  no-unused-vars\n", "'"+p.noun()+"' is assigned a value but never used")
			}
		}
	}
	p.printf("\n✖ %d problems (%d errors, %d warnings)\n", errors+warnings, errors, warnings)
}

func npmInstalls(p *page) {
	for p.more() {
		for range 1 + p.IntN(20) {
			p.printf("npm warn deprecated %s-%s@%d.%d.0: %s\n", p.noun(), p.noun(), p.IntN(9), p.IntN(30),
				p.pick("This package is no longer supported.", "Please upgrade to version 7 or higher."))
		}
		if !p.oneIn(20) {
			p.printf("\nadded %d packages, and audited %d packages in %ds\n\nfound 0 vulnerabilities\n", p.IntN(900), p.IntN(900), p.IntN(60))
			continue
		}
		p.printf("npm error code ETARGET\nnpm error notarget No matching version found for %s@%d.\n", p.noun(), p.IntN(9))
		p.printf("npm error A complete log of this run can be found in: /home/dev/.npm/_logs/%s-debug-0.log\n", p.word())
	}
}
