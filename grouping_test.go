package pith_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

// lettersOf spells a number without digits, so that fingerprints tell the results apart.
func lettersOf(n int) string {
	return fmt.Sprintf("%c%c%c%c", 'g'+n%20, 'g'+n/20%20, 'g'+n/400%20, 'g'+n/8000)
}

func repeatLines(count int, line func(n int) string) string {
	var text strings.Builder
	for n := range count {
		text.WriteString(line(n) + "\n")
	}
	return text.String()
}

func TestRepeatedLinesAreCountedByKind(t *testing.T) {
	tunnel := func(n int) string {
		host := lettersOf(n) + []string{".example.de:80", ".shop.xyz:443", ".io:8443"}[n%3]
		if n%2 == 0 {
			return host + " tunnel opened"
		}
		return host + " tunnel closed after " + []string{"900 bytes", "2048 bytes (2.0 KB)"}[n/2%2]
	}
	for name, c := range map[string]struct {
		log          string
		want, unwant []string
	}{
		"few hosts": {
			log:    repeatLines(300, tunnel) + "routes reloaded\n" + repeatLines(300, tunnel),
			want:   []string{"OTHER (3 kinds, 601 lines)", "- x300 gggg.example.de:80 tunnel opened", "- x300 hggg.shop.xyz:443 tunnel closed", "- routes reloaded"},
			unwant: []string{"TEXT"},
		},
		"more hosts than there can be groups": {
			log:  repeatLines(60_000, tunnel) + "routes reloaded\n" + repeatLines(2, tunnel),
			want: []string{"OTHER (3 kinds, 60,003 lines)", "- x30,001 gggg", "- x30,001 hggg", "- routes reloaded"},
		},
		"errors of many hosts": {
			log:  repeatLines(3000, func(n int) string { return "ERROR cannot reach " + lettersOf(n) + ".example.com" }),
			want: []string{"ERRORS (1 kind, 3,000 lines)", "- x3,000 ERROR"},
		},
		"ports": {
			log: repeatLines(100, func(n int) string {
				port := []int{5432, 5432, 5432, 6379}[n%4]
				return fmt.Sprintf("10:00:%02d ERROR dial tcp 127.0.0.1:%d: connection refused", 10+n%2, port)
			}),
			want:   []string{"- x100 ", "    port 5432 x75, 6379 x25\n"},
			unwant: []string{"port 10"},
		},
		"values that tell nothing": {
			log:    repeatLines(200, func(n int) string { return fmt.Sprintf("ERROR p%d: p%[1]d lost a batch of %d", 2+n%2, 4+n/2%2) }),
			want:   []string{"    ERROR p2 x100, p3 x100\n"},
			unwant: []string{"    of 4", "    values", "    p p2"},
		},
		"one change in many files": {
			log: repeatLines(60, func(n int) string {
				return fmt.Sprintf("src/%s/%s.ts(%d,3): error TS2339: Property 'total' does not exist on type '%s'.",
					[]string{"api", "ui"}[n%2], []string{"a", "b", "c"}[n%3], n+1, []string{"Cart", "Order"}[n/30])
			}) + "src/tax.ts(1,1): error TS2339: Property 'rate' does not exist on type 'Cart'.\n",
			want: []string{
				"ERRORS (2 kinds", "- x60 src/api/a.ts:1:3", "type Cart x30, Order x30", "Property 'rate'",
				"in 6 files under src/: api/{a.ts x10, c.ts x10, b.ts x10}, ui/{b.ts x10, a.ts x10, c.ts x10}\n",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := formattest.Reduce(t, []byte(c.log), pith.Options{Store: t.TempDir()})
			for _, part := range c.want {
				if !strings.Contains(report.Text, part) {
					t.Errorf("%q is missing from:\n%s", part, report.Text)
				}
			}
			for _, part := range c.unwant {
				if strings.Contains(report.Text, part) {
					t.Errorf("%q is in:\n%s", part, report.Text)
				}
			}
		})
	}
}
