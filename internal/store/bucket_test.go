package store

import (
	"errors"
	"testing"
)

func TestABucketNeedsTheS3Package(t *testing.T) {
	const location = "s3://team/pith"
	if err := Check(location); !errors.Is(err, ErrNoS3) {
		t.Errorf("Check: %v", err)
	}
	if _, err := At(t.Context(), location); !errors.Is(err, ErrNoS3) {
		t.Errorf("At: %v", err)
	}
	if err := Check("gs://team/pith"); err == nil || errors.Is(err, ErrNoS3) {
		t.Errorf("another kind of URL: %v", err)
	}
}
