package jsondoc_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

func reduce(t *testing.T, input string) *pith.Report {
	t.Helper()
	return formattest.Promises(t, []byte(input), pith.Options{Store: t.TempDir()})
}

// rows returns count elements, with the odd ones in their places.
func rows(count int, odd map[int]string) string {
	elements := make([]string, count)
	for i := range elements {
		elements[i] = odd[i]
		if elements[i] == "" {
			elements[i] = fmt.Sprintf(`{"id": %d, "state": "paid", "code": 200, "note": "parcel %[1]d", "tags": []}`, i)
		}
	}
	return "[" + strings.Join(elements, ", ") + "]"
}

func TestWhatIsADocument(t *testing.T) {
	entry, log := `{"level":"info","msg":"started"}`+"\n", strings.Repeat("worker 1 took a job\n", 30)
	for name, test := range map[string]struct {
		input   string
		formats string
	}{
		"one line":              {`{"a": 1}`, "json"},
		"after a banner":        {"\n> shop@1.0.0 dump\n> node dump.js\n\n" + rows(200, nil) + "\n", "logs json"},
		"with a closing line":   {rows(200, nil) + "\nDone in 0.4s\n", "json logs"},
		"a series":              {"{\n  \"a\": 1\n}\n{\n  \"a\": 2\n}\n", "json"},
		"Python's NaN":          {`{"loss": NaN}`, "json"},
		"JSON lines":            {entry + entry + entry, "logs"},
		"long JSON lines":       {strings.Repeat(rows(100, nil)+"\n", 3), "logs"},
		"very long JSON lines":  {strings.Repeat(rows(4000, nil)+"\n", 2), "logs"},
		"one log entry":         {`{"level":"error","msg":"down"}` + "\n", "logs"},
		"an entry before a log": {entry + log, "logs"},
		"settings before a log": {"{\n  \"port\": 80\n}\n" + log, "logs"},
		"bracketed levels":      {"[INFO] started\n[2026-05-04] done\n", "logs"},
		"a JavaScript object":   {"{\n  port: 80,\n}\n", "logs"},
		"comments":              {"{\n  // strict\n  \"a\": 1\n}\n", "logs"},
		"a lone bracket":        {"[\n", "logs"},
	} {
		if got := strings.Join(reduce(t, test.input).Document().Formats, " "); got != test.formats {
			t.Errorf("%s was read as %s, want %s", name, got, test.formats)
		}
	}
}

