package agents

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/rogpeppe/go-internal/diff"
)

// content is what is at a path.
type content struct {
	text   string
	exists bool
}

// A Change is a new content for one file.
type Change struct {
	Path string
	// Added and Removed name the parts that change.
	Added, Removed []string

	// target is Path, or what it links to. Info describes that, if it exists.
	target, base  string
	info          fs.FileInfo
	before, after content
	// outdated is the backup that the change makes needless, and created the one that is
	// to hold original.
	outdated, created backup
	original          string
}

func openChange(path string) (*Change, error) {
	c := &Change{Path: path, target: path}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		c.target, err = filepath.EvalSymlinks(path)
		if err != nil {
			return nil, fmt.Errorf("a link that cannot be followed (%w)", err)
		}
	}
	c.info, err = os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !c.info.Mode().IsRegular() {
		return nil, errors.New("not a plain file")
	}
	data, err := os.ReadFile(path)
	c.before = content{string(data), true}
	c.after = c.before
	return c, err
}

// contentFor returns the content for a text. With none the file goes, unless a
// link would be left dangling.
func (c *Change) contentFor(text string) content {
	isLink := c.target != c.Path
	if text == "" && isLink && filepath.Ext(c.Path) == ".json" {
		text = "{}\n"
	}
	return content{text, text != "" || isLink}
}

// check refuses what the user has protected, which a rename would not.
func (c *Change) check() error {
	if c.before != c.after && c.info != nil && c.info.Mode()&0o200 == 0 {
		return errors.New("read-only")
	}
	return nil
}

// Summary says what the change adds and removes.
func (c *Change) Summary() string {
	var clauses []string
	if len(c.Added) > 0 {
		clauses = append(clauses, "added "+english.WordSeries(c.Added, "and"))
	}
	if len(c.Removed) > 0 {
		clauses = append(clauses, "removed "+english.WordSeries(c.Removed, "and"))
	}
	return c.Path + ": " + strings.Join(clauses, "; ")
}

// Diff returns the change as a unified diff.
func (c *Change) Diff() string {
	return string(diff.Diff(c.Path, []byte(c.before.text), c.Path, []byte(c.after.text)))
}

// Apply makes the change, all at once or not at all.
func (c *Change) Apply() error {
	if now, err := openChange(c.Path); err != nil || now.before != c.before {
		return fmt.Errorf("%s has just been changed by someone else; try again", c.Path)
	}
	if c.created != "" {
		// Without it, undoing still gives back the same settings.
		_ = c.created.write(c.original)
	}
	if !c.after.exists {
		if err := removeUpTo(c.target, c.base); err != nil {
			return err
		}
	} else if err := replaceFile(c.target, c.after.text, c.info); err != nil {
		return err
	}
	if c.outdated != "" && c.outdated != c.created {
		_ = removeUpTo(string(c.outdated), filepath.Dir(backupDir())) // Most changes have none.
	}
	return nil
}

// replaceFile gives the new file the permissions and the owner of the old one.
func replaceFile(path, text string, old fs.FileInfo) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	// Unlike CreateTemp, this leaves a new file's permissions to the umask.
	file, err := os.OpenFile(path+".pith-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(text)
	if old != nil {
		keepOwner(file, old)
		err = errors.Join(err, file.Chmod(mode))
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// removeUpTo removes a file, and the folders below base that this leaves empty.
func removeUpTo(path, base string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	for dir := filepath.Dir(path); len(dir) > len(filepath.Clean(base)); dir = filepath.Dir(dir) {
		// A link to a folder would be removed, empty or not.
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// A backup is the path of a file's copy from before pith's parts. One is kept
// only if taking the parts out would not give the same bytes, as with an empty
// "hooks" object. Its name stands for what that would give, so it is not found
// once the user has changed anything else.
type backup string

func backupDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "pith-init")
}

func backupFor(path, bare string) backup {
	dir := backupDir()
	if dir == "" {
		return ""
	}
	return backup(filepath.Join(dir, fmt.Sprintf("%x", sha256.Sum256([]byte(path+"\x00"+bare)))))
}

func (b backup) read(otherwise content) content {
	data, err := os.ReadFile(string(b))
	if err != nil {
		return otherwise
	}
	return content{string(data), true}
}

// write keeps the copy from other users, since settings can hold secrets.
func (b backup) write(text string) error {
	if err := os.MkdirAll(backupDir(), 0o700); err != nil {
		return err
	}
	return replaceFile(string(b), text, nil)
}
