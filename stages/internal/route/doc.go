// Package route is the machine of the tokenize stage. It decides which format
// reads each line, and collects the records that the formats emit.
//
// The input consists of lanes: streams that a parallel runner has interleaved,
// each with its own line prefix. Within a lane, a stretch is a run of lines that
// one parser reads. A line is offered to
//
//  1. the lane's open stretches, the newest first,
//  2. the formats whose signs it has, in the registry's order, and
//  3. the lane's log, which takes anything.
//
// A format may look ahead before it opens a stretch. If those lines have not
// been read yet, routing waits for the next batch, so that no result depends
// on where a batch ends.
package route
