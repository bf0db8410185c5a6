package input

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzUnpacker checks that no archive passes the limit, or spoils the file after it.
func FuzzUnpacker(f *testing.F) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for i, name := range []string{"0_a.txt", "a/1_Set up job.txt", "b/system.txt", "b/2_Test.txt", "c.xml"} {
		file, _ := writer.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate * uint16(min(4-i, 1))})
		_, _ = io.WriteString(file, strings.Repeat(name+"\n", 9))
	}
	_ = writer.Close()
	f.Add(packed.Bytes())
	f.Add(packed.Bytes()[:packed.Len()/2])
	f.Add([]byte(gzipMagic + "\x08\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 1 << 16
		fileOf := func(name string, data []byte) File {
			return File{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
		}
		u := Unpacker{Files: []File{fileOf("a", data), fileOf("b", []byte("ok"))}, MaxUnpacked: limit, Warn: func(string) {}}
		defer u.Close()
		text, err := io.ReadAll(&u)
		if err == nil && (u.unpackedSize > limit || !strings.HasSuffix("\n"+string(text), "\n==> b <==\nok\n")) {
			t.Errorf("unpacked %d bytes to %q", u.unpackedSize, text)
		}
	})
}

// FuzzUTF8Check checks that where a read ends changes nothing.
func FuzzUTF8Check(f *testing.F) {
	f.Add([]byte("größer als \xf6 und \xe2\x82"), uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, cut uint8) {
		var whole, parts utf8Check
		at := min(int(cut), len(data))
		whole.add(data)
		parts.add(data[:at])
		parts.add(data[at:])
		if whole.valid != parts.valid || whole.invalid != parts.invalid || utf8.Valid(data) && whole.invalid > 0 {
			t.Errorf("whole %+v, in parts %+v", whole, parts)
		}
	})
}
