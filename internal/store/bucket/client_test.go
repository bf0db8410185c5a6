package bucket_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/store/bucket"
	"github.com/pith/pith/internal/store/storetest"
)

const content = "an original"

// upload puts the content twice through one bucket.
func upload(t *testing.T) error {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "original"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if _, err := file.WriteString(content); err != nil {
		t.Fatal(err)
	}
	b, err := bucket.New(t.Context(), store.Address{Bucket: "team"})
	if err != nil {
		t.Fatal(err)
	}
	if err := b.Put(t.Context(), "originals/one", file); err != nil {
		return err
	}
	return b.Put(t.Context(), "originals/two", file)
}

func TestUploadsCarryAChecksumUnlessTheSettingsSayOtherwise(t *testing.T) {
	sum := base64.StdEncoding.EncodeToString(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE([]byte(content))))
	for setting, want := range map[string]string{"": sum, "when_required": ""} {
		storetest.Machine(t, storetest.Serve(t, func(_ http.ResponseWriter, r *http.Request) {
			if got := r.Header.Get("X-Amz-Checksum-Crc32"); got != want {
				t.Errorf("with the setting %q, the checksum is %q", setting, got)
			}
		}))
		t.Setenv("AWS_REQUEST_CHECKSUM_CALCULATION", setting)
		if err := upload(t); err != nil {
			t.Error(err)
		}
	}
}

func TestAWrongRegionIsFollowedOrNamed(t *testing.T) {
	for _, c := range []struct {
		status                         int
		code, header, message, failure string
	}{
		{status: 301, code: "PermanentRedirect", header: "eu-south-1"},
		{status: 400, code: "IllegalLocationConstraintException", header: "eu-south-1"},
		{status: 400, code: "AuthorizationHeaderMalformed", message: "the region 'us-east-1' is wrong; expecting 'eu-south-1'"},
		{status: 400, code: "IllegalLocationConstraintException", failure: "is in another region: set AWS_REGION"},
		{status: 301, code: "PermanentRedirect", header: "no.region/", failure: "is in another region: set AWS_REGION"},
		{status: 301, code: "PermanentRedirect", header: "ap-east-1", failure: "in the region ap-east-1"},
	} {
		var refusals atomic.Int32
		storetest.Machine(t, storetest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); string(body) != content {
				t.Errorf("%+v: the body is %q", c, body)
			}
			if strings.Contains(r.Header.Get("Authorization"), "/eu-south-1/s3/") {
				return
			}
			refusals.Add(1)
			w.Header().Set("X-Amz-Bucket-Region", c.header)
			w.WriteHeader(c.status)
			_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", c.code, c.message)
		}))
		err := upload(t)
		wasFollowed := err == nil && refusals.Load() == 1
		if wasFollowed != (c.failure == "") || !strings.Contains(fmt.Sprint(err), c.failure) {
			t.Errorf("%+v: %d refusals, %v", c, refusals.Load(), err)
		}
	}
}
