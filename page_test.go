package pith_test

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/reugn/go-streams"
	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// goTestRun returns a long run of go test -v in which a test fails with each message.
func goTestRun(messages ...string) string {
	var run strings.Builder
	for i := range 200 {
		fmt.Fprintf(&run, "=== RUN   TestFine%d\n--- PASS: TestFine%d (0.00s)\n", i, i)
	}
	for i, message := range messages {
		fmt.Fprintf(&run, "=== RUN   TestBad%d\n    bad%d_test.go:9: %s\n--- FAIL: TestBad%d (0.00s)\n", i, i, message, i)
	}
	return run.String() + "FAIL\nFAIL\texample.com/shop\t0.104s\n"
}

func reduceToPage(t *testing.T, input string, options pith.Options) *pith.Report {
	t.Helper()
	options.View = pith.ViewHTML
	if options.Store == "" {
		options.Store = t.TempDir()
	}
	report, err := pith.Reduce(t.Context(), strings.NewReader(input), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantInPage(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %q", part)
		}
	}
}

func wantNotInPage(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(page, part) {
			t.Errorf("the page has %q", part)
		}
	}
}

var (
	pageFold   = regexp.MustCompile(`(?s)<code>([^<]+)</code></summary>(.*?)</details>`)
	foldedLine = regexp.MustCompile(`<p data-n="(\d+)">(.*)</p>`)
)

func TestAFoldHasTheLinesOfItsReference(t *testing.T) {
	for _, name := range []string{"gotest/1400-tests", "pytest/default", "jest/verbose", "mixed/script-go-cargo-pytest", "logs/python-chained-traceback"} {
		input, err := os.ReadFile("testdata/formats/" + name + "/input.txt")
		if err != nil {
			t.Fatal(err)
		}
		store := t.TempDir()
		page := reduceToPage(t, string(input), pith.Options{Store: store, Budget: 1000, NoRedact: true}).Text
		wantNotInPage(t, page, "[ref ")
		folds := pageFold.FindAllStringSubmatch(page, -1)
		if len(folds) < 2 {
			t.Errorf("%s has %d folds", name, len(folds))
		}
		for _, fold := range folds {
			var want, got strings.Builder
			if err := pith.Expand(t.Context(), &want, fold[1], pith.ExpandOptions{Store: store, Numbers: true}); err != nil {
				t.Fatal(err)
			}
			for _, line := range foldedLine.FindAllStringSubmatch(fold[2], -1) {
				got.WriteString(line[1] + ":" + html.UnescapeString(line[2]) + "\n")
			}
			unpadded := regexp.MustCompile(`[ \t\r]+\n`).ReplaceAllString(want.String(), "\n")
			if got.String() != unpadded {
				t.Errorf("%s, %s unfolds to\n%.600s\nwant\n%.600s", name, fold[1], got.String(), unpadded)
			}
		}
	}
}

func TestAJSONPointerUnfolds(t *testing.T) {
	var orders []string
	for i := range 400 {
		orders = append(orders, fmt.Sprintf(`{"id": %d, "state": "shipped"}`, i))
	}
	for _, separator := range []string{",\n", ","} {
		page := reduceToPage(t, `{"orders": [`+strings.Join(orders, separator)+"]}\n", pith.Options{}).Text
		wantNotInPage(t, page, "[ref ")
		fold := regexp.MustCompile(`:/orders/(\d+)-\d+</code></summary>.*?<p data-n="\d+">(.*)`).FindStringSubmatch(page)
		if fold == nil || !strings.HasPrefix(html.UnescapeString(fold[2]), `{"id": `+fold[1]+",") {
			t.Errorf("with %q, the pointer unfolds to %.100q", separator, fold)
		}
	}
}

func TestFoldsAreMasked(t *testing.T) {
	const keyLine = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
	token := "ghp_" + strings.Repeat("a1B2", 9)
	input := "::add-mask::plum-orchard\n-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(keyLine+"\n", 3) + "-----END PRIVATE KEY-----\n" +
		"export TOKEN=" + token + "\n" +
		`{"Output":"config {\"password\": \"Tr0ub4dor3x9\"}\n"}` + "\n" +
		"<system-out>password=&quot;Xk29fjq0Lm4z&quot;</system-out>\n" +
		"customer Acme\n" + goTestRun("the word is plum-orchard")
	hide := func(text string) string { return strings.ReplaceAll(text, "Acme", "someone") }

	page := reduceToPage(t, input, pith.Options{Rewrite: hide}).Text
	wantNotInPage(t, page, "plum-orchard", keyLine[:20], token, "Tr0ub4dor3x9", "Xk29fjq0Lm4z", "Acme", "\U000F0001")
	wantInPage(t, page, "customer someone", "export TOKEN=***", "Secrets are masked")
	wantInPage(t, reduceToPage(t, input, pith.Options{NoRedact: true}).Text, keyLine, token)
}

