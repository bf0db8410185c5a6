package inputs

import (
	"fmt"
	"strconv"
)

func rustInputs() []Input {
	return []Input{{"cargo", cargoText}, {"cargo/json", cargoJSON}}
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
