package inputs

import "strings"

func goInputs() []Input {
	return []Input{{"gotest", goTestText}, {"gotest-json", goTestJSON}}
}

const testsPerPackage = 500

func goTestText(p *page) {
	for pkg := 0; p.more(); pkg++ {
		verdict := "ok  "
		for n := 0; n < testsPerPackage && p.more(); n++ {
			name, result := "Test_"+p.noun(), "PASS"
			p.printf("=== RUN   %s%d\n", name, n)
			if p.oneIn(2000) {
				verdict = "FAIL\nFAIL"
				result = "FAIL"
				p.printf("    shop_test.go:%d: got %d, want %d\n", n, pkg, n)
			}
			p.printf("--- %s: %s%d (0.00s)\n", result, name, n)
		}
		p.printf("%s\texample.com/shop/p%d\t0.%03ds\n", verdict, pkg, p.IntN(1000))
	}
}

func goTestJSON(p *page) {
	for pkg := 0; p.more(); pkg++ {
		event := func(action, format string, args ...any) {
			p.printf(`{"Time":"%s123456Z","Action":"%s","Package":"example.com/shop/p%d"`, p.time('T'), action, pkg)
			p.printf(format+"}\n", args...)
		}
		verdict := "pass"
		event("start", "")
		for n := 0; n < testsPerPackage && p.more(); n++ {
			action, result := "pass", "PASS"
			event("run", `,"Test":"TestOrder%d"`, n)
			event("output", `,"Test":"TestOrder%d","Output":"=== RUN   TestOrder%[1]d\n"`, n)
			if p.oneIn(2000) {
				verdict = "fail"
				action = "fail"
				result = "FAIL"
				event("output", `,"Test":"TestOrder%d","Output":"    shop_test.go:%[1]d: got %d\n"`, n, pkg)
			}
			event("output", `,"Test":"TestOrder%d","Output":"--- %s: TestOrder%[1]d (0.00s)\n"`, n, result)
			event(action, `,"Test":"TestOrder%d","Elapsed":0`, n)
		}
		event("output", `,"Output":"%s\n"`, strings.ToUpper(verdict))
		event(verdict, `,"Elapsed":0.1`)
	}
}
