// Command generate writes a benchmark's input to standard output.
//
//	go run ./sim/generate gotest-json 200MB > input.txt
package main

import (
	"log"
	"os"

	"github.com/dustin/go-humanize"

	"github.com/pith/pith/internal/sim/inputs"
)

func main() {
	log.SetFlags(0)
	var names []string
	for _, input := range inputs.All() {
		names = append(names, input.Name)
		if len(os.Args) != 3 || os.Args[1] != input.Name {
			continue
		}
		size, err := humanize.ParseBytes(os.Args[2])
		if err == nil {
			err = input.Write(os.Stdout, int(size), 1)
		}
		if err != nil {
			log.Fatal(err)
		}
		return
	}
	log.Fatalf("usage: generate NAME SIZE, where NAME is one of %v", names)
}
