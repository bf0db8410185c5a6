package pith_test

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/property"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
)

// A failer lets helpers that take a testing.TB fail a property, so that it shrinks.
type failer struct {
	testing.TB
	t *rapid.T
}

func (f failer) Fatal(args ...any)                 { f.t.Fatal(args...) }
func (f failer) Fatalf(format string, args ...any) { f.t.Fatalf(format, args...) }
func (f failer) Errorf(format string, args ...any) { f.t.Errorf(format, args...) }

// eachCase checks a promise, with a store for all of its cases.
func eachCase(t *testing.T, check func(t *rapid.T, tb testing.TB, store string)) {
	t.Helper()
	store := t.TempDir()
	property.Check(t, func(draw *rapid.T) { check(draw, failer{t, draw}, store) })
}

// anyInput strings together parts of real output, odd bytes and long lines.
func anyInput(t *testing.T) *rapid.Generator[[]byte] {
	t.Helper()
	var samples [][][]byte
	for _, r := range recordings(t) {
		samples = append(samples, slices.Collect(bytes.Lines(r.input)))
	}
	recorded := rapid.Custom(func(t *rapid.T) []byte {
		lines := samples[rapid.IntRange(0, len(samples)-1).Draw(t, "sample")]
		first := rapid.IntRange(0, len(lines)-1).Draw(t, "first")
		prefix := rapid.SampledFrom([]string{"", "", "", "2026-05-04T10:00:00.1234567Z ", "web-1 | ", "#9 0.5 "}).Draw(t, "prefix")
		return append([]byte(prefix), bytes.Join(lines[first:min(first+rapid.IntRange(1, 300).Draw(t, "count"), len(lines))], []byte(prefix))...)
	})
	odd := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "\r\n", "\r", "\x00", "\xff", "\xe2\x82", "é", "世界", "\x1b[31m", "\x1b[", "\x1b]0;title\a", "\ufeff", " ", "\t", "ERROR ",
		"warning: ", "order 17 ", "--- FAIL: TestX (0.00s)\n", "##[group]Run make\n", "##[error]Process completed with exit code 2.\n", "{", `"`,
	}), 1, 30), func(parts []string) []byte { return []byte(strings.Join(parts, "")) })
	long := rapid.Custom(func(t *rapid.T) []byte {
		unit := rapid.SampledFrom([]string{"é", "x", "ERROR 1 ", "WARN distinct\n"}).Draw(t, "unit")
		return bytes.Repeat([]byte(unit), rapid.SampledFrom([]int{300, 3000, pipeline.PieceSize + 7}).Draw(t, "size")/len(unit))
	})
	parts := rapid.SliceOfN(rapid.OneOf(recorded, recorded, recorded, odd, odd, long), 0, 6)
	return rapid.Map(parts, func(parts [][]byte) []byte { return bytes.Join(parts, nil) }).Filter(func(input []byte) bool {
		return len(bytes.Trim(input, "\x00")) > 0 || len(input) == 0
	})
}

func anyOptions(t *rapid.T, store string) pith.Options {
	return pith.Options{
		Store:  store,
		Budget: rapid.IntRange(2*pith.MinBudget, 9000).Draw(t, "budget"),
		Exit:   rapid.SampledFrom([]*int{nil, new(0), new(1), new(137)}).Draw(t, "exit"),
		Keep:   rapid.SampledFrom([][]string{nil, nil, {`\d{3}`}, {"^=", "ok"}}).Draw(t, "keep"),
	}
}

func expanded(t testing.TB, ref string, options pith.ExpandOptions) string {
	t.Helper()
	var out strings.Builder
	if err := pith.Expand(t.Context(), &out, ref, options); err != nil {
		t.Fatalf("%s: %v", ref, err)
	}
	return out.String()
}

func TestBudgetIsHard(t *testing.T) {
	inputs := anyInput(t)
	eachCase(t, func(t *rapid.T, _ testing.TB, store string) {
		options := anyOptions(t, store)
		options.Budget = rapid.IntRange(pith.MinBudget, 5000).Draw(t, "any budget")
		options.View = rapid.SampledFrom([]string{pith.ViewReport, pith.ViewExcerpt}).Draw(t, "view")
		options.Key = rapid.SampledFrom([]string{"", "key"}).Draw(t, "key")
		report, err := pith.Reduce(t.Context(), bytes.NewReader(inputs.Draw(t, "input")), options)
		if small, ok := errors.AsType[*sinks.BudgetError](err); ok && small.Needed > options.Budget {
			return
		}
		if err != nil || len(report.Text) > options.Budget || strings.ToValidUTF8(report.Text, "") != report.Text {
			t.Fatalf("error %v, report %+v", err, report)
		}
	})
}

