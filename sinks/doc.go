// Package sinks turns a summary into text. A view lays out all that might be
// shown, as a tree of ranked lines; the one allocator picks what fits the
// budget; the renderer prints the pick.
package sinks