func TestWritePageMasksTheSecretsOfTheCommandsEnvironment(t *testing.T) {
	if _, err := exec.LookPath("cat"); err != nil {
		t.Skip(err)
	}
	t.Setenv("DEPLOY_PASSWORD", "quince-harbour-77")
	options := pith.Options{Store: t.TempDir(), Title: "deploy quince-harbour-77"}
	file := t.TempDir() + "/output"
	if err := os.WriteFile(file, []byte("using quince-harbour-77\n"+goTestRun("no")), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := pith.Run(t.Context(), pith.Command{Args: []string{"cat", file}}, options)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := pith.WritePage(t.Context(), &page, report, options); err != nil {
		t.Fatal(err)
	}
	wantNotInPage(t, page.String(), "quince-harbour-77")
	wantInPage(t, page.String(), "using ***", "deploy ***")
}

func TestWritePageGivesThePageOfTheView(t *testing.T) {
	input, options := goTestRun("total is 4"), pith.Options{Store: t.TempDir()}
	report, err := pith.Reduce(t.Context(), strings.NewReader(input), options)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := pith.WritePage(t.Context(), &page, report, options); err != nil {
		t.Fatal(err)
	}
	if page.String() != reduceToPage(t, input, options).Text {
		t.Error("the two pages differ")
	}

	page.Reset()
	if err := pith.WritePage(t.Context(), &page, report, pith.Options{Store: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
	wantInPage(t, page.String(), "total is 4", "cannot be read")
	wantNotInPage(t, page.String(), report.Ref)
}

func TestAPageWithoutAStoreHasNoReferences(t *testing.T) {
	page := reduceToPage(t, goTestRun("total is 4"), pith.Options{NoStore: true}).Text
	wantInPage(t, page, "Failed: 1 of 201 tests", "total is 4", "200 passed tests", "was not stored", "</html>")
	wantNotInPage(t, page, "ref ", "<details")
}

func TestAPageDoesNotUnfoldWhatAStageMayHaveTakenOut(t *testing.T) {
	stage := func(g *pipeline.Graph) streams.Flow {
		return stages.EachBatch(g, "own", func(*pipeline.Batch) error { return nil })
	}
	page := reduceToPage(t, goTestRun("total is 4"), pith.Options{Stages: []func(*pipeline.Graph) streams.Flow{stage}}).Text
	wantInPage(t, page, "total is 4", "do not unfold")
	wantNotInPage(t, page, "TestFine7")
}

func TestTheBudgetDecidesWhichCausesAreOpen(t *testing.T) {
	var messages []string
	for word := range strings.FieldsSeq("apples bridges candles drums engines forests gardens hills islands jackets kettles lamps") {
		messages = append(messages, strings.Repeat(word+" ", 6))
	}
	open, folded, _ := strings.Cut(reduceToPage(t, goTestRun(messages...), pith.Options{Budget: 700}).Text, `<details class="more">`)
	opened, more := strings.Count(open, "<article"), strings.Count(folded, "<article")
	if opened == 0 || more == 0 || opened+more != len(messages) {
		t.Errorf("%d causes are open and %d folded, of %d", opened, more, len(messages))
	}
	wantNotInPage(t, reduceToPage(t, goTestRun(messages...), pith.Options{}).Text, `class="more"`)
}

func TestAPageKeepsItsCapAndSaysWhatItLeftOut(t *testing.T) {
	for name, filler := range map[string]string{"text": "INFO the order was shipped to its customer\n", "markup": "<\"&\n"} {
		lines := 3_000_000 / len(filler)
		page := reduceToPage(t, strings.Repeat(filler, lines)+"the very end\n", pith.Options{Budget: pith.MaxBudget, Exit: new(1)}).Text
		if len(page) > pith.MaxPageSize {
			t.Errorf("%s: the page has %d bytes", name, len(page))
		}
		wantInPage(t, page, `data-n="1"`, `data-n="`+strconv.Itoa(lines+1)+`">the very end`, "left out here", "at most 5.0 MB")
	}
}

func TestAPageShowsWhatChangedAndTheGrid(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "shop"}
	reduceToPage(t, goTestRun("total is 4"), options)
	page := reduceToPage(t, goTestRun("total is 4", "no zone"), options).Text
	wantInPage(t, page, "What changed", "1 new, 1 still failing", "failing for 2 runs", `<table class="grid">`)
	wantInPage(t, reduceToPage(t, goTestRun("total is 4", "no zone"), options).Text, "<h3>TestBad1", "no zone")
}

func TestOutputAddsNoMarkupToAPage(t *testing.T) {
	pieces := []string{"<", ">", "</div>", "<script>", "<!--", "&", `"`, "'", "\x00", "\xff", "{{.}}", " [ref ", "]", "error: ", "- ", "\n"}
	tags := regexp.MustCompile(`</?([^\s>]*)`)
	own := regexp.MustCompile(`^(!DOCTYPE|html|meta|title|style|main|header|footer|section|article|h[123r]|small|p|b|div|svg|rect|details|summary|code)$`)
	store := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(r, "text"), "")
		page := reduceToPage(t, goTestRun(text), pith.Options{Store: store, Title: text}).Text
		for _, tag := range tags.FindAllStringSubmatch(page, -1) {
			if !own.MatchString(tag[1]) {
				r.Fatalf("the page has %q", tag[0])
			}
		}
		if strings.Count(page, "<div") != strings.Count(page, "</div>") {
			r.Fatal("an element is closed twice")
		}
	})
}

func TestOutputThatLooksLikeAPartOfAReportStaysText(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "shop"}
	earlier := reduceToPage(t, "an earlier run\n", pith.Options{Store: options.Store}).Ref
	input := "ERROR x3 retries were not enough (flaky)\n" + goTestRun("see [ref "+earlier+":L1], ref "+earlier+"\n        … L10-40")
	page := reduceToPage(t, input, options).Text
	wantInPage(t, page, "see [ref "+earlier+":L1], ref "+earlier+"</div>", "… L10-40</div>", "x3 retries were not enough (flaky)</h3>")
	wantNotInPage(t, page, ":L10-40", "<code>"+earlier, `class="tag`)
}

func TestALongGapUnfolds(t *testing.T) {
	input := "the deployment could not be completed: connection refused\n" + strings.Repeat("waiting\n", 400) + "giving up\n"
	report := reduceToPage(t, input, pith.Options{Budget: 1000, Exit: new(1)})
	wantInPage(t, report.Text, "<code>"+report.Ref+":L2-")
	wantNotInPage(t, report.Text, "… L")
}
