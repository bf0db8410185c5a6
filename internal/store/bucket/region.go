package bucket

import (
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/pith/pith/internal/lazy"
)

// regionName is strict because a region becomes part of a host's name and of messages.
var regionName = lazy.Regexp(`^[a-z][a-z0-9-]{1,30}$`)

// expectedRegion is how a server that refuses a signature says which region it wants.
var expectedRegion = lazy.Regexp(`expecting '([^']*)'`)

// connect returns the client for the region that the bucket is known to be in.
func (b *Bucket) connect(ctx context.Context) (*s3.Client, error) {
	if client := b.redirected.Load(); client != nil {
		return client, nil
	}
	return connect(ctx)
}

// followRegion sends a request, and once more if the answer names another region.
func (b *Bucket) followRegion(ctx context.Context, send func(*s3.Client) error) error {
	client, err := b.connect(ctx)
	if err != nil {
		return err
	}
	err = send(client)
	region := namedRegion(err)
	if region == "" || region == client.Options().Region {
		return err
	}
	client = s3.New(client.Options(), func(o *s3.Options) { o.Region = region })
	b.redirected.Store(client)
	return send(client)
}

// namedRegion returns the bucket's region according to a refusal, or "".
func namedRegion(err error) (region string) {
	status := errorResponseOf(err).status
	if status != http.StatusMovedPermanently && status != http.StatusBadRequest {
		return ""
	}
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		region = response.Response.Header.Get("X-Amz-Bucket-Region")
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok && region == "" {
		if match := expectedRegion().FindStringSubmatch(api.ErrorMessage()); match != nil {
			region = match[1]
		}
	}
	if !regionName().MatchString(region) {
		return ""
	}
	return region
}

func (r errorResponse) isWrongRegion() bool {
	return r.status == http.StatusMovedPermanently || r.code == "AuthorizationHeaderMalformed" || r.code == "IllegalLocationConstraintException"
}
