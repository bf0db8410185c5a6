package inputs

import "fmt"

func logInputs() []Input {
	return []Input{
		{"logs", eachLine(func(p *page) { p.printf("%s\n", p.serviceLine(p.level())) })},
		{"logs/json", eachLine(func(p *page) {
			p.printf(`{"time":"%s","level":"%s","msg":"%s served","trace":"%016x","status":%d,"ms":%d}`+"\n",
				p.time('T'), p.level(), p.noun(), p.Uint64(), 200+p.IntN(2), p.IntN(900))
		})},
		{"logs/traces", eachLine(javaTrace)},
		{"logs/colour", eachLine(func(p *page) { p.printf("\x1b[2m%s\x1b[0m \x1b[32mok\x1b[0m\n", p.serviceLine(p.level())) })},
		{"logs/ci", eachLine(func(p *page) { p.printf("%s0000Z %s\n", p.time('T'), p.serviceLine(p.level())) })},
		{"logs/all-errors", eachLine(func(p *page) { p.printf("%s\n", p.serviceLine("ERROR")) })},
		{"logs/all-distinct", eachLine(func(p *page) {
			p.printf("%s %s the %s of %s %s and %s %s\n", p.word(), p.word(), p.noun(), p.word(), p.word(), p.word(), p.word())
		})},
		{"logs/short-lines", eachLine(func(p *page) { p.printf("%d\n", p.IntN(1000)) })},
		{"logs/one-line", eachLine(func(p *page) { p.printf("%s %d; ", p.noun(), p.IntN(1000)) })},
	}
}

func eachLine(write func(*page)) func(*page) {
	return func(p *page) {
		for p.more() {
			write(p)
		}
	}
}

func (p *page) time(separator byte) string {
	return fmt.Sprintf("2026-05-04%c%02d:%02d:%02d.%03d", separator, p.IntN(24), p.IntN(60), p.IntN(60), p.IntN(1000))
}

func (p *page) level() string {
	switch {
	case p.oneIn(200):
		return "ERROR"
	case p.oneIn(50):
		return "WARN"
	}
	return "INFO"
}

// serviceLine has a request's ID in it, so that no two lines have one shape.
func (p *page) serviceLine(level string) string {
	return fmt.Sprintf("%s %-5s [worker-%d] shop.%s.Service: %s %d for 10.%d.%d.%d took %d ms, request %016x",
		p.time(' '), level, p.IntN(16), p.noun(), p.pick("loaded", "saved", "checked"), p.IntN(1e6),
		p.IntN(256), p.IntN(256), p.IntN(256), p.IntN(2000), p.Uint64())
}

func javaTrace(p *page) {
	p.printf("%s\njava.lang.IllegalStateException: no %s %d\n", p.serviceLine("ERROR"), p.noun(), p.IntN(1e5))
	for range 12 {
		p.printf("\tat %s.Handler.call(Handler.java:%d)\n", p.pick("com.example.shop", "org.springframework.web", "java.base/java.util"), p.IntN(900))
	}
}
