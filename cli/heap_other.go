//go:build !linux

package cli

// useHugePages does nothing, since only Linux takes such advice.
func useHugePages() {}
