package secrets_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pith/pith/internal/secrets"
)

// made is a made-up secret, put together so that scanners do not take it for one.
var made = strings.Repeat("Zq7x", 10)

func TestMask(t *testing.T) {
	for _, want := range []string{
		"> Authorization: Bearer ***", "curl -H 'proxy-authorization: Basic ***' host", `{"Authorization":"***","a":1}`,
		`map[Authorization:[Bearer ***] Accept:[x]]`, `{\"authorization\": \"token ***\"}`, "X-Api-Key: ***", "https://***@example.test/shop.git",
		"postgres://app:***@db:5432/shop", "AWS_SECRET_ACCESS_KEY=*** make", `{"password": "***"}`, "GET /a?token=***&page=2",
		`{"Authorization":[]string{"Basic ***"}}`, "[('Authorization', 'Basic ***')]", "Authorization: Api-Token ***", `https:\/\/ci:***@host\/x`,
		"https://ci@example.test:***@host/x", "dial app:***@tcp(db:3306)/shop", "password: ***", "{Password:*** Port:1}", "{'password': '***'}",
		"aws_secret_access_key = ***", "deploy --password *** -v", "deploy --api-key ***", "mvn -Dsonar.token=***", "curl -u bob:*** host", "mysql -u bob -p*** shop",
		`{"auths": {"r.test": {"auth": "***"}}}`, "//r.test/:_auth=***",
		`"-----BEGIN PRIVATE KEY-----***-----END PRIVATE KEY-----"`,
	} {
		if got := secrets.Mask(strings.Replace(want, secrets.Masked, made, 1)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for text, want := range map[string]string{
		"Set-Cookie: sid=abc; HttpOnly":                         "Set-Cookie: ***",
		`{"cookie":"a=1; b=2","n":1}`:                           `{"cookie":"***","n":1}`,
		`{"token": "` + made + `", "password": "two \" words"}`: `{"token": "***", "password": "***"}`,
		`"a\npm_` + made + `"`:                                  `"a\npm_` + made + `"`,
		`Set-Cookie: id="abc"; b="x y"; Path=/`:                 "Set-Cookie: ***",
		`{"cookie":"a=","n":"b"}`:                               `{"cookie":"***","n":"b"}`,
		"postgres://app:ab/cd@db:5432/x":                        "postgres://app:***@db:5432/x",
		`-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n` + made + `\n-----END`: "-----BEGIN RSA PRIVATE KEY-----***-----END",
		"redis://:p@ss@cache":                             "redis://:***@cache",
		"use ghp_" + made + ".":                           "use ***.",
		"key AKIA" + strings.Repeat("A7", 8) + " refused": "key *** refused",
		"jwt eyJ" + made + ".eyJ" + made + "." + made:     "jwt ***",
	} {
		if got := secrets.Mask(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMaskLeavesMessagesAlone(t *testing.T) {
	for _, text := range []string{
		"authorization: denied for this account", "cookie.go:12: bad value", "ok  shop/cookie: 3 tests", "http://db:5432/a@b",
		"git@host:org/repo.git", "password: too short", "unexpected token=EOF", "task-runner-for-the-nightly-job", "bearer of bad news", "shop::secret::load failed",
	} {
		if got := secrets.Mask(text); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestKeyMasksItsLinesInAnyFrame(t *testing.T) {
	for _, frame := range []string{"%", "+%", "10:00 INFO %", `level=error msg="%" src=x`, `{"Action":"output","Output":"%\n"}`} {
		var key secrets.Key
		key.Open()
		for _, c := range [][2]string{{made + made, secrets.Masked}, {"ab==", secrets.Masked}, {"-----END PRIVATE KEY-----", "-----END PRIVATE KEY-----"}} {
			if got, want := secrets.Untag(key.Mask(strings.Replace(frame, "%", c[0], 1))), strings.Replace(frame, "%", c[1], 1); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		if key.Inside() {
			t.Error("the key goes on after its end")
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add("to be")
	f.Add(`Authorization: Bearer x db://a:b@c {"cookie":"a=1"} -----BEGIN PRIVATE KEY-----`)
	f.Fuzz(func(t *testing.T, text string) {
		var key secrets.Key
		key.Open()
		for _, masked := range []string{secrets.Mask(text), key.Mask(text)} {
			if masked != text && !strings.Contains(masked, secrets.Masked) || utf8.ValidString(text) && !utf8.ValidString(masked) {
				t.Errorf("%q became %q", text, masked)
			}
		}
	})
}
