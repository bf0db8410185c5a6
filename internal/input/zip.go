package input

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/words"
)

const (
	// maxEntries is the most files in a zip, and maxDirectory the most bytes in its list of them.
	maxEntries   = 100_000
	maxDirectory = 32 << 20
	// encryptedFlag is the bit that a zip sets for a file with a password.
	encryptedFlag = 1
)

var errEncrypted = errors.New("the zip has a password; unpack it first")

// An entry is a file of a zip. A job's log may be put together from several.
type entry struct {
	name  string
	parts []func() (io.Reader, error)
}

// openZip lists the files of a zip, which is source or, from its first byte, all.
func (u *Unpacker) openZip(name string, source, all io.Reader) error {
	archive, err := u.randomAccess(source, all)
	if err != nil {
		return err
	}
	u.packedSize += archive.Size()
	entries, err := u.list(archive)
	if err != nil && !errors.Is(err, formats.ErrLimit) && !errors.Is(err, errEncrypted) {
		u.noteDamage(name, io.ErrUnexpectedEOF) // The list stands at the end.
		entries, err = u.salvage(archive)
	}
	if err != nil {
		return err
	}
	u.entries = jobsOnce(entries)
	for i := range u.entries {
		u.entries[i].name = words.Join("/", name, u.entries[i].name)
	}
	return nil
}

// randomAccess copies a zip that is no plain file to a temporary one, since it is read from its end.
func (u *Unpacker) randomAccess(source, all io.Reader) (*io.SectionReader, error) {
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(file, 0, info.Size()), nil
		}
	}
	spool, err := os.CreateTemp("", "pith-zip-")
	if err != nil {
		return nil, fmt.Errorf("a zip from a stream needs a temporary file: %w", err)
	}
	_ = os.Remove(spool.Name()) // Where an open file can be removed, not even a kill leaves it behind.
	if err := u.open.add(temporaryFile{spool}); err != nil {
		return nil, err
	}
	size, err := io.Copy(spool, io.LimitReader(all, u.MaxUnpacked+1))
	if size > u.MaxUnpacked {
		return nil, u.checkSize(size)
	}
	return io.NewSectionReader(spool, 0, size), err
}

type temporaryFile struct{ *os.File }

func (t temporaryFile) Close() error { return errors.Join(t.File.Close(), os.Remove(t.Name())) }

// list reads the zip's own list of files, and refuses what is past a limit before anything is unpacked.
func (u *Unpacker) list(archive *io.SectionReader) (entries []entry, _ error) {
	directory := &directoryReader{ReaderAt: archive}
	reader, err := zip.NewReader(directory, archive.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No name is used as a path.
		return nil, err
	}
	directory.done = true
	if len(reader.File) > maxEntries {
		return nil, tooManyEntries()
	}
	reader.RegisterDecompressor(zip.Deflate, inflater())
	size := u.unpackedSize
	for _, file := range reader.File {
		if file.Flags&encryptedFlag != 0 {
			return nil, errEncrypted
		}
		size += int64(min(file.UncompressedSize64, math.MaxInt64/2))
		if err := u.checkSize(size); err != nil {
			return nil, err
		}
		entries = appendEntry(entries, file.Name, func() (io.Reader, error) { return file.Open() })
	}
	return entries, nil
}

// inflater reuses one decoder, since the files are read one after the other.
func inflater() zip.Decompressor {
	decoder := flate.NewReader(nil)
	return func(packed io.Reader) io.ReadCloser {
		if resetter, ok := decoder.(flate.Resetter); ok && resetter.Reset(packed, nil) == nil {
			return decoder
		}
		return flate.NewReader(packed)
	}
}

// appendEntry leaves out folders, and the attributes that macOS packs beside each file.
func appendEntry(entries []entry, name string, open func() (io.Reader, error)) []entry {
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/") && strings.HasPrefix(path.Base(name), "._") {
		return entries
	}
	return append(entries, entry{name: name, parts: []func() (io.Reader, error){open}})
}

func tooManyEntries() error {
	return fmt.Errorf("%w: a zip may hold %s files", formats.ErrLimit, words.Number(maxEntries))
}

// A directoryReader bounds the list of files, which package zip holds in memory.
type directoryReader struct {
	io.ReaderAt
	size int
	done bool
}

func (d *directoryReader) ReadAt(buffer []byte, offset int64) (int, error) {
	d.size += len(buffer)
	if !d.done && d.size > maxDirectory {
		return 0, tooManyEntries()
	}
	return d.ReaderAt.ReadAt(buffer, offset)
}
