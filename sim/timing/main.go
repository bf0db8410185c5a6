// Command timing times a pith binary on every generated input, through every
// door, and prints a table for each size. It needs cat and gzip.
//
//	go run ./sim/timing [-sizes 2kB,2MB,200MB] [-only PREFIX] PITH
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/pith/pith/internal/sim/inputs"
)

// Each figure is the median of up to maxRuns runs, or of as many as fit in timePerFigure.
const (
	maxRuns       = 7
	timePerFigure = time.Second
)

func main() {
	log.SetFlags(0)
	sizes := flag.String("sizes", "2kB,2MB,200MB", "the sizes of input")
	only := flag.String("only", "", "time the inputs whose names start with this")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: timing [-sizes LIST] [-only PREFIX] PITH")
	}
	if err := run(context.Background(), flag.Arg(0), strings.Split(*sizes, ","), *only); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, binary string, sizes []string, only string) (err error) {
	folder, err := os.MkdirTemp("", "pith-timing")
	if err != nil {
		return err
	}
	b := &bench{binary: binary, input: filepath.Join(folder, "input"), store: filepath.Join(folder, "store")}
	defer func() { err = errors.Join(err, b.stop(), os.RemoveAll(folder)) }()
	if err := b.start(ctx); err != nil {
		return err
	}
	chosen := slices.DeleteFunc(inputs.All(), func(input inputs.Input) bool { return !strings.HasPrefix(input.Name, only) })
	for _, size := range sizes {
		if err := b.table(ctx, size, chosen); err != nil {
			return err
		}
	}
	return nil
}

// table prints the milliseconds that each input takes through each door.
func (b *bench) table(ctx context.Context, size string, chosen []inputs.Input) error {
	bytes, err := humanize.ParseBytes(size)
	if err != nil {
		return err
	}
	doors := b.doors()
	fmt.Printf("\n| %s |", size)
	for _, door := range doors {
		fmt.Printf(" %s |", door.name)
	}
	fmt.Printf("\n|---|%s\n", strings.Repeat("--:|", len(doors)))
	for _, input := range chosen {
		fmt.Printf("| %s |", input.Name)
		if err := b.write(input, int(bytes)); err != nil {
			return err
		}
		for _, door := range doors {
			took, err := b.median(ctx, door)
			if err != nil {
				return fmt.Errorf("%s through %s: %w", input.Name, door.name, err)
			}
			fmt.Printf(" %d |", took.Round(time.Millisecond).Milliseconds())
		}
		fmt.Println()
	}
	return nil
}

func (b *bench) write(input inputs.Input, size int) error {
	file, err := os.Create(b.input)
	if err != nil {
		return err
	}
	return errors.Join(input.Write(file, size, uint64(time.Now().UnixNano())), file.Sync(), file.Close())
}

// median starts each run with an empty store, so that none finds its input stored.
func (b *bench) median(ctx context.Context, door door) (time.Duration, error) {
	var times []time.Duration
	for began := time.Now(); len(times) < maxRuns && time.Since(began) < timePerFigure; {
		if err := os.RemoveAll(b.store); err != nil {
			return 0, err
		}
		start := time.Now()
		if err := door.pass(ctx); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[(len(times)-1)/2], nil
}