func TestNothingVanishes(t *testing.T) {
	inputs := anyInput(t)
	eachCase(t, func(t *rapid.T, tb testing.TB, store string) {
		input, options := inputs.Draw(t, "input"), anyOptions(t, store)
		report := formattest.Promises(tb, input, options)
		if !strings.Contains(report.Text, report.Ref) {
			return // It came back whole.
		}
		// Each line is behind a reference that the report prints, or in the report.
		var reachable strings.Builder
		for _, ref := range regexp.MustCompile(report.Ref+`:[^\]\s]+`).FindAllString(report.Text, -1) {
			reachable.WriteString(expanded(tb, ref, pith.ExpandOptions{Store: store}))
		}
		lines := map[string]bool{}
		for line := range strings.Lines(reachable.String()) {
			lines[strings.TrimSpace(line)] = true
		}
		for _, group := range report.Groups {
			isNoise := group.Bulk && group.Level == pipeline.Info
			// A small report counts all minor lines together, under the whole input's reference.
			isMinor := (group.Level < pipeline.Keep || group.Explained) && regexp.MustCompile(`other lines? \[ref `+report.Ref+`]`).MatchString(report.Text)
			if isNoise || isMinor || len(report.Outlines) > 0 || group.Number == 0 {
				continue
			}
			first, _, _ := strings.Cut(expanded(tb, fmt.Sprintf("%s:g%d", report.Ref, group.Number), pith.ExpandOptions{Store: store}), "\n")
			heading := strings.TrimSuffix(pipeline.Clip(strings.TrimSpace(group.Heading.Text), 60), pipeline.Ellipsis)
			isReferenced := lines[strings.TrimSpace(first)] || strings.Contains(reachable.String(), first)
			if !isReferenced && !strings.Contains(report.Text, heading) {
				t.Fatalf("group %d (%q) is neither shown nor referenced in:\n%s", group.Number, first, report.Text)
			}
		}
	})
}

func TestReferencesLast(t *testing.T) {
	inputs := anyInput(t)
	eachCase(t, func(t *rapid.T, tb testing.TB, store string) {
		input := inputs.Draw(t, "input")
		report := formattest.Reduce(tb, input, anyOptions(t, store))
		all := func() (texts []string) {
			for number := range min(report.Counts.Groups, 5) {
				texts = append(texts, expanded(tb, fmt.Sprintf("%s:g%d", report.Ref, number+1), pith.ExpandOptions{Store: store}))
			}
			return append(texts, expanded(tb, report.Ref+":keep", pith.ExpandOptions{Store: store}))
		}
		before, others := all(), anyOptions(t, store)
		others.Format = "logs"
		formattest.Reduce(tb, input, others)
		if !slices.Equal(all(), before) {
			t.Fatal("another reduction of the input changed what its references stand for")
		}
	})
}

// chunked returns its data in pieces of the given sizes, in turn.
type chunked struct {
	data  []byte
	sizes []int
	turn  int
}

func (c *chunked) Read(buffer []byte) (int, error) {
	if len(c.data) == 0 {
		return 0, io.EOF
	}
	c.turn++
	n := copy(buffer, c.data[:min(len(c.data), c.sizes[c.turn%len(c.sizes)])])
	c.data = c.data[n:]
	return n, nil
}

func TestChunkingAndCoresChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	inputs := anyInput(t)
	eachCase(t, func(t *rapid.T, tb testing.TB, store string) {
		input, options := inputs.Draw(t, "input"), anyOptions(t, store)
		runtime.GOMAXPROCS(1)
		want := formattest.Reduce(tb, input, options)
		runtime.GOMAXPROCS(rapid.IntRange(1, 8).Draw(t, "cores"))
		sizes := rapid.SliceOfN(rapid.IntRange(1+len(input)/2000, 70_000), 1, 5).Draw(t, "sizes")
		got, err := pith.Reduce(t.Context(), &chunked{data: input, sizes: sizes}, options)
		if err != nil || !reflect.DeepEqual(got.Document(), want.Document()) {
			t.Fatalf("error %v, got:\n%+v\nwant:\n%+v", err, got.Document(), want.Document())
		}
	})
}

func TestAFailedCommandShowsHowItsOutputEnded(t *testing.T) {
	eachCase(t, func(t *rapid.T, tb testing.TB, _ string) {
		prose := strings.Repeat("Copying a shelf.\n", 500) + "The last words.\n"
		code := rapid.IntRange(1, 255).Draw(t, "exit")
		report := formattest.Reduce(tb, []byte(prose), pith.Options{NoStore: true, Exit: &code})
		if !strings.Contains(report.Text, fmt.Sprint("exit status ", code)) || !strings.Contains(report.Text, "The last words.") {
			t.Fatalf("a failed run does not show how it ended:\n%s", report.Text)
		}
	})
}

