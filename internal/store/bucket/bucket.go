// Package bucket is the store's back end in an S3-compatible bucket.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/pith/pith/internal/store"
)

const (
	// maxObject is the most that S3 takes in one write.
	maxObject = 5 << 30
	// freshFor is how long after an upload another of the same original is skipped.
	freshFor = time.Minute
	// maxLoad is far more than a history takes.
	maxLoad = 1 << 30
)

// Bucket implements [store.Bucket].
type Bucket struct {
	address store.Address
	wait    waitBudget
	// redirected is the client for the bucket's region, if the settings name another.
	redirected atomic.Pointer[s3.Client]

	// probing guards honoured, the conditions that the server has been seen to keep.
	probing  sync.Mutex
	honoured map[condition]bool
}

// New returns the bucket at an address. It reads no AWS setting and sends
// nothing. See [store.OneWait] for ctx.
func New(ctx context.Context, address store.Address) (store.Bucket, error) {
	wait, err := newWaitBudget(ctx)
	if err != nil {
		return nil, err
	}
	return &Bucket{address: address, wait: wait, honoured: map[condition]bool{}}, nil
}

// RenewWait restores the full wait.
func (b *Bucket) RenewWait() { b.wait.renew() }

func (b *Bucket) key(name string) *string { return aws.String(b.address.Prefix + name) }

// A bucketError is a request's failure, safe to print.
type bucketError struct {
	errorResponse
	text string
}

func (e *bucketError) Error() string { return e.text }
func (e *bucketError) Unwrap() error { return store.ErrBucket }

func (b *Bucket) failure(err error) error {
	return &bucketError{errorResponseOf(err), fmt.Sprintf("%v %s %s", store.ErrBucket, b.address, explain(err))}
}

// responseTo returns how the server refused a request that [Bucket.do] sent, if it did.
func responseTo(err error) errorResponse {
	if failure, ok := errors.AsType[*bucketError](err); ok {
		return failure.errorResponse
	}
	return errorResponse{}
}

// do sends a request within the wait.
func (b *Bucket) do(ctx context.Context, request func(context.Context, *s3.Client, *countdown) error) error {
	err := b.wait.during(ctx, func(ctx context.Context, countdown *countdown) error {
		return b.followRegion(ctx, func(client *s3.Client) error { return request(ctx, client, countdown) })
	})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return b.failure(err)
}

// Put streams the file in one request, which S3 keeps whole or not at all.
func (b *Bucket) Put(ctx context.Context, name string, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxObject {
		return b.failure(plainError("takes at most 5 GB of a compressed original"))
	}
	return b.put(ctx, &s3.PutObjectInput{Key: b.key(name)}, io.NewSectionReader(file, 0, info.Size()))
}

// Share is Put for an original, which other machines may be putting too: a name
// always stands for the same content. One that has been there for longer is
// replaced, which mends it and starts its life again.
func (b *Bucket) Share(ctx context.Context, name string, file *os.File) error {
	ctx, stop := b.cancelWhenSuperseded(ctx, name, func(object *s3.HeadObjectOutput) bool {
		return time.Since(aws.ToTime(object.LastModified)) < freshFor
	})
	defer stop()
	if err := b.Put(ctx, name, file); !errors.Is(err, errSuperseded) {
		return err
	}
	return nil
}

// A content can be sent again from its start.
type content interface {
	io.ReadSeeker
	Size() int64
}

func (b *Bucket) put(ctx context.Context, input *s3.PutObjectInput, body content, options ...func(*s3.Options)) error {
	return b.do(ctx, func(ctx context.Context, client *s3.Client, countdown *countdown) error {
		if _, err := body.Seek(0, io.SeekStart); err != nil {
			return err
		}
		input.Bucket = &b.address.Bucket
		input.ContentLength = aws.Int64(body.Size())
		input.Body = struct {
			io.Reader
			io.Seeker
		}{metered{body, countdown}, body}
		_, err := client.PutObject(ctx, input, options...)
		return err
	})
}

// A download is an object, or a range of one.
type download struct {
	data    []byte
	version string
	// contentRange is the header of that name.
	contentRange string
}

// get takes an answer of at most limit bytes.
func (b *Bucket) get(ctx context.Context, name string, byteRange *string, limit int64) (got download, err error) {
	err = b.do(ctx, func(ctx context.Context, client *s3.Client, countdown *countdown) error {
		object, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.address.Bucket, Key: b.key(name), Range: byteRange})
		if err != nil {
			return err
		}
		defer func() { _ = object.Body.Close() }()
		got.version = aws.ToString(object.ETag)
		got.contentRange = aws.ToString(object.ContentRange)
		got.data, err = io.ReadAll(io.LimitReader(metered{object.Body, countdown}, limit+1))
		switch {
		case err != nil:
			return plainError("broke off its answer")
		case int64(len(got.data)) > limit:
			return plainError("sent more than was asked for")
		}
		return nil
	})
	if responseTo(err).isMissingKey() {
		err = store.ErrNotFound
	}
	return got, err
}

// Has asks for an object's headers.
func (b *Bucket) Has(ctx context.Context, name string) (bool, error) {
	err := b.do(ctx, func(ctx context.Context, client *s3.Client, _ *countdown) error {
		_, err := client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.address.Bucket, Key: b.key(name)})
		return err
	})
	if responseTo(err).isMissingKey() {
		return false, nil
	}
	return err == nil, err
}

// Load fetches an object. Its version is its ETag.
func (b *Bucket) Load(ctx context.Context, name string) (data []byte, version string, err error) {
	got, err := b.get(ctx, name, nil, maxLoad)
	return got.data, got.version, err
}

// List returns the objects in a folder, and none from the folders within.
func (b *Bucket) List(ctx context.Context, folder string) (entries []store.Entry, err error) {
	input := &s3.ListObjectsV2Input{Bucket: &b.address.Bucket, Prefix: b.key(folder + "/"), Delimiter: aws.String("/")}
	for more := true; more && err == nil; {
		err = b.do(ctx, func(ctx context.Context, client *s3.Client, _ *countdown) error {
			page, err := client.ListObjectsV2(ctx, input)
			if err != nil {
				return err
			}
			for _, object := range page.Contents {
				name, ok := strings.CutPrefix(aws.ToString(object.Key), b.address.Prefix)
				if ok && path.Dir(name) == folder && object.LastModified != nil {
					entries = append(entries, store.Entry{Name: name, Size: aws.ToInt64(object.Size), Modified: *object.LastModified})
				}
			}
			next := aws.ToString(page.NextContinuationToken)
			more = aws.ToBool(page.IsTruncated) && next != "" && next != aws.ToString(input.ContinuationToken)
			input.ContinuationToken = &next
			return nil
		})
	}
	return entries, err
}

// Remove deletes an object.
func (b *Bucket) Remove(ctx context.Context, name string) error {
	err := b.do(ctx, func(ctx context.Context, client *s3.Client, _ *countdown) error {
		_, err := client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.address.Bucket, Key: b.key(name)})
		return err
	})
	if responseTo(err).isMissingKey() {
		return nil
	}
	return err
}
