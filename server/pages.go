package server

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/expand"
	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/sinks/htmlpage"
)

const (
	htmlType = "text/html"
	// maxPageHistories is how many histories, the latest first, the pages look at.
	maxPageHistories = 50
)

// pageFlags declares the parameters of /page/{ref}: those of /reduce that change only what is shown.
func pageFlags(options *pith.Options) *flag.FlagSet {
	var all flag.FlagSet
	options.Declare(&all)
	flags := &flag.FlagSet{}
	for _, name := range []string{"budget", "encoding", "exit", "format", "keep"} {
		flags.Var(all.Lookup(name).Value, name, "")
	}
	return flags
}

// page reduces a stored original again, since the store keeps no reports.
func (s *service) page(x *exchange) error {
	options := s.Plugins.Options()
	options.Store = s.Store
	if err := x.parseQuery(pageFlags(&options)); err != nil {
		return err
	}
	if err := checkOptions(options); err != nil {
		return err
	}
	reference, err := expand.Parse(x.argument)
	if err != nil {
		return &pith.UsageError{Err: err}
	}
	ctx := store.OneWait(x.request.Context())
	histories, _, _ := s.latestHistories(ctx, "") // Without them, the page only lacks its grid.
	owner, run := findRun(histories, reference.ID)
	if options.Exit == nil {
		options.Exit = run.Exit
	}
	report, err := s.reduceStored(ctx, reference.ID, options)
	if err != nil {
		return err
	}
	report.History = owner
	if options.Exit == nil {
		report.Notices = append(report.Notices, "The exit status is not known, so the verdict rests on the output alone.")
	}
	var page strings.Builder
	if err := pith.WritePage(ctx, &page, report, options); err != nil {
		return err
	}
	return x.sendPage(page.String())
}

// findRun returns the latest run that printed an original, and its history.
func findRun(histories []*history.History, id string) (*history.History, history.Run) {
	for _, h := range histories {
		for _, run := range slices.Backward(h.Runs) {
			if run.Ref == id {
				return h, run
			}
		}
	}
	return nil, history.Run{}
}

// reduceStored counts against the service's memory as an upload does.
func (s *service) reduceStored(ctx context.Context, id string, options pith.Options) (*pith.Report, error) {
	ctx, drop := context.WithCancelCause(ctx)
	defer drop(nil)
	reader, writer := io.Pipe()
	defer func() { _ = reader.Close() }()
	go func() { _ = writer.CloseWithError(pith.Expand(ctx, writer, id, pith.ExpandOptions{Store: s.Store})) }()
	upload := s.uploads.add(reader, drop)
	defer s.uploads.remove(upload)
	return pith.Reduce(ctx, upload, options)
}

func (s *service) historiesPage(x *exchange) error {
	var branch string
	if err := x.parseQuery(runsFlags(&branch)); err != nil {
		return err
	}
	ctx := store.OneWait(x.request.Context())
	histories, notes, err := s.latestHistories(ctx, branch)
	if err != nil {
		return err
	}
	page, err := htmlpage.Histories(histories, notes)
	if err != nil {
		return err
	}
	return x.sendPage(page)
}

// latestHistories returns the histories with the latest runs, and notes on those that it leaves out.
func (s *service) latestHistories(ctx context.Context, branch string) (histories []*history.History, notes []string, _ error) {
	list, err := s.keys.list(ctx)
	if err != nil {
		return nil, nil, err
	}
	place, err := store.At(ctx, s.Store)
	if err != nil {
		return nil, nil, err
	}
	list.Narrow(branch)
	entries := list.Histories
	slices.SortStableFunc(entries, func(a, b store.HistoryEntry) int { return b.Last.Time.Compare(a.Last.Time) })
	notes = list.Unreadable
	if len(entries) > maxPageHistories {
		notes = append(notes, fmt.Sprintf("These are the latest %d of %s histories. /runs lists them all.", maxPageHistories, words.Number(len(entries))))
		entries = entries[:maxPageHistories]
	}
	for _, entry := range entries {
		h, err := place.History(ctx, entry.Name)
		if err != nil {
			notes = append(notes, err.Error())
			continue
		}
		histories = append(histories, h)
	}
	return histories, notes, nil
}

// sendPage allows the page its own style sheet. It stays in a sandbox, and out of other pages' frames.
func (x *exchange) sendPage(page string) error {
	x.header.Set("Content-Type", htmlType+"; charset=utf-8")
	x.header.Set("Content-Security-Policy", htmlpage.Policy()+"; frame-ancestors 'none'; sandbox")
	x.header.Set("Referrer-Policy", "no-referrer")
	_, err := io.WriteString(x, page)
	return err
}

// asksForJSON reports whether the client names JSON, and does not just take it as the default.
func (x *exchange) asksForJSON() bool {
	return x.request.URL.Query().Has("json") || strings.Contains(x.request.Header.Get("Accept"), jsonType)
}
