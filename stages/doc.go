// Package stages holds the steps between reading an input and spending the
// budget: strip, detect, tokenize, classify, fingerprint, group, judge, diff and rank.
//
// Each is a go-streams Flow. The first five pass on the [pipeline.Batch] they
// were given. Group folds all batches into one [pipeline.Summary], which the
// last three pass on.
package stages
