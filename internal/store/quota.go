package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"
)

const (
	quotaVariable = "PITH_STORE_SIZE"
	defaultQuota  = 500_000_000
	// minQuota makes a step of a reservation larger than a block.
	minQuota = 10_000_000
	// usageFile holds an upper bound of the store's size, which saves most runs a listing.
	usageFile = originalsFolder + "/pith.used"
	// diskBlock is the unit in which most file systems give out space.
	diskBlock = 4 << 10
)

var errNoRoom = errors.New("other runs are using all the room in the store")

// A quota is the most bytes that a store's directory takes.
type quota int64

func readQuota() (quota, error) {
	text := os.Getenv(quotaVariable)
	if text == "" {
		return defaultQuota, nil
	}
	size, err := humanize.ParseBytes(text)
	if err != nil || size < minQuota || size > math.MaxInt64 {
		return 0, fmt.Errorf("%s must be a size of at least %s, such as 2GB", quotaVariable, humanize.Bytes(minQuota))
	}
	return quota(size), nil
}

// perOriginal is the most compressed text in one original. It leaves room for its index and for other runs.
func (q quota) perOriginal() int64 { return int64(q / 5 * 3) }

// perLiveFile is the size of each of the two files of a running command's output.
func (q quota) perLiveFile() int64 { return int64(min(q, defaultQuota) / 125) }

// highWater is where eviction starts. The rest is for what is written before it is counted.
func (q quota) highWater() int64 { return int64(q - q/50) }

// lowWater is where eviction stops, so that a full store is not listed by every run.
func (q quota) lowWater() int64 { return int64(q - q/10) }

// unreserved is how much a run writes before it reserves room. Most never need to.
func (q quota) unreserved() int64 { return int64(q / 500) }

// step is how much a run reserves at a time.
func (q quota) step() int64 { return int64(q / 32) }

func diskSpace(size int64) int64 { return (size + diskBlock - 1) / diskBlock * diskBlock }

// reserve makes room for a spool file to grow to size. It extends the file to
// that size at once, so that other runs count it.
func (s *Store) reserve(ctx context.Context, spool *os.File, size int64) error {
	unlock, err := s.disk.lock(ctx, originalsFolder)
	if err != nil {
		return err
	}
	defer unlock()
	info, err := spool.Stat()
	if err != nil {
		return err
	}
	used, err := s.measure(ctx)
	if err != nil {
		return err
	}
	used.fixed += size - info.Size()
	if used.fixed > s.quota.lowWater() {
		return errNoRoom
	}
	if err := s.evict(ctx, used); err != nil {
		return err
	}
	return spool.Truncate(size)
}

// keep moves a finished spool file into place, and counts the bytes that it has
// not reserved. It holds the lock, since a listing can miss a file that is being renamed.
func (s *Store) keep(ctx context.Context, name string, spool *os.File, unreserved int64) error {
	// Other runs need not wait for the disk.
	if err := s.disk.syncIfReplacing(ctx, name, spool); err != nil {
		return err
	}
	unlock, err := s.disk.lock(ctx, originalsFolder)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.account(ctx, unreserved); err != nil {
		return err
	}
	return s.disk.install(name, spool)
}

// account adds bytes to the store's size, and makes room for them.
func (s *Store) account(ctx context.Context, size int64) error {
	text, _ := os.ReadFile(s.disk.path(usageFile)) // Without a figure the store is measured.
	known, err := strconv.ParseInt(string(text), 10, 64)
	if err == nil && known <= s.quota.highWater()-diskSpace(size) {
		return s.recordUsage(known + diskSpace(size))
	}
	used, err := s.measure(ctx)
	if err != nil {
		return err
	}
	return s.evict(ctx, used)
}

// recordUsage writes over the figure at a fixed width, because truncating a
// file makes some file systems flush it.
func (s *Store) recordUsage(size int64) error {
	file, err := os.OpenFile(s.disk.path(usageFile), os.O_WRONLY|os.O_CREATE, ownerOnlyFile)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%019d", size)
	return errors.Join(err, file.Close())
}

// A usage is what a store's directory holds.
type usage struct {
	// originals can be evicted. The fixed bytes, histories and files being written, cannot.
	originals []Entry
	fixed     int64
}

// measure lists the store, and removes the reservations of runs that were killed.
func (s *Store) measure(ctx context.Context) (used usage, err error) {
	histories, _ := s.disk.List(ctx, HistoriesFolder) // Their trouble is no reason to lose an original.
	live, _ := s.disk.List(ctx, liveFolder)
	for _, entry := range slices.Concat(histories, live, ledgerFiles(ctx, s.disk)) {
		used.fixed += diskSpace(entry.Size)
	}
	// Histories are never evicted, so they must not crowd out every original.
	used.fixed = min(used.fixed, int64(s.quota/2))

	entries, err := s.disk.List(ctx, originalsFolder)
	for _, entry := range entries {
		if isOriginalName(entry.Name) {
			used.originals = append(used.originals, entry)
		} else if isSpoolName(entry.Name) && !s.reclaim(entry) {
			used.fixed += diskSpace(entry.Size)
		}
	}
	return used, err
}

// reclaim removes a spool file that no run holds, and reports whether it did.
// An empty one may be so new that its run has yet to take hold of it.
func (s *Store) reclaim(spool Entry) bool {
	return spool.Size > 0 && removeUnlessHeld(s.disk.path(spool.Name))
}

// evict removes the oldest originals if the store is full, and records its size.
func (s *Store) evict(ctx context.Context, used usage) error {
	size := used.fixed
	for _, entry := range used.originals {
		size += diskSpace(entry.Size)
	}
	if size <= s.quota.highWater() {
		return s.recordUsage(size)
	}
	sortOldestFirst(used.originals)
	for _, entry := range used.originals {
		if size <= s.quota.lowWater() {
			break
		}
		// Windows cannot remove a file that is being read, so the next one goes.
		if err := s.disk.Remove(ctx, entry.Name); err == nil {
			size -= diskSpace(entry.Size)
		}
	}
	return s.recordUsage(size)
}
