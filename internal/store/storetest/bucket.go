package storetest

import (
	"crypto/rand"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// EndpointVariable is set by with-s3. With it, no test that needs the server skips.
const EndpointVariable = "PITH_TEST_S3"

// Skipped says why tests were left out, and how to run them.
const Skipped = "SKIPPED: the tests that need an S3 server. Run .ci/run, or with SeaweedFS's weed on the PATH: go run ./internal/store/storetest/with-s3 go test ./..."

// Endpoint is the server's, or empty if there is none.
func Endpoint() string { return os.Getenv(EndpointVariable) }

// Bucket returns the location of an empty store on the server, and calls
// [Machine] for it. Without a server it skips the test.
func Bucket(t *testing.T) (location string) {
	t.Helper()
	if Endpoint() == "" {
		t.Skip(Skipped)
	}
	Machine(t, Endpoint())
	return NewLocation()
}

// NewLocation returns a prefix that no other test has.
func NewLocation() string { return "s3://" + BucketName + "/" + rand.Text() + "/ci" }

// Machine makes the process a new machine outside CI, with an empty cache
// directory. It has made-up credentials, and can reach only the endpoint.
func Machine(t *testing.T, endpoint string) {
	t.Helper()
	if !strings.HasPrefix(endpoint, "http://127.0.0.1:") {
		t.Fatalf("%q is not a server of the tests", endpoint)
	}
	Unset(t, "AWS_", "PITH_STORE", "PITH_BRANCH", "PITH_BASE", "PITH_SHARE")
	OutsideCI(t)
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData"} {
		t.Setenv(name, home)
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": AccessKey, "AWS_SECRET_ACCESS_KEY": SecretKey, "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": filepath.Join(home, "aws-config"), "AWS_SHARED_CREDENTIALS_FILE": filepath.Join(home, "aws-credentials"),
		// A busy machine must not fail a test.
		"PITH_STORE_WAIT": "1m",
	} {
		t.Setenv(name, value)
	}
}

// OutsideCI unsets the variables that tell a branch.
func OutsideCI(t *testing.T) {
	t.Helper()
	Unset(t, "GITHUB_", "CI_", "CHANGE_", "ghprb", "BRANCH_NAME", "TAG_NAME", "GIT_BRANCH")
}

// Unset unsets the variables that start with one of prefixes, until the test ends.
func Unset(t *testing.T, prefixes ...string) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
}

// Proxy returns an endpoint whose requests go to handle, which may pass them on
// to the one at target.
func Proxy(t *testing.T, target string, handle func(w http.ResponseWriter, r *http.Request, pass http.Handler)) (endpoint string) {
	t.Helper()
	pass := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(target, "http://")})
	pass.ErrorLog = log.New(io.Discard, "", 0)
	return Serve(t, func(w http.ResponseWriter, r *http.Request) { handle(w, r, pass) })
}

// Serve returns the endpoint of a stand-in for a server.
func Serve(t *testing.T, handle http.HandlerFunc) (endpoint string) {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// Objects lists what the server at endpoint holds under a location, by name within it.
func Objects(t *testing.T, endpoint, location string) (names []string) {
	t.Helper()
	prefix := strings.TrimPrefix(location, "s3://"+BucketName+"/") + "/"
	page, err := Client(endpoint).ListObjectsV2(t.Context(), &s3.ListObjectsV2Input{Bucket: aws.String(BucketName), Prefix: &prefix})
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range page.Contents {
		names = append(names, strings.TrimPrefix(*object.Key, prefix))
	}
	return names
}
