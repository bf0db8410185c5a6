package store

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/pith/pith/internal/history"
)

const resultsSuffix = ".tests"

// A resultsFile is the test results of a checkout, as they are stored.
type resultsFile struct {
	Version int             `json:"version"`
	Results history.Results `json:"results"`
}

func resultsName(root string) string {
	return strings.TrimSuffix(HistoryFile(history.Name{Key: root}), historiesSuffix) + resultsSuffix
}

func isResultsName(name string) bool {
	stem, found := strings.CutSuffix(name, resultsSuffix)
	return found && isHistoryName(stem+historiesSuffix)
}

// Results returns the last results of the tests in a checkout. The file is not
// synced, so a power cut may leave it damaged; it then holds none.
func (s *Store) Results(root string) (history.Results, error) {
	name := resultsName(root)
	data, _ := os.ReadFile(s.newest(name).path(name)) // Most checkouts have none.
	var file resultsFile
	err := json.Unmarshal(data, &file)
	if file.Version > Version {
		return nil, ErrNewer
	}
	if err != nil {
		file.Results = nil
	}
	return file.Results, nil
}

// UpdateResults replaces the results of a checkout as one step.
func (s *Store) UpdateResults(ctx context.Context, root string, update func(history.Results) history.Results) error {
	unlock, err := s.disk.lock(ctx, HistoriesFolder)
	if err != nil {
		return err
	}
	defer unlock()
	old, err := s.Results(root)
	if err != nil {
		return err
	}
	results := update(old)
	if len(old)+len(results) == 0 {
		return nil
	}
	spool, err := s.disk.spool(HistoriesFolder)
	if err != nil {
		return err
	}
	defer discard(spool)
	if err := errors.Join(json.NewEncoder(spool).Encode(resultsFile{Version, results}), spool.Close()); err != nil {
		return err
	}
	return rename(spool.Name(), s.disk.path(resultsName(root)))
}
