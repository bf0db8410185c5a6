package bucket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/pith/pith/internal/store"
)

const (
	probeName = store.HistoriesFolder + "/pith.probe"
	// noVersion is the ETag of nothing.
	noVersion = `"00000000000000000000000000000000"`
	// watchInterval is more than a write takes, unless it is queued.
	watchInterval = 500 * time.Millisecond
)

var errSuperseded = errors.New("another run wrote at the same time")

// A condition is what a write can depend on.
type condition string

const (
	ifAbsent    condition = "If-None-Match"
	ifUnchanged condition = "If-Match"
)

func (c condition) input(key *string, version string) *s3.PutObjectInput {
	if c == ifAbsent {
		return &s3.PutObjectInput{Key: key, IfNoneMatch: aws.String("*")}
	}
	return &s3.PutObjectInput{Key: key, IfMatch: &version}
}

// Swap writes on a condition, once the server has shown that it keeps such
// conditions. It sends the write once: a second could be refused for the first.
func (b *Bucket) Swap(ctx context.Context, name, version string, data []byte) error {
	on := ifUnchanged
	err := b.probe(ctx, on)
	if version == "" && err == nil {
		on = ifAbsent
		err = b.probe(ctx, ifAbsent)
	}
	if err != nil {
		return err
	}
	ctx, stop := b.cancelWhenSuperseded(ctx, name, otherThan(version))
	defer stop()
	err = b.put(ctx, on.input(b.key(name), version), bytes.NewReader(data), func(o *s3.Options) { o.Retryer = aws.NopRetryer{} })
	switch answer := responseTo(err); {
	case err == nil:
		return nil
	case answer.isConditionFailed() || answer.status == http.StatusConflict || answer.status == http.StatusTooManyRequests:
		return store.ErrConflict
	case answer.status >= http.StatusMultipleChoices && answer.status < http.StatusInternalServerError:
		return err
	}
	return fmt.Errorf("%w: %w", store.ErrUnconfirmed, err)
}

func otherThan(version string) func(*s3.HeadObjectOutput) bool {
	return func(object *s3.HeadObjectOutput) bool { return aws.ToString(object.ETag) != version }
}

// cancelWhenSuperseded returns the context for a write, which ends when the object is
// seen in a state that makes the write needless. SeaweedFS queues colliding
// writes for seconds; waiting would use up the wait budget on a bucket that works.
func (b *Bucket) cancelWhenSuperseded(ctx context.Context, name string, needless func(*s3.HeadObjectOutput) bool) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for ticks := time.Tick(watchInterval); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			client, err := b.connect(ctx)
			if err != nil {
				continue
			}
			object, err := client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.address.Bucket, Key: b.key(name)})
			if err == nil && needless(object) {
				cancel(errSuperseded)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// probe checks that the server keeps a condition, with a write that it must
// refuse. On a server that ignores them, runs would overwrite each other.
func (b *Bucket) probe(ctx context.Context, on condition) error {
	b.probing.Lock()
	defer b.probing.Unlock()
	if b.honoured[on] {
		return nil
	}
	write := func(ctx context.Context) error {
		return b.put(ctx, on.input(b.key(probeName), noVersion), strings.NewReader("\n"))
	}
	// The first write may rightly succeed, if the probe's object is not there yet.
	first, stop := b.cancelWhenSuperseded(ctx, probeName, otherThan(""))
	err := write(first)
	stop()
	if err == nil || errors.Is(err, errSuperseded) {
		err = write(ctx)
	}
	switch answer := responseTo(err); {
	case answer.isConditionFailed():
		b.honoured[on] = true
		return nil
	case err == nil || answer.status == http.StatusNotImplemented:
		return b.failure(plainError("does not honour conditional writes (" + on + "), so histories are not written to it"))
	}
	return err
}

// ProbeAhead makes the usual probe while a history is being fetched, so that it
// adds no round trip. No verdict is kept between runs: a server, or a proxy
// before it, can change. Swap probes again if this fails.
func (b *Bucket) ProbeAhead(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = b.probe(ctx, ifUnchanged)
	}()
	return func() {
		cancel()
		<-done
	}
}
