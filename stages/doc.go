// Package stages holds the steps between reading an input and spending the
// budget: strip, detect, tokenize, classify, fingerprint, group and diff.
//
// Each is a go-streams Flow that works alone. The first five pass on the
// [pipeline.Batch] they were given; group folds all batches into one
// [pipeline.Summary], which diff passes on.
package stages
