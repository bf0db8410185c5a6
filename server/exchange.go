package server

import (
	"cmp"
	"flag"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
)

const (
	jsonType = "application/json"
	textType = "text/plain"
	// lingerTime is how long the rest of a refused body is waited for. A port that
	// closes on a client that is still sending can cost it the answer.
	lingerTime = time.Second
	// writeSize is the least that a client must take within the idle time.
	writeSize = 64 << 10
)

// An exchange is a request and its answer. Writing to it writes the answer's body.
type exchange struct {
	request *http.Request
	// argument is what stands for the {name} in the route's path.
	argument string
	header   http.Header

	writer http.ResponseWriter
	// control sets deadlines. Its errors are ignored: a writer without deadlines
	// belongs to a server with limits of its own.
	control *http.ResponseController
	idle    time.Duration
	// unread says that some of the request's body is still to come.
	unread bool
	// status is 0 until the answer has begun.
	status         int
	received, sent int64
}

func newExchange(w http.ResponseWriter, r *http.Request, idle time.Duration) *exchange {
	x := &exchange{request: r, header: w.Header(), writer: w, control: http.NewResponseController(w), idle: idle, unread: r.ContentLength != 0}
	// Answers hold other people's bytes, which no browser may run, embed or keep.
	x.header.Set("X-Content-Type-Options", "nosniff")
	x.header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	x.header.Set("Cross-Origin-Resource-Policy", "same-origin")
	x.header.Set("Cache-Control", "no-store")
	return x
}

// begin sends the status, unless one has been sent.
func (x *exchange) begin(status int) {
	if x.status != 0 {
		return
	}
	x.status = status
	if x.unread && x.request.ProtoMajor == 1 {
		// Otherwise net/http would wait for the body before it answers.
		x.header.Set("Connection", "close")
	}
	_ = x.control.SetWriteDeadline(time.Now().Add(x.idle))
	x.writer.WriteHeader(status)
}

func (x *exchange) Write(data []byte) (written int, _ error) {
	x.begin(http.StatusOK)
	for piece := range slices.Chunk(data, writeSize) {
		_ = x.control.SetWriteDeadline(time.Now().Add(x.idle))
		n, err := x.writer.Write(piece)
		written += n
		x.sent += int64(n)
		if err != nil {
			return written, refuse(statusClientGone, "the answer was not taken: %v", err)
		}
	}
	return written, nil
}

func (x *exchange) finish() {
	x.begin(http.StatusOK)
	if x.unread {
		_ = x.control.SetReadDeadline(time.Now().Add(lingerTime))
	}
}

func (x *exchange) fail(err error) {
	status := statusOf(err)
	x.header.Set("Content-Type", jsonType)
	if status == http.StatusServiceUnavailable {
		x.header.Set("Retry-After", "1")
	}
	x.begin(status)
	_ = sinks.WriteJSON(x, sinks.NewFailure(status, err)) // There is no other way to say it.
}

func sendJSON[T any](x *exchange, value T) error {
	x.header.Set("Content-Type", jsonType)
	return sinks.WriteJSON(x, value)
}

// sendText puts in a header the warnings that the command line would print apart.
func (x *exchange) sendText(text string, warnings []string) error {
	x.header.Set("Content-Type", textType+"; charset=utf-8")
	if len(warnings) > 0 {
		x.header.Set("Pith-Warning", strconv.QuoteToASCII(pipeline.Clip(strings.Join(warnings, "; "), pipeline.MaxText)))
	}
	_, err := io.WriteString(x, text)
	return err
}

// wantsText reports whether the client ranks plain text above JSON, or names it first.
func (x *exchange) wantsText() bool {
	best, bestQuality := jsonType, 0.0
	for offer := range strings.SplitSeq(strings.Join(x.request.Header.Values("Accept"), ","), ",") {
		kind, parameters, _ := mime.ParseMediaType(offer)
		quality, err := strconv.ParseFloat(parameters["q"], 64)
		if err != nil {
			quality = 1
		}
		if (kind == jsonType || kind == textType) && quality > bestQuality {
			best = kind
			bestQuality = quality
		}
	}
	return best == textType
}

// parseQuery sets flags from the query parameters of the same names.
func (x *exchange) parseQuery(flags *flag.FlagSet) error {
	query, err := url.ParseQuery(x.request.URL.RawQuery)
	if err != nil {
		return refuse(http.StatusBadRequest, "bad query: %v; percent-encode its values", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		f := flags.Lookup(strings.ReplaceAll(name, "_", "-"))
		if f == nil {
			return refuse(http.StatusBadRequest, "unknown parameter %q; this endpoint takes %s", name, names(flags))
		}
		for _, value := range query[name] {
			if _, isSwitch := f.Value.(interface{ IsBoolFlag() bool }); isSwitch && value == "" {
				value = "true"
			}
			if err := f.Value.Set(value); err != nil {
				return refuse(http.StatusBadRequest, "bad value %q for %s: %v", value, name, err)
			}
		}
	}
	return nil
}

func names(flags *flag.FlagSet) string {
	var all []string
	flags.VisitAll(func(f *flag.Flag) { all = append(all, f.Name) })
	return cmp.Or(strings.Join(all, ", "), "none")
}
