package cli

import (
	"context"
	"os"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/usage"
)

// findBaseline takes the baseline for a file if there is one, which only the command line may name,
// and else for a reference. The file is closed when pith ends.
func findBaseline(ctx context.Context, options *pith.Options) (err error) {
	if file, err := os.Open(options.Baseline); err == nil {
		options.BaselineInput = file
		return nil
	}
	options.Baseline, err = usage.ResolveLast(ctx, options.Baseline, options.Store, "")
	return err
}
