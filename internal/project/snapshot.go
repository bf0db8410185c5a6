package project

import (
	"bufio"
	"context"
	"crypto/sha1" //nolint:gosec // Git names its objects with it.
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/zeebo/xxh3"
)

const (
	// maxHashed is the size past which a changed file is known by its size and
	// time, since reading it would take longer than most commands.
	maxHashed = 8 << 20
	// maxUntracked bounds the memory for a repository that ignores nothing.
	maxUntracked = 200_000

	submoduleMode = "160000"
)

var errUnsettled = errors.New("a tracked file changed after the command started")

// A Snapshot is the content of a worktree as a command started. Its digests are
// sums with a term for each file, so staging and committing change no term.
type Snapshot struct {
	// Commit is empty before the first one.
	Commit string
	// Tracked covers all the tracked files, and Modified those that differ from the index.
	Tracked, Modified uint64
	// Staged is not zero if the index differs from the commit.
	Staged    uint64
	Untracked []File
}

// A File is an untracked file.
type File struct {
	Digest  uint64
	Written time.Time
}

// Snapshot asks git about the files, apart from those under the directory skip.
// It fails if it finds that a tracked file was written after started.
func (p Project) Snapshot(ctx context.Context, started time.Time, skip string) (*Snapshot, error) {
	s := &scanner{started: started, top: p.Root}
	if strings.HasPrefix(skip, p.Root+string(filepath.Separator)) {
		s.skip = skip + string(filepath.Separator)
	}
	if err := s.scan(ctx, p.Root); err != nil {
		return nil, err
	}
	// Both fail where there is no commit yet.
	commit, _ := git(ctx, p.Root, "rev-parse", "--verify", "--quiet", "HEAD").Output()
	staged, _ := git(ctx, p.Root, "diff-index", "--cached", "--raw", "-z", "HEAD", "--").Output()
	s.Commit = strings.TrimSpace(string(commit))
	if len(staged) > 0 {
		s.Staged = xxh3.Hash(staged)
	}
	return &s.Snapshot, ctx.Err()
}

// git returns a command that takes no lock, starts no hook or file monitor, and
// fetches nothing. The variables of a hook that called pith do not redirect it.
func git(ctx context.Context, root string, args ...string) *exec.Cmd {
	safety := []string{"--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	command := exec.CommandContext(ctx, "git", append(safety, args...)...)
	command.Dir = root
	inherited := slices.DeleteFunc(command.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	command.Env = slices.Concat(inherited, []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="})
	return command
}

type scanner struct {
	Snapshot
	started   time.Time
	top, skip string
	// usesSHA256 says how the repository names its objects.
	usesSHA256 bool
}

// A listing is a line of git ls-files.
type listing struct {
	tag, mode, object, path string
}

func parseListing(root, line string) listing {
	tag, name, _ := strings.Cut(strings.TrimSuffix(line, "\x00"), " ")
	l := listing{tag: tag}
	if tag != "?" {
		var details string
		details, name, _ = strings.Cut(name, "\t")
		l.mode, details, _ = strings.Cut(details, " ")
		l.object, _, _ = strings.Cut(details, " ")
	}
	l.path = filepath.Join(root, name)
	return l
}

func (s *scanner) scan(ctx context.Context, root string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	command := git(ctx, root, "ls-files", "-z", "-v", "--stage", "--modified", "--others", "--exclude-standard")
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	err = s.read(ctx, root, bufio.NewReader(output))
	if err != nil {
		cancel()
	}
	return errors.Join(err, command.Wait())
}

func (s *scanner) read(ctx context.Context, root string, output *bufio.Reader) error {
	// Git lists these first, before it shows how its objects are named.
	var untracked []string
	for {
		line, err := output.ReadString(0)
		if errors.Is(err, io.EOF) {
			return s.addUntracked(ctx, untracked)
		}
		if err != nil {
			return err
		}
		switch l := parseListing(root, line); {
		case s.skip != "" && strings.HasPrefix(l.path, s.skip):
		case l.tag == "?":
			untracked = append(untracked, l.path)
		default:
			err = s.addTracked(ctx, l)
		}
		if err != nil {
			return err
		}
		if len(untracked) > maxUntracked {
			return errors.New("too many untracked files")
		}
	}
}

func (s *scanner) addTracked(ctx context.Context, l listing) error {
	s.usesSHA256 = len(l.object) == 2*sha256.Size
	indexed := s.term(l.path, l.mode, l.object)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case l.mode == submoduleMode:
		if l.tag == "H" && Find(l.path).Root == l.path {
			return s.scan(ctx, l.path)
		}
		return nil
	case l.tag == "H", l.tag == "S":
		s.Tracked += indexed
		return nil
	case l.tag == "C": // A changed file is listed twice, first as the index has it.
		s.Tracked -= indexed
	case l.tag == "c":
		return nil
	}
	// What is left is changed, in conflict, or marked for git not to look at.
	file, err := s.hashFile(l.path)
	if file.Written.After(s.started) {
		return errUnsettled
	}
	s.Tracked += file.Digest
	s.Modified += file.Digest - indexed
	return err
}

func (s *scanner) addUntracked(ctx context.Context, paths []string) error {
	for _, path := range paths {
		file, err := s.hashFile(path)
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		s.Untracked = append(s.Untracked, file)
	}
	return nil
}

func (s *scanner) term(path, mode, object string) uint64 {
	return xxh3.HashString(mode + object + filepath.ToSlash(strings.TrimPrefix(path, s.top)))
}

// hashFile gives a file the term that it will have once git tracks it. One that
// is gone has none, and neither has a directory, which is another repository.
func (s *scanner) hashFile(path string) (File, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return File{}, nil
	}
	if err != nil {
		return File{}, err
	}
	mode := "100644"
	var content []byte
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		mode = "120000"
		var target string
		target, err = os.Readlink(path)
		content = []byte(filepath.ToSlash(target))
	case !info.Mode().IsRegular():
		return File{}, nil
	case info.Size() > maxHashed:
		content = fmt.Append(nil, info.Size(), info.ModTime().UnixNano())
	default:
		content, err = os.ReadFile(path)
	}
	if info.Mode().IsRegular() && info.Mode()&0o100 != 0 {
		mode = "100755"
	}
	return File{Digest: s.term(path, mode, s.objectName(content)), Written: info.ModTime()}, err
}

func (s *scanner) objectName(content []byte) string {
	blob := append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...)
	if s.usesSHA256 {
		return fmt.Sprintf("%x", sha256.Sum256(blob))
	}
	return fmt.Sprintf("%x", sha1.Sum(blob)) //nolint:gosec // As above.
}
