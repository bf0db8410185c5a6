package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"github.com/minio/minlz"

	"github.com/pith/pith/pipeline"
)

const (
	// Version is that of the format of originals and of histories.
	Version = 1
	magic   = "pith"
	// IDLength is the number of hex digits in an ID.
	IDLength        = 12
	originalsSuffix = ".pith"

	// blockSize is that of every block of a stream of text but the last.
	blockSize = 256 << 10
	// trailerSize is the table's length, its checksum, the magic and the version.
	trailerSize = 8 + 4 + len(magic) + 4
)

var order = binary.LittleEndian

func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

// IsID reports whether text has the form of an original's ID.
func IsID(text string) bool {
	return len(text) == IDLength && strings.Trim(text, "0123456789abcdef") == ""
}

func originalName(id string) string { return originalsFolder + "/" + id + originalsSuffix }

func isOriginalName(name string) bool {
	id := strings.TrimSuffix(path.Base(name), originalsSuffix)
	return IsID(id) && name == originalName(id)
}

// A stream is one of the sequences of blocks in an object.
type stream uint8

const (
	// inputStream is the input as it came.
	inputStream stream = iota
	// textStream is the input in UTF-8, if it came in another encoding.
	textStream
	// indexStream says which bytes of the text belong to which slot.
	indexStream
	// commonStream is the part of a large index that only common slots are in,
	// so that the lines of a rare one are found without it.
	commonStream
	streams
)

func (s stream) isIndex() bool { return s >= indexStream }

// A block is compressed and checksummed alone, so that it can be read alone.
type block struct {
	Stream   stream
	Offset   int64
	Stored   uint32
	Size     uint32
	Checksum uint32
	// Newlines is their count in a block of input or text.
	Newlines uint32
	// Covers is the part of the text that an index block speaks of.
	Covers pipeline.Span
}

// A Manifest says what the selectors of an original stand for.
type Manifest struct {
	// Slots maps each slot of the index to a group's number, or to 0.
	Slots []uint32
	// Groups describes group 1 and on.
	Groups []Group
	// Documents are the JSON documents in the text.
	Documents []pipeline.Document
}

// A Group is what the selector gN stands for.
type Group struct {
	Level pipeline.Level
	// Leftover marks the group of the bytes that are in no other.
	Leftover bool
	// Span holds all of the group's bytes.
	Span pipeline.Span
}

// ManifestOf returns the manifest for a summary's groups.
func ManifestOf(summary *pipeline.Summary) Manifest {
	manifest := Manifest{Slots: make([]uint32, 0, len(summary.Slots)), Groups: make([]Group, 0, summary.Counts.Groups)}
	for _, number := range summary.Slots {
		manifest.Slots = append(manifest.Slots, uint32(number))
	}
	byNumber := func(a, b *pipeline.Group) int { return a.Number - b.Number }
	for _, group := range slices.SortedFunc(slices.Values(summary.Groups), byNumber) {
		if group.Number > 0 {
			manifest.Groups = append(manifest.Groups, Group{Level: group.Level, Leftover: group == summary.Leftover, Span: group.Span})
		}
	}
	for _, outline := range summary.Outlines {
		if outline.Document != nil {
			manifest.Documents = append(manifest.Documents, *outline.Document)
		}
	}
	return manifest
}

func (m Manifest) appendTo(table []byte) []byte {
	return appendList(appendList(appendList(table, m.Slots), m.Groups), m.Documents)
}

// A row is a type of fixed size that the table holds lists of.
type row interface {
	uint32 | block | Group | pipeline.Document | Cut
}

func appendList[T row](table []byte, list []T) []byte {
	table, _ = binary.Append(order.AppendUint32(table, uint32(len(list))), order, list) // Fails only for types of no fixed size.
	return table
}

func readList[T row](table *bytes.Reader, list *[]T) error {
	var (
		count uint32
		one   T
	)
	if err := binary.Read(table, order, &count); err != nil || int64(count)*int64(binary.Size(one)) > int64(table.Len()) {
		return fmt.Errorf("%w: its table is cut short", ErrDamaged)
	}
	*list = make([]T, count)
	return binary.Read(table, order, *list)
}

func compress(buffer, data []byte) ([]byte, error) {
	return minlz.Encode(buffer, data, minlz.LevelSuperFast)
}

// decompress checks a block against its entry in the table, and unpacks it.
func decompress(buffer, stored []byte, entry block) ([]byte, error) {
	if size, err := minlz.DecodedLen(stored); err == nil && size == int(entry.Size) && checksum(stored) == entry.Checksum {
		if data, err := minlz.Decode(buffer, stored); err == nil {
			return data, nil
		}
	}
	return nil, fmt.Errorf("%w: the block at byte %d fails its checksum", ErrDamaged, entry.Offset)
}
