package process

import (
	"errors"
	"os"
)

// closeAndDiscard closes a pipe that still has writers, and leaves a process to
// read it until they have gone. With no reader, their next write would kill them.
func closeAndDiscard(pipe *os.File) error {
	var descriptor uintptr
	raw, err := pipe.SyscallConn()
	if err == nil {
		_ = raw.Control(func(original uintptr) { descriptor, err = duplicate(original) }) // It fails only on a closed file.
	}
	closeErr := pipe.Close()
	if err != nil || closeErr != nil {
		return errors.Join(err, closeErr)
	}
	err = setBlocking(descriptor)
	rest := os.NewFile(descriptor, "output")
	defer func() { _ = rest.Close() }()
	if err != nil {
		return err
	}
	cmd := discarder()
	cmd.Stdin = rest
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}
