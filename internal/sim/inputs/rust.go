package inputs

import (
	"fmt"
	"strconv"
)

func rustInputs() []Input {
	return []Input{{"cargo", cargoText}, {"cargo/json", cargoJSON}, {"cargo-test", cargoTest}, {"cargo-test/nextest", cargoNextest}}
}

const cargoFinished = "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 12.34s\n"

func rustWarning(p *page) string {
	return fmt.Sprintf("warning: unused variable: `%s`\n   --> src/%s.rs:%d:9\n    |\n%[3]d |     let %[1]s = %[4]s.total();\n"+
		"    |         ^^^^^ help: if this is intentional, prefix it with an underscore: `_%[1]s`\n    |\n"+
		"    = note: `#[warn(unused_variables)]` on by default\n\n", p.noun(), p.word(), 100+p.IntN(900), p.word())
}

func cargoText(p *page) {
	for p.more() {
		p.printf("   Compiling %s v0.%d.0\n", p.word(), p.IntN(20))
		for range p.IntN(10) {
			p.printf("%s", rustWarning(p))
		}
	}
	p.printf(cargoFinished)
}

func cargoJSON(p *page) {
	const crate = `"package_id":"path+file:///home/dev/%s#0.1.0","manifest_path":"/home/dev/%[1]s/Cargo.toml",` +
		`"target":{"kind":["lib"],"crate_types":["lib"],"name":"%[1]s","src_path":"/home/dev/%[1]s/src/lib.rs","edition":"2021"}`
	for p.more() {
		name := p.word()
		for range p.IntN(3) {
			p.printf(`{"reason":"compiler-message",`+crate+`,"message":{"rendered":%s,"$message_type":"diagnostic","children":[],`+
				`"level":"warning","message":"unused variable","spans":[{"byte_start":%d,"is_primary":true}]}}`+"\n",
				name, strconv.Quote(rustWarning(p)), p.IntN(9000))
		}
		p.printf(`{"reason":"compiler-artifact",`+crate+`,"filenames":["/home/dev/target/debug/deps/lib%[1]s-%016[2]x.rlib"],"fresh":false}`+"\n", name, p.Uint64())
	}
	p.printf(`{"reason":"build-finished","success":true}` + "\n")
}

func rustTestName(p *page, n int) string {
	return fmt.Sprintf("%s::tests::keeps_%s_%d", p.noun(), p.noun(), n)
}

func cargoTest(p *page) {
	p.printf(cargoFinished)
	for p.more() {
		p.printf("     Running unittests src/lib.rs (target/debug/deps/%s-%016x)\n\nrunning %d tests\n", p.word(), p.Uint64(), testsPerPackage)
		var failed []string
		for n := range testsPerPackage {
			name, result := rustTestName(p, n), "ok"
			if p.oneIn(rareFailure) {
				failed = append(failed, name)
				result = "FAILED"
			}
			p.printf("test %s ... %s\n", name, result)
		}
		verdict := "ok"
		if failed != nil {
			verdict = "FAILED"
			p.printf("\nfailures:\n")
			for _, name := range failed {
				p.printf("\n---- %s stdout ----\n\nthread '%[1]s' panicked at src/lib.rs:%d:9:\nassertion failed: total > 0\n", name, p.IntN(900))
			}
			p.printf("\nfailures:\n")
			for _, name := range failed {
				p.printf("    %s\n", name)
			}
		}
		p.printf("\ntest result: %s. %d passed; %d failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.12s\n\n",
			verdict, testsPerPackage-len(failed), len(failed))
	}
}

func cargoNextest(p *page) {
	p.printf("    Starting 1000 tests across 12 binaries\n")
	n, failed := 0, 0
	for ; p.more(); n++ {
		name := rustTestName(p, n)
		if !p.oneIn(rareFailure) {
			p.printf("        PASS [   0.%03ds] (%d/1000) shop %s\n", p.IntN(1000), n, name)
			continue
		}
		failed++
		p.printf("        FAIL [   0.012s] (%d/1000) shop %s\n  stderr ───\n    thread '%[2]s' panicked at src/lib.rs:7:9:\n    assertion failed: total > 0\n\n", n, name)
	}
	p.printf("     Summary [  12.345s] %d tests run: %d passed, %d failed, 0 skipped\n", n, n-failed, failed)
}
