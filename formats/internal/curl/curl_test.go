package curl_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/pipeline"
)

const (
	meterTitle = "  % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current\n" +
		"                                 Dload  Upload   Total   Spent    Left  Speed\n"
	meterRow = "100 10870  100 10870    0     0  6617k      0 --:--:-- --:--:-- --:--:-- 10.3M"
	request  = "*   Trying 127.0.0.1:80...\n> GET /a HTTP/1.1\n> Host: shop\n>\n"
)

func TestErrors(t *testing.T) {
	for name, test := range map[string]struct {
		input, formats string
		errors         []string
	}{
		"HTTP/2":           {"HTTP/2 404 \r\nserver: a\r\n\r\n", "http", []string{"HTTP/2 404"}},
		"continue":         {"HTTP/1.1 100 Continue\n\nHTTP/1.1 413 Too Large\nContent-Length: 0\n\n", "http", []string{"HTTP/1.1 413 Too Large"}},
		"no blank line":    {"HTTP/1.1 200 OK\nServer: a\n{\"error\": \"x\"}\n", "http", []string{`/error: "x"`}},
		"status in a body": {"HTTP/1.1 200 OK\nContent-Length: 900\n\nYou may get\nHTTP/1.1 404 Not Found\nor HTTP/1.1 410 Gone\n", "http logs", nil},
		"after JSON":       {"HTTP/1.1 200 OK\nServer: a\n\n{\"a\": 1}HTTP/1.1 500 Oops\nServer: a\n\n", "http", []string{"HTTP/1.1 500 Oops"}},
		"after short JSON": {"HTTP/1.1 200 OK\nServer: a\n\n{\"a\": [HTTP/1.1 500 Oops\nServer: a\n\n", "http", []string{"HTTP/1.1 500 Oops"}},
		"JSON lines": {
			"HTTP/1.1 200 OK\nContent-Type: application/x-ndjson\n\n{\"a\":1}\n{\"level\":\"error\"}\n", "http logs", []string{`{"level":"error"}`},
		},
		"the next tool": {"HTTP/1.1 200 OK\nServer: a\n\n{}\nERROR no disk\n", "http logs", []string{"ERROR no disk"}},
		"-v with -i":    {request + "< HTTP/1.1 403 No\n< A: b\n<\nHTTP/1.1 403 No\nA: b\n\n{}", "http", []string{"HTTP/1.1 403 No"}},
		"-v with -i, line by line": {
			request + "< HTTP/1.1 403 No\nHTTP/1.1 403 No\n< A: b\nA: b\n<\n\n{\"error\": 1}", "http", []string{"HTTP/1.1 403 No", "/error: 1"},
		},
		"a second address": {"*   Trying [::1]:80...\n* connect to ::1 port 80 failed: Connection refused\n" + request + "< HTTP/1.1 200 OK\n<\n", "http", nil},
		"silent failure":   {request + "* Empty reply from server\n* Closing connection 0\n", "http", []string{"Empty reply from server"}},
		"error within JSON": {
			"HTTP/1.1 200 OK\nServer: a\n\n{\"ercurl: (18) transfer closed\nror\": \"x\", ", "http", []string{"curl: (18) transfer closed", `/error: "x"`},
		},
		"error within JSON, without a head": {
			"{\"ercurl: (22) it returned 422\nror\": \"x\"}", "http", []string{"curl: (22) it returned 422", `/error: "x"`},
		},
		"error before the head":  {"curl: (18) transfer closed\nHTTP/1.1 200 OK\nServer: a\n\n", "http", []string{"curl: (18) transfer closed"}},
		"meter within JSON":      {meterTitle + meterRow + "HTTP/1.1 200 OK\nServer: a\n\n{\"error\": 1" + meterRow + "\n2}", "http", []string{"/error: 12"}},
		"only an error":          {"curl: (6) Could not resolve host: shop\n", "http", []string{"curl: (6) Could not resolve host: shop"}},
		"a download":             {"fetching\n" + meterTitle + meterRow + "\nunpacking\n", "logs", nil},
		"an example in a manual": {"It answers:\n```\nHTTP/1.1 404 Not Found\nServer: a\n```\n", "logs", nil},
		"Markdown":               {"* Trying things out...\n> GET /a HTTP/1.1 is a request\nHTTP/1.1 is old\nHTTP/1.1 200 OK\nis a status\n", "logs", nil},
	} {
		report := formattest.Promises(t, []byte(test.input), pith.Options{Store: t.TempDir()})
		var errors []string
		for _, group := range report.Groups {
			for range group.Count {
				if group.Level == pipeline.Error {
					errors = append(errors, group.Text)
				}
			}
		}
		if formats := strings.Join(report.Document().Formats, " "); formats != test.formats || !slices.Equal(errors, test.errors) {
			t.Errorf("%s: read as %s with %q, want %s with %q", name, formats, errors, test.formats, test.errors)
		}
	}
}

func TestManyResponsesAreCounted(t *testing.T) {
	ok := "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"
	input := strings.Repeat(ok, 500) + "HTTP/1.1 503 Busy\r\nRetry-After: 9\r\n\r\n" + ok
	text := formattest.Promises(t, []byte(input), pith.Options{Store: t.TempDir()}).Text
	for _, part := range []string{"1 error", "Retry-After: 9", "more responses: 200 x490 [ref"} {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
