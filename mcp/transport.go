package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/sinks"
)

const (
	maxMessage = 64_000_000
	// endSize is kept of the end of a longer message, where some clients put its id.
	endSize = 256
)

// newTransport puts a messageFilter before the SDK's transport, which would end the
// session, and so every running command, at one malformed or oversized message.
func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	writer := &sharedWriter{w: out}
	return &sdk.IOTransport{
		Reader: io.NopCloser(&messageFilter{in: bufio.NewReaderSize(in, 64<<10), out: writer, limit: maxMessage}),
		Writer: writer, MaxLineLength: -1,
	}
}

// A sharedWriter keeps whole the messages of the SDK and of the messageFilter.
type sharedWriter struct {
	mutex sync.Mutex
	w     io.Writer
}

func (s *sharedWriter) Write(message []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.w.Write(message)
}

func (s *sharedWriter) Close() error { return nil }

// A messageFilter passes on the lines that are messages, and answers the others itself.
type messageFilter struct {
	in      *bufio.Reader
	out     io.Writer
	limit   int
	pending []byte
}

func (f *messageFilter) Read(buffer []byte) (int, error) {
	for len(f.pending) == 0 {
		line, whole, err := f.readLine()
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			if err != nil {
				return 0, err
			}
		} else if fault := f.check(line, whole); fault == nil {
			line = append(line, '\n')
			f.pending = line
		} else if err := sinks.WriteJSON(f.out, rejection{"2.0", idOf(line, whole), fault}); err != nil {
			return 0, err
		}
	}
	n := copy(buffer, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

// readLine keeps only the start and the end of a line that is over the limit.
func (f *messageFilter) readLine() (line []byte, whole bool, _ error) {
	for {
		piece, err := f.in.ReadSlice('\n')
		line = append(line, piece...)
		if len(line) > f.limit+endSize {
			line = append(line[:f.limit], line[len(line)-endSize:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, len(line) <= f.limit, err
		}
	}
}

func (f *messageFilter) check(line []byte, whole bool) *jsonrpc.Error {
	switch {
	case !whole:
		message := fmt.Sprintf("a message is at most %s; write the text to a file, and give reduce its path", words.Size(int64(f.limit)))
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: message}
	case !json.Valid(line):
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "each line must be one JSON message"}
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "each line must be one JSON-RPC 2.0 message, and not a batch"}
	}
	return nil
}

// A rejection answers a line that the SDK never saw.
type rejection struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Error   *jsonrpc.Error  `json:"error"`
}

// idOf finds a broken message's id if it can, so that the caller need not wait
// for its own time limit. Nil is written as null.
func idOf(line []byte, whole bool) json.RawMessage {
	const name = `"id":`
	id := gjson.GetBytes(line, "id")
	if end := line[max(len(line)-endSize, 0):]; !whole && !id.Exists() && bytes.Contains(end, []byte(name)) {
		id = gjson.ParseBytes(end[bytes.LastIndex(end, []byte(name))+len(name):])
	}
	if id.Type != gjson.Number && id.Type != gjson.String || !json.Valid([]byte(id.Raw)) {
		return nil
	}
	return json.RawMessage(id.Raw)
}
