package mcp

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestReduceReadsArchives(t *testing.T) {
	var gzipped, zipped bytes.Buffer
	compressor := gzip.NewWriter(&gzipped)
	_, gzipErr := io.WriteString(compressor, sample)
	archive := zip.NewWriter(&zipped)
	entry, err := archive.Create("shop.log")
	if err != nil {
		t.Fatal(err)
	}
	_, zipErr := io.WriteString(entry, sample)
	if err := errors.Join(gzipErr, zipErr, compressor.Close(), archive.Close()); err != nil {
		t.Fatal(err)
	}
	save := func(name string, data []byte) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	gzipPath := save("a.log.gz", gzipped.Bytes())
	zipPath := save("logs.zip", zipped.Bytes())
	cutPath := save("cut.log.gz", gzipped.Bytes()[:gzipped.Len()-4])

	a := connect(t, Config{})
	want(t, a.call("reduce", `"path": $1`, gzipPath), "401 lines", "the card was declined")
	want(t, a.call("reduce", `"path": $1`, zipPath), "402 lines", "the card was declined")
	want(t, a.call("reduce", `"paths": [$1, $2]`, gzipPath, zipPath), "2 files", "2 errors")
	want(t, a.call("reduce", `"path": $1`, cutPath), "cut off")
}
