package input

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
)

// A localHeader stands before each file of a zip.
type localHeader struct {
	Magic                    [4]byte
	Version, Flags, Method   uint16
	Time, Checksum           uint32
	PackedSize, Size         uint32
	NameLength, ExtrasLength uint16
}

// maxDescriptor is the most bytes between a file's data and the next header.
const maxDescriptor = 24

// salvage finds the files of a zip that lacks its list, as after a broken
// download, by walking from one header to the next. Package zip cannot.
func (u *Unpacker) salvage(archive *io.SectionReader) (entries []entry, _ error) {
	inflate := inflater()
	buffered := bufio.NewReader(nil)
	unpacked := u.unpackedSize
	for at, count := int64(0), 0; ; count++ {
		header, name, start := readHeader(archive, at)
		switch {
		case header == nil:
			return entries, nil
		case header.Flags&encryptedFlag != 0:
			return nil, errEncrypted
		case count == maxEntries:
			return nil, tooManyEntries()
		}
		length := int64(header.PackedSize)
		if header.Method == zip.Deflate { // Only unpacking it tells where it ends.
			rest := io.NewSectionReader(archive, start, archive.Size()-start)
			buffered.Reset(rest)
			size, _ := io.CopyN(io.Discard, inflate(buffered), u.sizeLimit()-unpacked+1)
			unpacked += size
			read, _ := rest.Seek(0, io.SeekCurrent)
			length = read - int64(buffered.Buffered())
		}
		if err := u.checkSize(unpacked); err != nil {
			return nil, err
		}
		entries = appendEntry(entries, name, func() (io.Reader, error) {
			data := io.NewSectionReader(archive, start, length)
			if header.Method == zip.Deflate {
				return inflate(data), nil
			}
			return data, nil
		})
		at = nextHeader(archive, start+length)
	}
}

// readHeader returns the header at an offset, or nil, with its file's name and the offset of the data.
func readHeader(archive *io.SectionReader, at int64) (_ *localHeader, name string, start int64) {
	var header localHeader
	rest := io.NewSectionReader(archive, at, archive.Size()-at)
	if binary.Read(rest, binary.LittleEndian, &header) != nil || string(header.Magic[:]) != zipMagic {
		return nil, "", 0
	}
	text := make([]byte, header.NameLength)
	start = at + int64(binary.Size(header)) + int64(header.NameLength) + int64(header.ExtrasLength)
	if _, err := io.ReadFull(rest, text); err != nil || start > archive.Size() {
		return nil, "", 0
	}
	return &header, string(text), start
}

// nextHeader returns the offset of the header after a file's data, or else of the archive's end.
func nextHeader(archive *io.SectionReader, end int64) int64 {
	var gap [maxDescriptor + len(zipMagic)]byte
	n, _ := archive.ReadAt(gap[:], end)
	if at := bytes.Index(gap[:n], []byte(zipMagic)); at >= 0 {
		return end + int64(at)
	}
	return archive.Size()
}
