package inputs

func jvmInputs() []Input { return []Input{{"maven", mavenReactor}, {"gradle", gradleBuild}} }

const classesPerModule = 200

func (p *page) javaClass() string {
	return p.pick("Order", "Cart", "Stock", "Price", "Refund") + p.word() + "Test"
}

func (p *page) javaFailure(indent, class, method string) {
	p.printf("%sorg.opentest4j.AssertionFailedError: expected: <%d> but was: <%d>\n", indent, p.IntN(100), p.IntN(100))
	p.printf("%s\tat org.junit.jupiter.api.AssertEquals.assertEquals(AssertEquals.java:150)\n", indent)
	p.printf("%s\tat com.example.shop.%s.%s(%[2]s.java:%[4]d)\n", indent, class, method, 1+p.IntN(300))
	p.printf("%s\tat java.base/java.util.ArrayList.forEach(ArrayList.java:1511)\n\n", indent)
}

func (p *page) javaLogLine(indent string) {
	p.printf("%s%s DEBUG [main] c.e.shop.Ledger - booked %s %d for %s\n", indent, p.time(' '), p.noun(), p.IntN(100_000), p.word())
}

func mavenReactor(p *page) {
	p.printf("[INFO] Scanning for projects...\n")
	for module := 0; p.more(); module++ {
		p.printf("[INFO] \n[INFO] --- compiler:3.13.0:compile (default-compile) @ shop-%d ---\n", module)
		p.printf("[INFO] Compiling %d source files with javac [debug release 21] to target/classes\n", 1+p.IntN(300))
		p.printf("[INFO] \n[INFO] --- surefire:3.2.5:test (default-test) @ shop-%d ---\n[INFO]  T E S T S\n", module)
		run, failed := 0, 0
		for n := 0; n < classesPerModule && p.more(); n++ {
			class, tests := p.javaClass(), 1+p.IntN(20)
			p.printf("[INFO] Running com.example.shop.%s\n", class)
			for !p.oneIn(4) {
				p.javaLogLine("")
			}
			run += tests
			if !p.oneIn(500) {
				p.printf("[INFO] Tests run: %d, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.%03d s -- in com.example.shop.%s\n", tests, p.IntN(1000), class)
				continue
			}
			failed++
			p.printf("[ERROR] Tests run: %d, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! -- in com.example.shop.%s\n", tests, class)
			p.printf("[ERROR] com.example.shop.%s.adds -- Time elapsed: 0.012 s <<< FAILURE!\n", class)
			p.javaFailure("", class, "adds")
		}
		p.printf("[INFO] \n[INFO] Results:\n[INFO] \n[INFO] Tests run: %d, Failures: %d, Errors: 0, Skipped: 0\n", run, failed)
	}
	p.printf("[INFO] BUILD FAILURE\n")
}

func gradleBuild(p *page) {
	for module := 0; p.more(); module++ {
		p.printf("> Task :shop-%d:compileJava\n> Task :shop-%[1]d:processResources NO-SOURCE\n\n> Task :shop-%[1]d:test\n\n", module)
		run, failed := 0, 0
		for ; run < 10*classesPerModule && p.more(); run++ {
			class, method := p.javaClass(), p.word()
			if p.oneIn(3) {
				p.printf("%s > %s() STANDARD_OUT\n", class, method)
				for !p.oneIn(4) {
					p.javaLogLine("    ")
				}
				p.printf("\n")
			}
			if !p.oneIn(2000) {
				p.printf("%s > %s() PASSED\n\n", class, method)
				continue
			}
			failed++
			p.printf("%s > %s() FAILED\n", class, method)
			p.javaFailure("    ", class, method)
		}
		if failed > 0 {
			p.printf("%d tests completed, %d failed\n\n> Task :shop-%d:test FAILED\n", run, failed, module)
		}
	}
	p.printf("\nBUILD FAILED in 4m 2s\n")
}
