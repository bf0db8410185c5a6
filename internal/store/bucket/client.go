package bucket

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

// maxRetryPause leaves time for all tries within the wait.
const maxRetryPause = 250 * time.Millisecond

// maxErrorCode is longer than any of the codes that S3 documents.
const maxErrorCode = 60

// lastClient spares a service new connections and credentials for each request.
var lastClient struct {
	sync.Mutex
	settings []string
	client   *s3.Client
}

// connect returns the client for the AWS_* settings, once it has credentials.
func connect(ctx context.Context) (*s3.Client, error) {
	client, err := configuredClient(ctx)
	if err != nil {
		return nil, plainError("has bad AWS settings: " + secrets.Mask(err.Error()))
	}
	// The cause is left out: it can quote what a credential process printed.
	if _, err := client.Options().Credentials.Retrieve(ctx); err != nil {
		return nil, plainError("needs credentials, and got none: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or check the profile or role")
	}
	return client, nil
}

func configuredClient(ctx context.Context) (*s3.Client, error) {
	settings := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !strings.HasPrefix(variable, "AWS_") })
	lastClient.Lock()
	defer lastClient.Unlock()
	if lastClient.client != nil && slices.Equal(settings, lastClient.settings) {
		return lastClient.client, nil
	}
	options := []func(*config.LoadOptions) error{config.WithDefaultRegion("us-east-1"), config.WithLogger(logging.Nop{})}
	if os.Getenv("AWS_ENDPOINT_URL")+os.Getenv("AWS_ENDPOINT_URL_S3") != "" && os.Getenv("AWS_EC2_METADATA_DISABLED") == "" {
		// Another maker's server has no use for an EC2 role, and looking for one takes seconds.
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	loaded, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, err
	}
	lastClient.settings = settings
	lastClient.client = s3.NewFromConfig(loaded, func(o *s3.Options) {
		// Many other servers have no name for each bucket, and no checksum for a range.
		o.UsePathStyle = o.BaseEndpoint != nil
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		o.RetryMaxAttempts = 0
		o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxBackoff = maxRetryPause
			o.RateLimiter = ratelimit.None
		})
	})
	return lastClient.client, nil
}

// A plainError is in pith's own words, which follow the bucket's name.
type plainError string

func (e plainError) Error() string { return string(e) }

// An errorResponse is a server's answer that is an error.
type errorResponse struct {
	status int
	code   string
}

func errorResponseOf(err error) (r errorResponse) {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.Response != nil && response.Response.Response != nil {
		r.status = response.HTTPStatusCode()
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		r.code = api.ErrorCode()
	}
	return r
}

func (r errorResponse) isMissingKey() bool {
	return r.status == http.StatusNotFound && r.code != "NoSuchBucket"
}

// isConditionFailed reports whether the condition of a write did not hold.
func (r errorResponse) isConditionFailed() bool {
	return r.status == http.StatusPreconditionFailed || r.code == "ConditionalRequestConflict" || r.isMissingKey()
}

// explain says what went wrong with a request. It passes on neither a server's
// message nor a URL, since both can hold credentials.
func explain(err error) string {
	if _, own := errors.AsType[plainError](err); own || errors.Is(err, errTooSlow) {
		return err.Error()
	}
	switch r := errorResponseOf(err); {
	case r.isWrongRegion() && namedRegion(err) != "":
		return "says that it is in the region " + namedRegion(err) + ": set AWS_REGION, and check the endpoint"
	case r.isWrongRegion():
		return "is in another region: set AWS_REGION"
	case r.code == "NoSuchBucket":
		return "does not exist"
	case r.status >= http.StatusMultipleChoices:
		code := strings.Map(func(c rune) rune {
			if c <= unicode.MaxASCII && unicode.IsLetter(c) {
				return c
			}
			return -1
		}, r.code)
		return strings.TrimSpace(fmt.Sprintf("answered %d %s", r.status, pipeline.Clip(code, maxErrorCode)))
	case r.status > 0:
		return "gave an answer that is cut off or not S3's"
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return "cannot be reached: " + cause.Error()
	}
	if cause, ok := errors.AsType[*url.Error](err); ok && cause.Op != "parse" {
		return "cannot be reached: " + cause.Err.Error()
	}
	return "cannot be asked: AWS_ENDPOINT_URL must look like https://host, and AWS_REGION like us-east-1"
}
