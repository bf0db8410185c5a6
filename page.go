package pith

import (
	"context"
	"io"

	"github.com/reugn/go-streams"

	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
	"github.com/pith/pith/sinks/htmlpage"
)

const (
	// MaxPageSize is the most bytes in a page of [ViewHTML].
	MaxPageSize = htmlpage.MaxSize
	// maxOpenSize is the largest budget of a page. Markup can make a short line
	// many times as long, and what is open must fit MaxPageSize even then.
	maxOpenSize = 100_000
)

// WritePage writes the page of [ViewHTML] for a finished reduction, whatever view
// that had. Give it the options of the reduction, with any Title or Budget: the
// lines behind the references are read from their Store.
func WritePage(ctx context.Context, w io.Writer, report *Report, options Options) error {
	options.View = ViewHTML
	text, err := options.render(ctx, report)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, text)
	return err
}

// render returns the last stage of the graph.
func (j *job) render(ctx context.Context, g *pipeline.Graph) streams.Flow {
	if j.View != ViewHTML {
		return sinks.Render(g)
	}
	return pipeline.Map(g, "render", func(page *sinks.Page) (*Report, error) {
		text, err := j.webPage(ctx, page)
		return &Report{Summary: page.Summary, Text: text}, err
	})
}

// webPage returns an allocated page as HTML. An original that cannot be read costs only the unfolding.
func (j *job) webPage(ctx context.Context, page *sinks.Page) (string, error) {
	options := htmlpage.Options{Title: j.Title, History: j.history}
	summary := page.Summary
	switch {
	case summary.Binary:
	case summary.Ref == "":
		options.Note = "The output was not stored, so this page has only the lines that the report chose."
	case len(j.Stages) > 0:
		options.Note = "References do not unfold, since the stored lines may hold what this program's own stages take out."
	default:
		original, err := j.openOriginal(ctx, summary.Ref)
		if err != nil {
			options.Note = "The stored output cannot be read, so this page has only the lines that the report chose."
			options.IsOriginalLost = true
			break
		}
		defer func() { _ = original.Close() }()
		lines := &unfolder{ctx: ctx, job: j, original: original, shown: summary.Rewrite}
		options.Unfold = lines.unfold
	}
	return htmlpage.Report(page, options)
}

func (j *job) openOriginal(ctx context.Context, id string) (*store.Original, error) {
	place, err := store.At(ctx, j.Store)
	if err != nil {
		return nil, err
	}
	return place.Open(ctx, id)
}