func TestSmallInputComesBackWhole(t *testing.T) {
	line := rapid.OneOf(rapid.StringMatching(`[a-zA-Z0-9 é.]{0,60}`), rapid.SampledFrom([]string{"ERROR it broke", "WARN slow 12", "\tat a.B(B.java:1)"}))
	eachCase(t, func(t *rapid.T, tb testing.TB, _ string) {
		lines := rapid.SliceOfN(line, 0, 30).Draw(t, "lines")
		report := formattest.Reduce(tb, []byte("\x1b[1m"+strings.Join(lines, "\x1b[0m\r\n")), pith.Options{NoStore: true})
		if want := strings.Join(lines, "\n"); report.Text != want {
			t.Fatalf("got %q, want %q", report.Text, want)
		}
	})
}

func TestSecretsStayOut(t *testing.T) {
	shapes := []string{
		"Authorization: Bearer %s", `{"authorization":"Basic %s"}`, "Cookie: theme=dark; sid=%s", "dial postgres://app:%s@db/shop failed",
		"token ghp_%s", "password=%s", "-----BEGIN RSA PRIVATE KEY-----\n%[1]s%[1]s\n%[1]s\n-----END RSA PRIVATE KEY-----",
	}
	frames := []string{"%s\n", "ERROR %s\n", "=== RUN   TestA\n    a_test.go:1: %s\n--- FAIL: TestA (0.00s)\n", "ERROR x\n    %s\n", "##[group]Run curl %s\n"}
	eachCase(t, func(t *rapid.T, tb testing.TB, store string) {
		secret := "Zq7" + rapid.StringMatching(`[A-Za-z0-9]{29}`).Draw(t, "secret")
		// The padding moves the secret across every place where a line is cut.
		padding := strings.Repeat("pad ", rapid.IntRange(0, 520).Draw(t, "padding"))
		line := fmt.Sprintf(rapid.SampledFrom(frames).Draw(t, "frame"), padding+fmt.Sprintf(rapid.SampledFrom(shapes).Draw(t, "shape"), secret))
		input := strings.Repeat("filler line\n", rapid.SampledFrom([]int{0, 900}).Draw(t, "filler")) + line
		options := anyOptions(t, store)
		options.Key = "secrets"
		options.Full = true
		options.View = rapid.SampledFrom([]string{pith.ViewReport, pith.ViewExcerpt}).Draw(t, "view")
		report := formattest.Reduce(tb, []byte(input), options)
		history, _ := pith.History(t.Context(), store, options.Key)
		if shown := fmt.Sprintf("%+v %+v", report.Document(), history); strings.Contains(shown, secret[:5]) {
			t.Fatalf("the secret is in:\n%s", shown)
		}
		if expanded(tb, report.Ref, pith.ExpandOptions{Store: store}) != input {
			t.Fatal("the original was changed")
		}
	})
}

func TestDeclaredSecretsAreMasked(t *testing.T) {
	input := "::add-mask::hunter2xyz\n" + chatter(300, "") + "ERROR login failed for hunter2xyz\n"
	for _, budget := range []int{pith.DefaultBudget, len(input) * 2} {
		report := formattest.Promises(t, []byte(input), pith.Options{Store: t.TempDir(), Budget: budget})
		if strings.Contains(report.Text, "hunter2") || !strings.Contains(report.Text, "login failed for ***") {
			t.Errorf("got:\n%s", report.Text)
		}
	}
}

func TestAKeyIsMaskedWithoutItsHeader(t *testing.T) {
	curved, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	factored, _ := rsa.GenerateKey(rand.Reader, 2048)
	_, edwards, _ := ed25519.GenerateKey(rand.Reader)
	sec1, _ := x509.MarshalECPrivateKey(curved)
	forms := [][]byte{sec1, x509.MarshalPKCS1PrivateKey(factored)}
	for _, key := range []crypto.PrivateKey{curved, factored, edwards} {
		pkcs8, _ := x509.MarshalPKCS8PrivateKey(key)
		forms = append(forms, pkcs8)
	}
	for _, form := range forms {
		var input, want string
		for row := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString(form)), 64) {
			input += "< " + string(row) + "\n"
			want += "< ***\n"
		}
		if got := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}).Text; got != want+maskingNote {
			t.Errorf("%.20s… gives:\n%s", input, got)
		}
	}
}
