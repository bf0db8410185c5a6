// Package s3store lets a program use s3://bucket/prefix as its store:
//
//	import _ "github.com/pith/pith/sinks/s3store"
//
// It is apart from package pith because the AWS SDK is larger than all the rest.
// The packages cli, server and mcp import it themselves.
package s3store

import (
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/store/bucket"
)

func init() { store.NewBucket = bucket.New }
