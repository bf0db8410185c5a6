package server

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/store"
)

// What a request may ask for, where memory grows with it.
const (
	maxBudget   = 4_000_000
	maxLines    = 100_000
	maxPatterns = 32
	maxPattern  = 1000
)

//go:embed openapi.json
var openAPI string

// reduceFlags declares the parameters of /reduce. Where originals go is not a request's to say.
func reduceFlags(options *pith.Options, asJSON *bool) *flag.FlagSet {
	flags := &flag.FlagSet{}
	options.Declare(flags, "share-originals")
	flags.BoolVar(asJSON, "json", *asJSON, "")
	return flags
}

func (s *service) reduce(x *exchange) error {
	options := s.Plugins.Options()
	options.Store = s.Store
	options.Foreign = true
	options.MaxUnpacked = s.MaxBody
	asJSON := !x.wantsText()
	if err := x.parseQuery(reduceFlags(&options, &asJSON)); err != nil {
		return err
	}
	if options.View == pith.ViewHTML {
		asJSON = asJSON && x.asksForJSON()
	}
	options.Excerpt.Quiet = asJSON
	options.ShareOriginals = s.ShareOriginals
	if err := checkOptions(options); err != nil {
		return err
	}
	ctx := store.OneWait(x.request.Context())
	if err := s.keys.admit(ctx, options); err != nil {
		return err
	}
	report, err := s.reduceBody(ctx, x, options)
	switch {
	case err != nil:
		return err
	case asJSON:
		return sendJSON(x, report.Document())
	case options.View == pith.ViewHTML:
		return x.sendPage(report.Text)
	}
	return x.sendText(report.Text, report.Notices)
}

func (s *service) reduceBody(ctx context.Context, x *exchange, options pith.Options) (_ *pith.Report, err error) {
	ctx, drop := context.WithCancelCause(ctx)
	defer drop(nil)
	body, err := openBody(x, s.MaxBody)
	if err != nil {
		return nil, err
	}
	upload := s.uploads.add(body, drop)
	defer func() {
		// A body that fails also cancels the request, and says better why.
		err = cmp.Or(body.close(), err)
		s.uploads.remove(upload)
	}()
	return pith.Reduce(ctx, upload, options)
}

func checkOptions(options pith.Options) error {
	if options.Budget > maxBudget {
		return refuse(http.StatusBadRequest, "over HTTP, the budget is at most %d bytes", maxBudget)
	}
	if err := checkSizes(max(options.Excerpt.Head, options.Excerpt.Tail), options.Keep...); err != nil {
		return err
	}
	return options.Validate()
}

func checkSizes(lines int, patterns ...string) error {
	switch {
	case lines > maxLines:
		return refuse(http.StatusBadRequest, "over HTTP, a number of lines is at most %d", maxLines)
	case len(patterns) > maxPatterns || slices.ContainsFunc(patterns, func(p string) bool { return len(p) > maxPattern }):
		return refuse(http.StatusBadRequest, "over HTTP, there are at most %d patterns of %d bytes each", maxPatterns, maxPattern)
	}
	return nil
}

func (s *service) expand(x *exchange) error {
	options, flags := pith.ExpandOptions{Store: s.Store}, &flag.FlagSet{}
	options.Declare(flags)
	if err := x.parseQuery(flags); err != nil {
		return err
	}
	if err := checkSizes(max(options.Context, options.Tail), options.Grep); err != nil {
		return err
	}
	x.header.Set("Content-Type", "application/octet-stream")
	return pith.Expand(x.request.Context(), x, x.argument, options)
}

// runsFlags declares the parameter of /runs and /runs/{key}.
func runsFlags(branch *string) *flag.FlagSet {
	flags := &flag.FlagSet{}
	flags.StringVar(branch, "branch", "", "")
	return flags
}

func (s *service) histories(x *exchange) error {
	var branch string
	if err := x.parseQuery(runsFlags(&branch)); err != nil {
		return err
	}
	list, err := s.keys.list(x.request.Context())
	if err != nil {
		return err
	}
	list.Narrow(branch)
	if x.wantsText() {
		return x.sendText(list.Text(), list.Unreadable)
	}
	return sendJSON(x, list)
}

func (s *service) history(x *exchange) error {
	var branch string
	if err := x.parseQuery(runsFlags(&branch)); err != nil {
		return err
	}
	history, err := catalog.BranchHistory(x.request.Context(), s.Store, x.argument, branch)
	switch {
	case errors.Is(err, pith.ErrNotFound):
		return fmt.Errorf("%w; /runs lists the keys", err)
	case err != nil:
		return err
	case x.wantsText():
		return x.sendText(history.Text(false), nil)
	}
	return sendJSON(x, history)
}

func health(x *exchange) error {
	return sendJSON(x, map[string]string{"status": "ok", "version": pith.Version()})
}

func describe(x *exchange) error {
	x.header.Set("Content-Type", jsonType)
	_, err := io.WriteString(x, openAPI)
	return err
}
