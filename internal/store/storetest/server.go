// Package storetest checks back ends of the store, and gives tests a real S3
// server and faults to put in front of it.
package storetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// What a [Server] holds and accepts. The credentials are made up.
const (
	BucketName = "pith-test"
	AccessKey  = "MADEUPACCESSKEY"
	// ReaderKey may read and list, but not write.
	ReaderKey = "MADEUPREADERKEY"
	SecretKey = "made-up-secret-key"
)

const (
	identities = `{"identities": [
  {"name": "writer", "credentials": [{"accessKey": "` + AccessKey + `", "secretKey": "` + SecretKey + `"}], "actions": ["Admin", "Read", "List", "Write"]},
  {"name": "reader", "credentials": [{"accessKey": "` + ReaderKey + `", "secretKey": "` + SecretKey + `"}], "actions": ["Read", "List"]}
]}`
	startWait = 3 * time.Minute
)

// A Server is SeaweedFS on free ports of 127.0.0.1.
type Server struct {
	// URL is its S3 endpoint.
	URL string

	dir  string
	args []string
	// sockets are files that it makes outside dir, whatever it is told.
	sockets []string
	cmd     *exec.Cmd
	ended   chan struct{}
}

// StartServer runs the weed on the PATH, with an empty bucket. Close it.
func StartServer(ctx context.Context) (_ *Server, err error) {
	s := &Server{}
	s.dir, err = os.MkdirTemp("", "pith-s3-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	s.args = []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.volumeSizeLimitMB=1000", "-volume.max=100", "-volume.minFreeSpace=100MiB", "-filer.localSocket=filer.sock",
		"-s3", "-s3.config=identities.json", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0", "-s3.iam=false",
	}
	if err := errors.Join(s.choosePorts(), os.WriteFile(filepath.Join(s.dir, "identities.json"), []byte(identities), 0o600)); err != nil {
		return nil, err
	}
	return s, s.Start(ctx)
}

func (s *Server) choosePorts() error {
	for _, name := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc", "s3.port"} {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		defer func() { _ = listener.Close() }() // Held until all are chosen, so that they differ.
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		s.args = append(s.args, "-"+name+"="+port)
		s.URL = "http://127.0.0.1:" + port
		if part, ok := strings.CutSuffix(name, ".port.grpc"); ok {
			s.sockets = append(s.sockets, "/tmp/seaweedfs-"+part+"-grpc-"+port+".sock")
		}
	}
	return nil
}

// Start starts the server again after [Server.Kill], and waits until it takes writes.
func (s *Server) Start(ctx context.Context) error {
	log, err := os.Create(filepath.Join(s.dir, "weed.log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	cmd, ended := exec.Command("weed", s.args...), make(chan struct{})
	// It takes settings and keys from its home and its environment too.
	cmd.Env = []string{"HOME=" + s.dir, "TMPDIR=" + s.dir, "WEED_MASTER_VOLUME_GROWTH_COPY_1=1"}
	cmd.Dir = s.dir
	cmd.Stdout = log
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	s.cmd = cmd
	s.ended = ended
	go func() {
		_ = cmd.Wait()
		cancel()
		close(ended)
	}()
	for client := Client(s.URL); ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		_, _ = client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: aws.String(BucketName)}) // The write tells.
		write := func() error {
			_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: aws.String(BucketName), Key: aws.String("ready"), Body: strings.NewReader("\n")})
			return err
		}
		// The first write makes it grow volumes, and the next can have to wait for that.
		err = cmp.Or(write(), write())
		if err == nil {
			return nil
		}
	}
	said, _ := os.ReadFile(log.Name())
	return fmt.Errorf("SeaweedFS did not start: %w\n%s", err, said[max(len(said)-4000, 0):])
}

// Kill ends the server's process without warning.
func (s *Server) Kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill()
		<-s.ended
	}
}

// Close kills the server and removes its data.
func (s *Server) Close() {
	s.Kill()
	for _, path := range append(s.sockets, s.dir) {
		_ = os.RemoveAll(path)
	}
}

// Client returns a client for a server's endpoint that takes no setting from the machine.
func Client(endpoint string) *s3.Client {
	return s3.New(s3.Options{
		BaseEndpoint: &endpoint, UsePathStyle: true, Region: "us-east-1", Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(AccessKey, SecretKey, ""),
	})
}
