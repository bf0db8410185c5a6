package inputs

import (
	"fmt"
	"strings"
)

func documentInputs() []Input {
	return []Input{
		{"json", compactJSON}, {"json/pretty", prettyJSON}, {"json/one-string", oneString},
		{"http", httpResponse}, {"http/many", httpResponses},
		{"sarif", sarifReport}, {"eslint/json", eslintJSON},
	}
}

func compactJSON(p *page) { p.items(strings.NewReplacer("\n", "", "\t", "")) }

func prettyJSON(p *page) { p.items(strings.NewReplacer("\t", "  ")) }

// items writes a page of an API's items, laid out by the replacer.
func (p *page) items(layout *strings.Replacer) {
	item := layout.Replace(`
		{
			"id": %d,
			"sku": "%016x",
			"price": %d.%02d,
			"tags": [
				"%s",
				"%s"
			],
			"active": %t,
			"seller": {
				"name": "%s",
				"rating": %d
			},
			"error": %s
		}`)
	p.printf("%s", layout.Replace("{\n\t\"page\": 1,\n\t\"items\": ["))
	for n := 0; p.more(); n++ {
		problem := "null"
		if n > 0 {
			p.printf(",")
		}
		if p.oneIn(50_000) {
			problem = `"price feed is stale"`
		}
		p.printf(item, n, p.Uint64(), p.IntN(1000), p.IntN(100), p.noun(), p.noun(), !p.oneIn(10), p.word(), p.IntN(6), problem)
	}
	p.printf("%s\n", layout.Replace("\n\t]\n}"))
}

func oneString(p *page) {
	p.printf(`{"name": "export.csv", "content": "`)
	for p.more() {
		p.printf(`%d,%s,\"%s\"\n`, p.IntN(100_000), p.noun(), p.word())
	}
	p.printf(`", "error": "the export is incomplete"}` + "\n")
}

func httpResponse(p *page) {
	p.printf("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n")
	compactJSON(p)
}

func httpResponses(p *page) {
	for n := 0; p.more(); n++ {
		status := "200 OK"
		body := fmt.Sprintf(`{"id": %d, "kind": "%s", "owner": "%s", "total": %d}`, n, p.noun(), p.word(), p.IntN(10_000))
		if p.oneIn(2000) {
			status = "503 Service Unavailable"
			body = `{"error": "the index is rebuilding"}`
		}
		p.printf("HTTP/1.1 %s\r\nServer: shop\r\nContent-Type: application/json\r\nX-Request-Id: %016x\r\nContent-Length: %d\r\n\r\n%s",
			status, p.Uint64(), len(body), body)
	}
}

func sarifReport(p *page) {
	result := strings.ReplaceAll(`
				{
					"level": "%s",
					"message": {
						"text": "'%s' is assigned a value but never used."
					},
					"locations": [
						{
							"physicalLocation": {
								"artifactLocation": {
									"uri": "file:///home/dev/shop/src/%s/%s.js"
								},
								"region": {
									"startLine": %d,
									"startColumn": %d
								}
							}
						}
					],
					"ruleId": "no-unused-vars"
				}`, "\t", "  ")
	p.printf("{\n  \"version\": \"2.1.0\",\n  \"runs\": [\n    {\n      \"tool\": {\"driver\": {\"name\": \"ESLint\"}},\n      \"results\": [")
	for n := 0; p.more(); n++ {
		if n > 0 {
			p.printf(",")
		}
		p.printf(result, p.pick("error", "warning", "warning"), p.noun(), p.noun(), p.word(), 1+p.IntN(900), 1+p.IntN(80))
	}
	p.printf("\n      ]\n    }\n  ]\n}\n")
}

func eslintJSON(p *page) {
	for separator := "["; p.more(); separator = "," {
		p.printf(`%s{"filePath":"/home/dev/shop/src/%s/%s.js","messages":[`, separator, p.noun(), p.word())
		for n := range p.IntN(4) {
			p.printf(`%s{"ruleId":"no-undef","severity":%d,"message":"'%s' is not defined.","line":%d,"column":%d,"nodeType":"Identifier"}`,
				","[:min(n, 1)], 1+p.IntN(2), p.noun(), 1+p.IntN(900), 1+p.IntN(80))
		}
		p.printf(`],"suppressedMessages":[],"source":"`)
		for range p.IntN(40) {
			p.printf(`const %s = load('%s', %d);\n`, p.word(), p.noun(), p.IntN(100))
		}
		p.printf(`"}`)
	}
	p.printf("]\n")
}