func TestErrorFields(t *testing.T) {
	for input, want := range map[string][]string{
		`{"error": null, "errors": [], "err": "", "failures": 0, "exception": {}, "errorCode": "0", "fault": false}`: nil,
		`{"errors": {"name": [], "total": 0}, "error": 0.03, "onError": "skip", "title": "error"}`:                   nil,
		`{"properties": {"error": {"type": "string"}}, "devDependencies": {"errors": "^1.0.0"}}`:                     nil,
		`{"a/b": [1, {"lastError": "full"}], "error": true}`:                                                         {`/a~1b/1/lastError: "full"`, `/error: true`},
		`{"errors": [{"error": "inner"}], "failure_reason": "late"}`:                                                 {`/errors: [{"error": "inner"}]`, `/failure_reason: "late"`},
		`{"error": {"password": "two words"}}`:                                                                       {`/error: {"password": "***"}`},
	} {
		var got []string
		for _, group := range reduce(t, input).Groups {
			if group.Level == pipeline.Error {
				got = append(got, secrets.Untag(group.Text))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the errors %q, want %q", input, got, want)
		}
	}
}

func TestOutlineShows(t *testing.T) {
	repeated := map[int]string{9000: `{"id": 9000, "error": "disk full"}`}
	for i := range 500 {
		repeated[10*i] = `{"id": 1, "error": "timed out"}`
	}
	for name, test := range map[string]struct {
		input string
		want  []string
	}{
		"unusual elements": {rows(9000, map[int]string{
			1000: `{"id": 1000, "state": "held", "code": 200, "note": "a", "tags": []}`,
			2000: `{"id": 2000, "state": "paid", "code": 503, "note": "b", "tags": []}`,
			3000: `{"id": 3000, "state": "paid", "code": 200, "note": null, "tags": []}`,
			4000: `{"id": 4000, "state": "paid", "code": 200, "tags": []}`,
			5000: `{"id": 5000, "state": "paid", "code": 200, "note": "c", "tags": [], "gift": true}`,
			6000: `"lost"`,
		}), []string{`"id": 0,`, `"held"`, `"code": 503`, `"id": 3000`, `"id": 4000`, `"gift"`, `"lost"`}},
		"a rare error among repeats": {rows(9001, repeated), []string{"501 errors", `"timed out"`, `{"id": 9000, "error": "disk full"}`}},
		"members after a large one":  {`{"data": ` + rows(20_000, nil) + `, "next": "/page/2"}`, []string{`"next": "/page/2"`}},
		"rows of scalars":            {"[" + strings.Repeat("1, ", 5000) + "1]", []string{"1, 1, 1, 1"}},
		"a string in pieces": {
			`{"text": "` + strings.Repeat(`é \"x\" `, 100_000) + `", "error": "late"}`, []string{`"text": "é \"x\" é`, "… (900 kB) [ref ", `:/text]"`, `"late"`},
		},
		"an error below the outline's depth": {strings.Repeat(`{"a":`, 9999) + `{"error":"deep"}` + strings.Repeat("}", 9999), []string{"1 error [ref"}},
	} {
		text := reduce(t, test.input).Text
		for _, part := range test.want {
			if !strings.Contains(text, part) || !json.Valid([]byte(outlineOf(text))) {
				t.Errorf("%s: not JSON, or without %s:\n%s", name, part, text)
			}
		}
	}
}

func TestSecretsAreMaskedByTheirKeys(t *testing.T) {
	text := reduce(t, `{"db_password": "correct horse", "token": "0123456789abcdef", "nextPageToken": "page-two-of-the-list",
"env": [{"name": "API_KEY", "value": "plain words"}], "headers": {"Cookie": ["a=bcdef"]}, "url": "https:\/\/bob:hunter22@example.com",
"ghp_abcdefghij0123456789abcd": `+rows(200, nil)+`}`).Text
	for _, secret := range []string{"horse", "0123456789abcdef", "plain words", "bcdef", "hunter22", "abcdefghij"} {
		if strings.Contains(text, secret) {
			t.Errorf("%q is shown in:\n%s", secret, text)
		}
	}
	if !strings.Contains(text, "page-two-of-the-list") {
		t.Errorf("the cursor is masked in:\n%s", text)
	}
}

func TestSessionTokensAreMaskedAndLabelsAreNot(t *testing.T) {
	text := reduce(t, `{"sessionId": "0f3a9c1d77e2b6a48c5d", "env": [{"name": "SESSION_ID", "value": "9b1e4d7a20c3f5e86a4b"}],
"session": "nightly-import-of-orders", "session_id": 1728394051, "rows": `+rows(200, nil)+`}`).Text
	for value, isShown := range map[string]bool{"0f3a9c": false, "9b1e4d": false, "nightly-import": true, "1728394051": true} {
		if strings.Contains(text, value) != isShown {
			t.Errorf("%q shown: want %t in:\n%s", value, isShown, text)
		}
	}
}

func TestADocumentThatStops(t *testing.T) {
	start := rows(2000, map[int]string{700: `{"error": "early"}`})[:100_000]
	if report := reduce(t, start); !report.CutOff || !strings.Contains(report.Text, `cut off"`) || !strings.Contains(report.Text, `{"error": "early"}`) {
		t.Errorf("cut off:\n%s", report.Text)
	}
	broken := strings.ReplaceAll(start[:strings.LastIndex(start, "{")], "}, ", "},\n") + "ERROR the disk is full\n"
	if report := reduce(t, broken); report.Counts.Errors != 2 || !strings.Contains(report.Text, "breaks off in line") || !strings.Contains(report.Text, "- ERROR the disk is full") {
		t.Errorf("broken:\n%s", report.Text)
	}
}

// Past the first elements of an array, its records are skimmed.
func TestFaultsDeepInAnArrayAreNoticed(t *testing.T) {
	for _, fault := range []string{`"tags": [,]`, `"tags": [] "a": 1`, `"tags": [],`, `"tags": [}`, `"tags" []`, `"tags": 01`, `"tags": nulls`} {
		input := rows(5000, map[int]string{4500: `{"id": 1, "state": "paid", "code": 200, "note": "a", ` + fault + `}`})
		if text := reduce(t, input).Text; !strings.Contains(text, "breaks off") || !strings.Contains(text, `cut off`) {
			t.Errorf("%s passes:\n%s", fault, text)
		}
	}
	if text := reduce(t, rows(5000, nil)).Text; !strings.Contains(text, "-4999]") {
		t.Errorf("the elements are miscounted:\n%s", text)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	_, err := pith.Reduce(t.Context(), strings.NewReader(strings.Repeat("[", 10_001)), pith.Options{NoStore: true})
	if !errors.Is(err, formats.ErrLimit) || !strings.Contains(err.Error(), "10,000") {
		t.Errorf("got %v", err)
	}
}

func TestHistoryComparesPathAndValue(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "api"}
	formattest.Reduce(t, []byte(`{"a": {"error": "same"}, "b": {"error": "code 1"}, "c": {"error": "moves"}}`), options)
	changes := formattest.Reduce(t, []byte(`{"a": {"error": "same"}, "b": {"error": "code 2"}, "d": {"error": "moves"}}`), options).Changes
	if len(changes.New) != 2 || len(changes.Fixed) != 2 || changes.Still != 1 {
		t.Errorf("got %+v", changes)
	}
}

func TestACarriageReturnIsNoRedraw(t *testing.T) {
	for _, input := range []string{
		"{\r\"error\": \"disk full\\rretry later\",\r\"id\": 1\r}\n",
		"{\n\"id\": 1,\n\"error\": \"disk full\\rretry later\",\r\"size\": 2\n}\n",
	} {
		report := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true})
		if text := formattest.Reduced(t, report); report.Counts.Errors != 1 || !strings.Contains(text, "disk full") {
			t.Errorf("%q has %d errors:\n%s", input, report.Counts.Errors, text)
		}
	}
}

func TestExpandSeesWhatStandsBeforeACarriageReturn(t *testing.T) {
	document := "{\n\"id\": 7,\r\"size\": 2,\n\"rows\": [\n" + strings.Repeat("\"a row\",\n", 1000) + "1]}\n"
	var stamped strings.Builder
	for line := range strings.Lines(document) {
		stamped.WriteString("2026-05-04T10:00:00.1234567Z " + line)
	}
	store := t.TempDir()
	ref := formattest.Reduce(t, []byte(stamped.String()), pith.Options{Store: store}).Ref
	for selector, grep := range map[string]string{":/id": "", "": `"id"`} {
		var out strings.Builder
		err := pith.Expand(t.Context(), &out, ref+selector, pith.ExpandOptions{Store: store, Grep: grep})
		if err != nil || !strings.Contains(out.String(), "7") {
			t.Errorf("selector %q, grep %q: got %q and %v", selector, grep, out.String(), err)
		}
	}
}
