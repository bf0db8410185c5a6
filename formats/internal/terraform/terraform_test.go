package terraform_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

const (
	opening     = "OpenTofu will perform the following actions:\n\n"
	boxed       = "╷\n│ Error: creating bucket: denied\n│ \n│   with aws_s3_bucket.a,\n│   on s3.tf line 7, in resource \"aws_s3_bucket\" \"a\":\n│    7: resource {\n│ \n╵\n"
	provisioner = "Error: local-exec provisioner error\n\n  on main.tf line 2:\n   2: provisioner {\n\nexit status 3. Output: migrating\ntable missing\n"
	replace     = `  # aws_db_instance.ledger must be replaced
+/- resource "aws_db_instance" "ledger" {
      ~ arn = "old" -> (known after apply)
      ~ storage {
          ~ type = "gp2" -> "io1" # forces replacement
        }
    }

`
)

func creations(count int, attribute string) string {
	var plan strings.Builder
	for i := range count {
		fmt.Fprintf(&plan, "  # a.b[%d] will be created\n  + resource \"a\" \"b\" {\n      + name = \"n%[1]d\"\n%s    }\n\n", i, attribute)
	}
	return plan.String()
}

func TestReports(t *testing.T) {
	const keyLine = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
	key := "      + pem = <<-EOT\n            -----BEGIN PRIVATE KEY-----\n          + " + keyLine + "\n            -----END PRIVATE KEY-----\n        EOT\n"
	for name, test := range map[string]struct{ input, want, unwanted string }{
		"a replacement after many changes": {opening + creations(2000, "") + replace, `storage.type = "gp2" -> "io1" # forces replacement`, "arn"},
		"an error after a plan":            {opening + creations(200, "") + "Plan: 200 to add, 0 to change, 0 to destroy.\n" + boxed, "s3.tf:7: Error: creating bucket: denied", "2 errors"},
		"a command's output in an error":   {opening + creations(200, "") + provisioner + "make: *** [apply] Error 1\n", "Output: migrating table missing", "missing make"},
		"a private key":                    {opening + creations(50, key), "a.b[0]", keyLine},
	} {
		t.Run(name, func(t *testing.T) {
			text := formattest.Reduced(t, formattest.Reduce(t, []byte(test.input), pith.Options{}))
			if !strings.Contains(text, test.want) || strings.Contains(text, test.unwanted) {
				t.Errorf("want %q and not %q in:\n%s", test.want, test.unwanted, text)
			}
		})
	}
}

func withoutControls(r rune) rune {
	if r != '\n' && unicode.IsControl(r) {
		return ' '
	}
	return r
}

func FuzzTerraform(f *testing.F) {
	f.Add([]byte(opening + replace + "Changes to Outputs:\n  + a = 1\n" + boxed))
	f.Add([]byte("Error: Invalid index\n\n  on main.tf line 1:\n   1: a = b[1]\n\nNo such key.\n"))
	f.Fuzz(func(t *testing.T, input []byte) {
		// Binary data is refused before any format sees it.
		text := strings.Map(withoutControls, string(input))
		formattest.Promises(t, []byte(text), pith.Options{})
	})
}
