package store

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"
	"sync/atomic"

	"github.com/pith/pith/internal/project"
)

// requestsAtOnce is as many as the S3 client keeps connections for.
const requestsAtOnce = 10

var (
	// ErrBucket starts, and is wrapped by, the error for a bucket that cannot be used.
	ErrBucket = errors.New("the bucket")
	// ErrNoS3 says that the store is a bucket, but the program has no S3 client.
	ErrNoS3 = errors.New(`this program was built without s3:// stores; add the line: import _ "github.com/pith/pith/sinks/s3store"`)
)

// A Bucket is a Backend that several machines share. It is an interface so that
// only the programs that want one link an S3 client.
type Bucket interface {
	Backend
	// Share is Put for an original, which other machines may be putting too.
	Share(ctx context.Context, name string, file *os.File) error
	// ProbeAhead starts the check of the server that Swap would otherwise wait for.
	ProbeAhead(ctx context.Context) (stop func())
	// RenewWait restores the full wait, once the bucket has shown that it works.
	RenewWait()
}

// NewBucket returns the bucket at an address, and sends nothing. See [OneWait]
// for ctx. It is nil unless package s3store is linked, which sets it at start-up.
var NewBucket func(ctx context.Context, address Address) (Bucket, error)

// An Address is a place in a bucket.
type Address struct {
	Bucket string
	// Prefix is empty, or ends with a slash.
	Prefix string
}

func (a Address) String() string { return strings.TrimSuffix("s3://"+a.Bucket+"/"+a.Prefix, "/") }

// ParseAddress reads a location such as s3://bucket/prefix. Its errors do not
// quote the location, since a wrong one may hold a password.
func ParseAddress(location string) (Address, error) {
	scheme, rest, _ := strings.Cut(location, "://")
	name, prefix, _ := strings.Cut(strings.TrimRight(rest, "/"), "/")
	isClean := prefix == "" || path.Clean("/"+prefix) == "/"+prefix
	switch {
	case !strings.EqualFold(scheme, "s3"):
		return Address{}, errors.New("a store is a directory or s3://bucket/prefix; another server's address goes in AWS_ENDPOINT_URL")
	case !isBucketName(name) || strings.ContainsAny(prefix, "@?#"):
		return Address{}, errors.New("a bucket is named as s3://bucket/prefix; credentials and the server's address go in the AWS_* variables")
	case !isClean || !project.IsPlain(prefix):
		return Address{}, errors.New(`a bucket's prefix cannot have control characters, "//", "." or ".."`)
	}
	if prefix != "" {
		prefix += "/"
	}
	return Address{Bucket: name, Prefix: prefix}, nil
}

func isBucketName(name string) bool {
	return name != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

func bucketAt(ctx context.Context, location string) (Bucket, Address, error) {
	address, err := ParseAddress(location)
	if err != nil {
		return nil, address, err
	}
	if NewBucket == nil {
		return nil, address, ErrNoS3
	}
	bucket, err := NewBucket(ctx, address)
	return bucket, address, err
}

type waitedKey struct{}

// OneWait returns a context under which all the stores that [At] returns, and
// all their requests, share one wait for a bucket.
func OneWait(ctx context.Context) context.Context {
	if Waited(ctx) != nil {
		return ctx
	}
	return context.WithValue(ctx, waitedKey{}, new(atomic.Int64))
}

// Waited returns the nanoseconds that have been used of the wait that [OneWait]
// shares, or nil if ctx shares none.
func Waited(ctx context.Context) *atomic.Int64 {
	waited, _ := ctx.Value(waitedKey{}).(*atomic.Int64)
	return waited
}
