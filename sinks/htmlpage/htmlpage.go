// Package htmlpage writes reports and histories as web pages that stand alone:
// they have no script, and load nothing.
package htmlpage

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"
	"sync"

	"github.com/pith/pith/internal/secrets"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	embeddedStyle string
)

// style has the line ends that a browser hashes, whatever a checkout has made of them.
func style() string { return strings.ReplaceAll(embeddedStyle, "\r\n", "\n") }

// Policy returns the Content-Security-Policy that allows a page its own style sheet and nothing else.
func Policy() string {
	sum := sha256.Sum256([]byte(style()))
	return "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'; base-uri 'none'; form-action 'none'"
}

var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"policy": Policy,
		"style":  func() template.CSS { return template.CSS(style()) },
	}
	return template.Must(template.New("").Funcs(functions).Parse(markup))
})

func execute[T any](name string, data T) (string, error) {
	var page strings.Builder
	err := templates().ExecuteTemplate(&page, name, data)
	text := page.String()
	if secrets.HasMark(text) {
		text = strings.Replace(text, "<footer>", "<footer><p>Secrets are masked as "+secrets.Masked+".</p>", 1)
	}
	return secrets.Number(text), err
}
