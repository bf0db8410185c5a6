package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/pith/pith/internal/project"
)

const (
	// requestsAtOnce is as many as the client keeps connections for.
	requestsAtOnce = 10
	// maxObject is the most that S3 takes in one write.
	maxObject = 5 << 30
	// maxLoad is far more than a history takes.
	maxLoad = 1 << 30
)

// Bucket is the Backend under a prefix of an S3-compatible bucket.
type Bucket struct {
	name, prefix string
	patience     patience

	// probing guards honoured, the conditions that the server has been seen to keep.
	probing  sync.Mutex
	honoured map[condition]bool
}

// NewBucket checks a location such as s3://bucket/prefix. It reads no AWS
// setting and sends nothing. See [OneWait] for ctx.
func NewBucket(ctx context.Context, location string) (*Bucket, error) {
	scheme, rest, _ := strings.Cut(location, "://")
	name, prefix, _ := strings.Cut(strings.TrimRight(rest, "/"), "/")
	isOdd := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.-_", r) }
	// The location is not quoted, since a wrong one may hold a password.
	switch {
	case !strings.EqualFold(scheme, "s3"):
		return nil, errors.New("a store is a directory or s3://bucket/prefix; another server's address goes in AWS_ENDPOINT_URL")
	case name == "" || strings.ContainsFunc(strings.ToLower(name), isOdd) || strings.ContainsAny(prefix, "@?#"):
		return nil, errors.New("a bucket is named as s3://bucket/prefix; credentials and the server's address go in the AWS_* variables")
	case prefix != "" && path.Clean("/"+prefix) != "/"+prefix || !project.IsPlain(prefix):
		return nil, errors.New(`a bucket's prefix cannot have control characters, "//", "." or ".."`)
	}
	if prefix != "" {
		prefix += "/"
	}
	patience, err := newPatience(ctx)
	return &Bucket{name: name, prefix: prefix, patience: patience, honoured: map[condition]bool{}}, err
}

func (b *Bucket) String() string { return strings.TrimSuffix("s3://"+b.name+"/"+b.prefix, "/") }

func (b *Bucket) key(name string) *string { return aws.String(b.prefix + name) }

// A bucketError is a request's failure, safe to print.
type bucketError struct {
	refusal
	text string
}

func (e *bucketError) Error() string { return e.text }
func (e *bucketError) Unwrap() error { return errBucket }

func (b *Bucket) failure(err error) error {
	return &bucketError{refusalOf(err), fmt.Sprintf("%v %s %s", errBucket, b, explain(err))}
}

// answerTo returns how the server refused a request that [Bucket.do] sent, if it did.
func answerTo(err error) refusal {
	if failure, ok := errors.AsType[*bucketError](err); ok {
		return failure.refusal
	}
	return refusal{}
}

// do sends a request within the wait.
func (b *Bucket) do(ctx context.Context, request func(context.Context, *s3.Client, *clock) error) error {
	err := b.patience.during(ctx, func(ctx context.Context, clock *clock) error {
		client, err := connect(ctx)
		if err != nil {
			return err
		}
		return request(ctx, client, clock)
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

// share is Put for an original, which other machines may be putting too: a name
// always stands for the same content. One that has been there for longer is
// replaced, which mends it and starts its life again.
func (b *Bucket) share(ctx context.Context, name string, file *os.File) error {
	ctx, stop := b.untilOvertaken(ctx, name, func(object *s3.HeadObjectOutput) bool {
		return time.Since(aws.ToTime(object.LastModified)) < time.Minute
	})
	defer stop()
	if err := b.Put(ctx, name, file); !errors.Is(err, errOvertaken) {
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
	return b.do(ctx, func(ctx context.Context, client *s3.Client, clock *clock) error {
		input.Bucket = &b.name
		input.ContentLength = aws.Int64(body.Size())
		input.Body = struct {
			io.Reader
			io.Seeker
		}{metered{body, clock}, body}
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
	err = b.do(ctx, func(ctx context.Context, client *s3.Client, clock *clock) error {
		object, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: b.key(name), Range: byteRange})
		if err != nil {
			return err
		}
		defer func() { _ = object.Body.Close() }()
		got.version = aws.ToString(object.ETag)
		got.contentRange = aws.ToString(object.ContentRange)
		got.data, err = io.ReadAll(io.LimitReader(metered{object.Body, clock}, limit+1))
		switch {
		case err != nil:
			return plainError("broke off its answer")
		case int64(len(got.data)) > limit:
			return plainError("sent more than was asked for")
		}
		return nil
	})
	if answerTo(err).isMissingKey() {
		err = ErrNotFound
	}
	return got, err
}

// Has asks for an object's headers.
func (b *Bucket) Has(ctx context.Context, name string) (bool, error) {
	err := b.do(ctx, func(ctx context.Context, client *s3.Client, _ *clock) error {
		_, err := client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: b.key(name)})
		return err
	})
	if answerTo(err).isMissingKey() {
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
func (b *Bucket) List(ctx context.Context, folder string) (entries []Entry, err error) {
	input := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: b.key(folder + "/"), Delimiter: aws.String("/")}
	for more := true; more && err == nil; {
		err = b.do(ctx, func(ctx context.Context, client *s3.Client, _ *clock) error {
			page, err := client.ListObjectsV2(ctx, input)
			if err != nil {
				return err
			}
			for _, object := range page.Contents {
				if name, ok := strings.CutPrefix(aws.ToString(object.Key), b.prefix); ok && path.Dir(name) == folder && object.LastModified != nil {
					entries = append(entries, Entry{Name: name, Size: aws.ToInt64(object.Size), Modified: *object.LastModified})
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
	err := b.do(ctx, func(ctx context.Context, client *s3.Client, _ *clock) error {
		_, err := client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: b.key(name)})
		return err
	})
	if answerTo(err).isMissingKey() {
		return nil
	}
	return err
}
