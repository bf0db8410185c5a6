package normalize

import (
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/pipeline"
)

func normal(text string) string { return string(Append(nil, text)) }

func TestNormalizeFoldsWhatVaries(t *testing.T) {
	for _, pair := range [][2]string{
		{"took 12ms", "took 1.5s"},
		{"Mon Jun  1 09:00:55 up", "Tue Jul 14 23:10:05 up"},
		{"peer 10.0.0.1:80 gone", "peer fe80::1 gone"},
		{"id 3e35712a-d529-4abc-beef-0123456789ab x", "id deadbeef-4000-abcd-8000-00000000000a x"},
		{"block blk_-699 moved", "block blk_388 moved"},
		{"token x7Gh2kLp9 seen", "token Qw8rT5yUi seen"},
		{"worker7 died", "worker12 died"},
	} {
		if a, b := normal(pair[0]), normal(pair[1]); a != b {
			t.Errorf("%q and %q stay apart: %q, %q", pair[0], pair[1], a, b)
		}
	}
}

func TestNormalizeKeepsApartWhatMeansSomethingElse(t *testing.T) {
	for _, pair := range [][2]string{
		{"Http2Exception thrown", "Log4jException thrown"},
		{"user_service_v2 failed", "order_service_v2 failed"},
		{"cart.go:12: bad", "price.go:12: bad"},
		{"/orders/12/refund failed", "/orders/12/cancel failed"},
	} {
		if a := normal(pair[0]); a == normal(pair[1]) {
			t.Errorf("%q and %q are both %q", pair[0], pair[1], a)
		}
	}
}

// The cache is right only while this holds.
func FuzzNormalizeIgnoresWhichDigit(f *testing.F) {
	f.Add("Jun 14 10.0.0.1:80 blk_-699 x7Gh2kLp9 worker7 deadbeef-abcd-4000")
	f.Fuzz(func(t *testing.T, text string) {
		zeroed := []byte(text)
		for i, c := range zeroed {
			if c >= '0' && c <= '9' {
				zeroed[i] = '0'
			}
		}
		hasher := Hasher{Cache: new(Cache)}
		want := xxh3.HashString(normal(text))
		if hasher.Hash(string(zeroed), Shape(string(zeroed))) != want || hasher.Hash(text, Shape(text)) != want {
			t.Errorf("%q becomes %q, but with zeros %q", text, normal(text), normal(string(zeroed)))
		}
	})
}

func TestMessageIgnoresWhatIsIncidental(t *testing.T) {
	hash := func(text string) uint64 { return Message(pipeline.Detail{Quotes: []pipeline.Quote{{Text: text}}}) }
	for pair, same := range map[string]bool{
		"a_test.go:12: got 3|a_test.go:40: got 3":                                                 true,
		"gave up after 1.2s|gave up after 350ms":                                                  true,
		"nil at 0xc000123|nil at 0xc000abc":                                                       true,
		"open /tmp/TestA123/001/x|open /tmp/TestA98/002/x":                                        true,
		"dial 127.0.0.1:4431 refused|dial 127.0.0.1:981 refused":                                  true,
		"a_test.go:12: got 3|a_test.go:12: got 4":                                                 false,
		"Received: 500|Received: 403":                                                             false,
		"price 12.50|price 12.05":                                                                 false,
		"at 2026-01-02 10:00:00.1 +0000 UTC m=+0.004|at 2026-01-03 11:00:00.25 +0000 UTC m=+0.07": true,
		"got {ID:1}|got {ID:7}":                                                                   false,
		"got 1,2,3|got 3,2,1":                                                                     false,
		"got 2023-01-01|got 2024-01-02":                                                           false,
		"got -1|got 1":                                                                            false,
	} {
		if a, b, _ := strings.Cut(pair, "|"); (hash(a) == hash(b)) != same {
			t.Errorf("%q and %q: the same is %v", a, b, !same)
		}
	}
}

func TestValuesKeepWhatATestCompares(t *testing.T) {
	hash := func(text string) uint64 { return Values(pipeline.Detail{Quotes: []pipeline.Quote{{Text: text}}}) }
	for pair, same := range map[string]bool{
		"Wait() = 1m0s, want 1h0m0s|Wait() = 59m0s, want 1h0m0s":    false,
		"got 10.0.0.1|got 10.0.0.2":                                 false,
		"got 10.0.0.1:80|got 10.0.0.1:443":                          false,
		"Received: 1.2.3|Received: 1.2.4":                           false,
		"got 5000000000|got 6000000000":                             false,
		`got "retry after 30s"|got "retry after 60s"`:               false,
		"a_test.go:12: got 3s|a_test.go:40: got 3s":                 true,
		"want 9 (after 26ms)|want 9 (after 2ms)":                    true,
		"got 0xc000123456|got 0xc000abcdef":                         true,
		"got /tmp/TestA123/001/x|got /tmp/TestA98/002/x":            true,
		"got 127.0.0.1:44310|got 127.0.0.1:39811":                   true,
		"got http://127.0.0.1:44310/a|got http://127.0.0.1:39811/a": true,
		"got 2026-01-02 10:00:00|got 2026-01-02 10:00:07":           true,
		"got 1767348000|got 1767348007":                             true,
	} {
		if a, b, _ := strings.Cut(pair, "|"); (hash(a) == hash(b)) != same {
			t.Errorf("%q and %q: the same is %v", a, b, !same)
		}
	}
}
